"""The first stage: one pass over a range of frames."""

from itertools import pairwise
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from workers.sampling import conditions
from workers.sampling.envelopes import SAME_LEVELS, Enveloper, Levels, mismatch, with_slack
from workers.sampling.rarity import rare_moments, unexplained
from workers.sampling.summary import Survey
from workers.video.container import UnreadableVideo
from workers.video.index import FrameIndex
from workers.video.reader import Reader

LOOK_EVERY_S = 0.25
RANGE_S = 300
# Read on both sides of a range, so that a condition which begins at its end has enough to be compared with.
MARGIN_S = 20
STRETCH_S = 10  # shares a background and a profile
OWN_MOMENT_S = 2.5  # looks this close cannot vouch for each other
STILL_REFERENCE_S = 2
REFERENCES = 144
RECENT_VIEWS = 96
EMPTY_BLOCKS = 2  # may differ from the background, as a burnt-in clock does
ROUNDING_S = 1e-3


def plan_surveys(index: FrameIndex) -> list[range]:
    """Frame ranges of about five minutes that tile the video."""
    return _split(index, range(index.frame_count))


def survey(source: BinaryIO, index: FrameIndex, frames: range) -> Survey:
    """Frames that are too damaged to decode are passed over."""
    if not 0 <= frames.start < frames.stop <= index.frame_count:
        raise ValueError(f"A survey needs a range of frames from 0 to at most {index.frame_count - 1}.")
    envelope = Enveloper(index.display)
    parts = []
    with Reader(source, index) as reader:
        for part in _split(index, frames):
            looks = {n: envelope(frame) for n in _looks(index, part) if (frame := reader.frame(n))}
            if not looks:
                raise UnreadableVideo("The video is too damaged to decode.")
            numbers = np.array(list(looks), np.int32)
            parts.append(summarise(numbers, index.times[numbers], np.stack(list(looks.values())), part))
    return Survey.join(parts)


def _split(index: FrameIndex, frames: range) -> list[range]:
    start_s, end_s = index.seconds(frames.start), index.seconds(frames.stop)
    times = np.linspace(start_s, end_s, max(1, round((end_s - start_s) / RANGE_S)) + 1)[1:-1]
    borders = sorted({frames.start, *map(index.frame_at, times), frames.stop})
    return [range(start, stop) for start, stop in pairwise(borders)]


def ticks(seconds: NDArray[np.float64], every_s: float) -> NDArray[np.bool_]:
    """Which of these times is the first at or after a multiple of `every_s`. The very first always is."""
    return np.diff((seconds + ROUNDING_S) // every_s, prepend=-1) != 0


def _looks(index: FrameIndex, frames: range) -> list[int]:
    start = index.frame_at(index.seconds(frames.start) - MARGIN_S)
    stop = index.frame_at(index.seconds(frames.stop) + MARGIN_S) + 1
    return (start + np.flatnonzero(ticks(index.times[start:stop], LOOK_EVERY_S))).tolist()


def summarise(
    numbers: NDArray[np.int32], seconds: NDArray[np.float64], envelopes: Levels, own: range
) -> Survey:
    """Of the looks whose frame numbers are in `own`. The others serve as references."""
    looks = with_slack(envelopes)
    first, stop = np.searchsorted(numbers, [own.start, own.stop]).tolist()
    references = _references(looks, seconds)
    maps, empty, profiles, lengths = [], [], [], []
    count = max(1, round((seconds[-1] - seconds[0]) / STRETCH_S))
    for stretch in np.array_split(np.arange(len(looks)), min(count, len(looks))):
        nearest = np.argsort(abs(seconds[references] - seconds[stretch].mean()), kind="stable")[:REFERENCES]
        near = references[np.sort(nearest)]
        witnesses = looks[near]
        background = with_slack(np.sort(envelopes[near[::3]], axis=0, kind="stable")[len(near[::3]) // 2])
        inside = stretch[(first <= stretch) & (stretch < stop)]
        for look in inside:
            maps.append(
                unexplained(looks[look], witnesses[abs(seconds[near] - seconds[look]) > OWN_MOMENT_S])
            )
        if len(inside):
            empty.append((mismatch(background, looks[inside]) > SAME_LEVELS).sum(axis=(1, 2)) <= EMPTY_BLOCKS)
            profiles.append(conditions.profile(envelopes[stretch]))
            lengths.append(len(inside))
    groups, founders = conditions.group(np.stack(profiles), conditions.SAME_CONDITION_LEVELS / 2)
    rare_looks, rarities, spots = rare_moments(np.stack(maps))
    return Survey(
        frames=numbers[first:stop],
        seconds=seconds[first:stop],
        views=_views(looks[first:stop]),
        empty=np.concatenate(empty),
        profile_of_look=np.repeat(groups, lengths).astype(np.int32),
        profiles=np.stack(profiles)[founders],
        rare_looks=rare_looks.astype(np.int32),
        rarities=rarities,
        spots=spots,
    )


def _references(looks: Levels, seconds: NDArray[np.float64]) -> NDArray[np.int64]:
    """Every look while things move and few while they do not, so that a stop crowds nothing out."""
    chosen = [0]
    for look in range(1, len(looks)):
        due = seconds[look] - seconds[chosen[-1]] >= STILL_REFERENCE_S
        if due or mismatch(looks[look], looks[chosen[-1], None]).max() > SAME_LEVELS:
            chosen.append(look)
    return np.array(chosen)


def _views(looks: Levels) -> NDArray[np.int32]:
    views = np.arange(len(looks), dtype=np.int32)
    recent: list[int] = []
    for look in range(len(looks)):
        if recent:
            worst = mismatch(looks[look], looks[recent]).max(axis=(1, 2))
            if worst.min() <= SAME_LEVELS:
                views[look] = recent.pop(int(worst.argmin()))
        recent = [*recent[1 - RECENT_VIEWS :], int(views[look])]
    return views
