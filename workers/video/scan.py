"""Decoding as little of a segment as will show everything that happens in it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import av
import numpy as np

from workers.video.display import Picture
from workers.video.index import FrameIndex
from workers.video.likeness import Sketch, Sketcher, changed_share, difference, is_unchanged, novelty
from workers.video.reader import Reader, picture_renderer

SHORT_SIDE = 256
PICTURE_EVERY_S = 0.3
# A frame that differs this much from the last, in levels, may open a clip, so its picture is kept too.
JOLT_LEVELS = 3.0
# Skipping fewer pixels than this does not repay decoding a keyframe out of turn.
MIN_SKIPPED_PIXELS = 3_000_000
# Keyframes this close together see every event that lasts 3 s.
CLOSE_KEYS_S = 2.6
# Between keyframes of a camera that held still, no more of the picture than this has changed.
STILL_CAMERA_SHARE = 0.4
STILL_CAMERA_NOVELTY = 0.3
# Packet sizes as shares of a keyframe's: one that could hold a new picture, one that could hold an event.
NEW_PICTURE_BYTES = 0.4
EVENT_BYTES = 0.03
SPIKE = 4  # times the usual large packet
STAND_IN_EVERY_S = 2.0


@dataclass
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
        self._last: Glimpse | None = None
        self._last_step = 0.0
        self._pictured_s = -PICTURE_EVERY_S

    def scan(self, frames: range, needed: int) -> Iterator[Glimpse]:
        """Glimpses over `frames` in order, from the keyframe before them. `needed` is never skipped."""
        index = self._index
        opening: Glimpse | None = None  # the next group's keyframe, if it has been decoded already
        busy = False
        for key in range(index.key_before(frames.start), index.key_before(frames.stop - 1) + 1):
            is_last = key + 1 == len(index.key_frames)
            group = range(index.key_frames[key], index.frame_count if is_last else index.key_frames[key + 1])
            closing = None
            if not is_last and needed not in group[1:] and self._may_skip(group, busy):
                opening = opening or self._keyframe(key)
                closing = self._keyframe(key + 1)
                if opening and closing and self._is_uneventful(group, opening, closing):
                    yield from self._skip(group, opening, closing)
                    opening, busy = closing, False
                    continue
            first = None
            for number in range(max(group.start, frames.start), min(group.stop, frames.stop)):
                if frame := self._reader.frame(number):
                    yield (glimpse := self.glimpse(number, frame, pictured=number == needed))
                    first = first or glimpse
                    busy = (
                        changed_share(first.sketch, glimpse.sketch) > STILL_CAMERA_SHARE
                        if (number == group.stop - 1)
                        else busy
                    )
            opening = closing

    def glimpse(self, number: int, frame: av.VideoFrame, *, pictured: bool) -> Glimpse:
        seconds, sketch = self._index.seconds(number), self._sketch(frame)
        step = difference(self._last.sketch, sketch) if self._last else 0.0
        jolted = step > JOLT_LEVELS and step > 1.2 * self._last_step
        picture = None
        if pictured or jolted or seconds >= self._pictured_s + PICTURE_EVERY_S:
            picture, self._pictured_s = self._renderer.rgb(frame), seconds
        self._last, self._last_step = Glimpse(number, seconds, sketch, picture, since=number), step
        return self._last

    def _keyframe(self, key: int) -> Glimpse | None:
        if (frame := self._reader.keyframe(key)) is None:
            return None
        number = int(self._index.key_frames[key])
        return Glimpse(
            number, self._index.seconds(number), self._sketch(frame), self._renderer.rgb(frame), number
        )

    def _may_skip(self, group: range, busy: bool) -> bool:
        """Judged without decoding. After a group in which the camera moved, the next is seldom still."""
        display = self._index.display
        if busy or (len(group) - 1) * display.width * display.height < MIN_SKIPPED_PIXELS or len(group) < 4:
            return False
        sizes = self._index.frame_bytes(group.start, group.stop + 1)
        return bool(sizes[1:-1].max() < NEW_PICTURE_BYTES * min(sizes[0], sizes[-1]))

    def _is_uneventful(self, group: range, opening: Glimpse, closing: Glimpse) -> bool:
        """Whether the two keyframes tell all that the frames between them would."""
        sizes = self._index.frame_bytes(group.start, group.stop)
        close = closing.seconds - opening.seconds <= CLOSE_KEYS_S
        if is_unchanged(opening.sketch, closing.sketch):
            if close:
                return not _has_spike(sizes)
            # Something may have come and gone gently, which shows as a swell in the bit rate.
            parts = min(len(sizes) // 4, round(closing.seconds - opening.seconds))
            rates = [part.mean() for part in np.array_split(sizes[1:], parts)]
            return not _has_spike(sizes) and max(rates) < 2 * min(rates)
        return (
            close
            and changed_share(opening.sketch, closing.sketch) < STILL_CAMERA_SHARE
            and novelty(opening.sketch, closing.sketch) < STILL_CAMERA_NOVELTY
        )

    def _skip(self, group: range, opening: Glimpse, closing: Glimpse) -> Iterator[Glimpse]:
        index = self._index
        yield opening
        self._last, self._last_step = opening, 0.0
        if closing.seconds - opening.seconds > CLOSE_KEYS_S:
            times = np.arange(opening.seconds + STAND_IN_EVERY_S, closing.seconds - 1, STAND_IN_EVERY_S)
            for number in sorted({index.frame_at(seconds) for seconds in times} - {group.start}):
                seconds = index.seconds(number)
                yield replace(
                    opening, frame=number, since=number, seconds=seconds, stand_in=True, after_cut=False
                )
        elif _has_spike(sizes := index.frame_bytes(group.start, group.stop)):
            closing.since = group.start + 1 + int(sizes[1:].argmax())


def _has_spike(sizes: np.ndarray) -> bool:
    """Whether a packet stands out among those that follow a keyframe, which is the first."""
    return bool(sizes[1:].max() > max(EVENT_BYTES * sizes[0], SPIKE * np.quantile(sizes[1:], 0.8)))
