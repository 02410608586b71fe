"""Decoding as little of a segment as will show everything that happens in it."""

from collections.abc import Iterator
from dataclasses import dataclass

import av
import numpy as np

from workers.video.display import Picture
from workers.video.index import FrameIndex
from workers.video.likeness import Sketch, Sketcher, changed_share, difference
from workers.video.reader import Reader, picture_renderer
from workers.video.stillness import CLOSE_KEYS_S, STILL_SHARE, Stillness, is_same_view

SHORT_SIDE = 256
PICTURE_EVERY_S = 0.5
SPARSE_S = 0.2  # of frames this far apart, every picture is kept
# A frame that differs this much from the last, in levels, may open a clip, so its picture is kept too.
JOLT_LEVELS = 3.0
STAND_IN_EVERY_S = 2.0


@dataclass(eq=False)
class Glimpse:
    """A frame that was looked at."""

    frame: int
    seconds: float
    sketch: Sketch
    picture: Picture | None  # kept only for frames that may be sampled
    since: int  # where what it shows began: earlier than `frame` only if the frames between were skipped
    stand_in: bool = False  # not decoded: it repeats the keyframe before, as the keyframe after does
    after_cut: bool = False


class Scanner:
    def __init__(self, reader: Reader, index: FrameIndex) -> None:
        self._reader, self._index = reader, index
        self._sketch = Sketcher()
        self._renderer = picture_renderer(index, SHORT_SIDE)
        self._stillness = Stillness(index)
        self._last: Glimpse | None = None
        self._last_step = 0.0
        self._pictured_s = -np.inf

    def scan(self, frames: range, needed: int) -> Iterator[Glimpse]:
        """Glimpses in order that cover `frames`, and may reach past them. `needed` is never skipped."""
        index = self._index
        opening: Glimpse | None = None  # the group's keyframe, if it has been decoded already
        moving = False
        for key in range(index.key_before(frames.start), index.key_before(frames.stop - 1) + 1):
            is_last = key + 1 == len(index.key_frames)
            group = range(index.key_frames[key], index.frame_count if is_last else index.key_frames[key + 1])
            closing = None
            # A camera that has just moved is seldom still at once, and trying costs two keyframes.
            if not (moving or is_last or needed in group[1:]) and self._stillness.is_worth_trying(group):
                opening = opening or self._keyframe(key)
                closing = self._keyframe(key + 1)
            if opening and closing and (skimmed := self._skim(group, opening, closing)):
                yield from skimmed
            else:
                first = None
                for number in range(max(group.start, frames.start), min(group.stop, frames.stop)):
                    if frame := self._reader.frame(number):
                        glimpse = self.glimpse(number, frame, pictured=number == needed)
                        if opening and number == opening.frame:
                            glimpse.since = opening.since
                        first = first or glimpse
                        yield glimpse
                if first and self._last and self._stillness.is_worth_trying(group):
                    moving = not is_same_view(first.sketch, self._last.sketch)
            opening = closing

    def glimpse(self, number: int, frame: av.VideoFrame, *, pictured: bool) -> Glimpse:
        seconds, sketch = self._index.seconds(number), self._sketch(frame)
        step = difference(self._last.sketch, sketch) if self._last else 0.0
        jolted = step > JOLT_LEVELS and step > 1.2 * self._last_step
        sparse = self._last is None or seconds - self._last.seconds >= SPARSE_S
        picture = None
        if pictured or jolted or sparse or seconds >= self._pictured_s + PICTURE_EVERY_S:
            picture, self._pictured_s = self._renderer.rgb(frame), seconds
        self._last, self._last_step = Glimpse(number, seconds, sketch, picture, since=number), step
        return self._last

    def _keyframe(self, key: int) -> Glimpse | None:
        if (frame := self._reader.keyframe(key)) is None:
            return None
        number = int(self._index.key_frames[key])
        seconds, picture = self._index.seconds(number), self._renderer.rgb(frame)
        return Glimpse(number, seconds, self._sketch(frame), picture, since=number)

    def _skim(self, group: range, opening: Glimpse, closing: Glimpse) -> list[Glimpse] | None:
        """Glimpses enough for a group in which the camera held still, or None if it did not."""
        to_check = self._stillness.frames_to_check(group, opening.sketch, closing.sketch)
        if to_check is None:
            return None
        before = self._last, self._last_step, self._pictured_s
        self._last, self._last_step, self._pictured_s = opening, 0.0, opening.seconds
        seen = [opening]
        for number in to_check:
            frame = self._reader.frame(number)
            glimpse = self.glimpse(number, frame, pictured=False) if frame else None
            if not (glimpse and _carries_on(glimpse, seen[-1], (opening, closing))):
                self._last, self._last_step, self._pictured_s = before
                return None
            seen.append(glimpse)
        if to_check:
            self._stillness.learn(group, [glimpse.sketch for glimpse in seen])
        if closing.seconds - opening.seconds <= CLOSE_KEYS_S:
            closing.since = self._stillness.moment_of_change(group, seen[-1].frame)
        elif not to_check:
            # Without stand-ins, a window could end only at a keyframe.
            times = np.arange(opening.seconds + STAND_IN_EVERY_S, closing.seconds - 1, STAND_IN_EVERY_S)
            for number in sorted({self._index.frame_at(seconds) for seconds in times} - {opening.frame}):
                seconds = self._index.seconds(number)
                seen.append(Glimpse(number, seconds, opening.sketch, opening.picture, number, stand_in=True))
        return seen


def _carries_on(glimpse: Glimpse, previous: Glimpse, keys: tuple[Glimpse, Glimpse]) -> bool:
    """Whether neither a cut nor a dissolve has led to another view."""
    return changed_share(previous.sketch, glimpse.sketch) < STILL_SHARE and any(
        is_same_view(key.sketch, glimpse.sketch) for key in keys
    )
