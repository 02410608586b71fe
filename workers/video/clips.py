"""Cutting a segment into clips, and choosing the frames that stand for each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from workers.video.cuts import CONTEXT_S, mark_cuts
from workers.video.display import Picture
from workers.video.index import FrameIndex
from workers.video.likeness import changed_cells, is_unchanged, solid_share
from workers.video.pictures import thumbnail
from workers.video.reader import Reader, nearest_keyframe
from workers.video.sampling import choose_samples
from workers.video.scan import Glimpse, Scanner

WINDOW_S = 4.0
MIN_SHOT_FRAMES = 3  # a shorter shot cannot be judged by eye, and opens the next one's clip
MAX_HELD_PICTURES = 200
# An event takes over or gives back this share of a still picture, and lasts.
EVENT_SHARE = 0.08
MAX_EVENT_SHARE = 0.5
STEADY_S = 1.0


@dataclass(frozen=True)
class FoundClip:
    start_frame: int
    end_frame: int  # exclusive
    start_s: float
    end_s: float
    frames: list[int]  # the sampled frames, ascending
    pictures: Picture  # (len(frames), h, w, 3) RGB
    thumbnail: bytes  # JPEG
    same_as_previous: bool  # nothing has changed since the last clip for which this was False
    after_cut: bool  # a shot begins here, rather than a further window of the same shot


@dataclass(frozen=True)
class _Span:
    start: int
    stop: int
    glimpses: list[Glimpse]  # those with a picture; never empty
    after_cut: bool


def analyse(source: BinaryIO, index: FrameIndex, segment: range) -> Iterator[FoundClip]:
    """The clips that tile this segment, in order, as they are found."""
    if not 0 <= segment.start < segment.stop <= index.frame_count:
        raise ValueError(f"{segment} is not a stretch of the video's {index.frame_count} frames.")
    with Reader(source, index) as reader:
        embedded: list[Glimpse] = []
        for span in _spans(_glimpses(reader, index, segment), index, segment):
            samples = choose_samples(span.glimpses)
            same = len(embedded) == 1 and all(
                is_unchanged(embedded[0].sketch, g.sketch) for g in span.glimpses
            )
            embedded = embedded if same else samples
            ordered = sorted(samples, key=lambda glimpse: glimpse.frame)
            pictures = np.stack([glimpse.picture for glimpse in ordered if glimpse.picture is not None])
            yield FoundClip(
                start_frame=span.start,
                end_frame=span.stop,
                start_s=index.seconds(span.start),
                end_s=index.seconds(span.stop),
                frames=[glimpse.frame for glimpse in ordered],
                pictures=pictures,
                thumbnail=thumbnail(pictures[[g.frame for g in ordered].index(samples[0].frame)]),
                same_as_previous=same,
                after_cut=span.after_cut,
            )


def _glimpses(reader: Reader, index: FrameIndex, segment: range) -> Iterator[Glimpse]:
    """Glimpses inside the segment, at least one with a picture.

    Looking a little past both ends lets the workers on either side of a border judge cuts alike.
    """
    start = min(segment.start, index.frame_at(index.seconds(segment.start) - CONTEXT_S))
    stop = max(segment.stop, index.frame_at(index.seconds(segment.stop) + CONTEXT_S) + 1)
    scanner = Scanner(reader, index)
    pictured = False
    for glimpse in mark_cuts(scanner.scan(range(start, stop), needed=segment.start)):
        if glimpse.frame in segment:
            pictured |= glimpse.picture is not None
            yield glimpse
    if not pictured:
        yield scanner.glimpse(segment.start, nearest_keyframe(reader, index, segment.start), pictured=True)


def _spans(glimpses: Iterable[Glimpse], index: FrameIndex, segment: range) -> Iterator[_Span]:
    start, after_cut = segment.start, False
    held: list[Glimpse] = []

    def take(stop: int, *, shot_ends: bool) -> _Span:
        nonlocal start, after_cut, held
        border = _first_border(held, index, start, stop, shot_ends=shot_ends)
        span = _Span(start, border, [glimpse for glimpse in held if glimpse.frame < border], after_cut)
        start, after_cut, held = border, False, held[len(span.glimpses) :]
        return span

    for glimpse in glimpses:
        too_short = (after_cut or start == 0) and glimpse.frame - start < MIN_SHOT_FRAMES
        if glimpse.after_cut and too_short and glimpse.picture is not None:
            held = []
        elif glimpse.after_cut:
            while held:
                yield take(glimpse.frame, shot_ends=True)
            after_cut = True
        if glimpse.picture is not None:
            held.append(glimpse)
            full = glimpse.seconds - index.seconds(start) >= 2 * WINDOW_S or len(held) > MAX_HELD_PICTURES
            if full and len(held) > 1:
                yield take(glimpse.frame, shot_ends=False)
    while held:
        yield take(segment.stop, shot_ends=True)


def _first_border(held: list[Glimpse], index: FrameIndex, start: int, stop: int, *, shot_ends: bool) -> int:
    """Where the clip that begins at `start` ends: at an event if one is near, else after a window."""
    start_s, stop_s = index.seconds(start), index.seconds(stop)
    for at in range(1, len(held)):
        since_s = index.seconds(held[at].since)
        if since_s - start_s > 1.5 * WINDOW_S:
            break
        if min(held[at].seconds - start_s, stop_s - since_s) >= STEADY_S and _is_event(held, at):
            return max(held[at].since, index.frame_at(start_s + STEADY_S))
    windows = round((stop_s - start_s) / WINDOW_S)
    if shot_ends and (windows <= 1 or len(held) == 1):
        return stop
    aim_s = start_s + (stop_s - start_s) / max(2, windows)
    return min(held[1:], key=lambda glimpse: abs(glimpse.seconds - aim_s)).frame


def _is_event(held: list[Glimpse], at: int) -> bool:
    """Whether a part of the picture that was steady changes here, or one that changes here stays steady."""
    before, after = held[at - 1], held[at]
    changed = changed_cells(before.sketch, after.sketch)
    if after.seconds - before.seconds > STEADY_S:
        # The frames between were skipped, so the camera held still.
        return solid_share(changed) >= EVENT_SHARE
    if changed.mean() > MAX_EVENT_SHARE or solid_share(changed) < EVENT_SHARE:
        return False
    earlier = next(g for g in held[:at] if before.seconds - g.seconds <= STEADY_S)
    later = next(g for g in reversed(held[at:]) if g.seconds - after.seconds <= STEADY_S)
    lasting = changed_cells(earlier.sketch, later.sketch)
    if lasting.mean() > MAX_EVENT_SHARE:
        return False
    # Where frames were skipped, the nearest witnesses are further off.
    witnesses = [(held[min(held.index(earlier), at - 2)], before)] if at > 1 else []
    witnesses += [(held[max(held.index(later), at + 1)], after)] if at + 1 < len(held) else []
    return any(
        solid_share(changed & lasting & ~changed_cells(a.sketch, b.sketch)) >= EVENT_SHARE
        for a, b in witnesses
    )
