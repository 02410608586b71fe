"""The first stage: one pass over a range of frames."""

from itertools import pairwise
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from workers.sampling import conditions
from workers.sampling.codebook import strangeness
from workers.sampling.envelopes import Enveloper, Levels, with_slack
from workers.sampling.rarity import rare_moments, unexplained
from workers.sampling.repeats import are_empty, distinct_looks, first_views
from workers.sampling.summary import Survey
from workers.video.index import FrameIndex
from workers.video.reader import Reader, nearest_keyframe

LOOK_EVERY_S = 0.25
RANGE_S = 300
# Read on both sides of a range, so that a condition which begins at its end has enough to be compared with.
MARGIN_S = 20
STRETCH_S = 10  # shares its references, a background and a profile
REFERENCES = 144
OWN_MOMENT_S = 2.5  # looks this close cannot vouch for each other
ROUNDING_S = 1e-3
GOLDEN_RATIO = (1 + 5**0.5) / 2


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
            if not any(number in part for number in looks):
                looks = {
                    part.start: envelope(
                        reader.frame(part.start) or nearest_keyframe(reader, index, part.start)
                    )
                }
            numbers = np.array(list(looks), np.int32)
            parts.append(_summarise(numbers, index.times[numbers], np.stack(list(looks.values())), part))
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
    seconds = index.times[start:stop]
    # Every other look comes at an uneven time. Machines keep a beat, and would be seen at the same few phases.
    pair, into = np.divmod(seconds + ROUNDING_S, 2 * LOOK_EVERY_S)
    is_late = into >= 2 * LOOK_EVERY_S * (0.1 + 0.8 * (pair * GOLDEN_RATIO % 1))
    return (start + np.flatnonzero(np.diff(2 * pair + is_late, prepend=-1))).tolist()


def _summarise(
    numbers: NDArray[np.int32], seconds: NDArray[np.float64], envelopes: Levels, own: range
) -> Survey:
    """Of the looks whose frame numbers are in `own`. The others serve as references."""
    looks = with_slack(envelopes)
    first, stop = np.searchsorted(numbers, [own.start, own.stop]).tolist()
    distinct, changes = distinct_looks(looks, seconds)
    unmatched, empty, profiles = [], [], []
    count = min(len(looks), max(1, round((seconds[-1] - seconds[0]) / STRETCH_S)))
    for stretch in np.array_split(np.arange(len(looks)), count):
        if not len(inside := stretch[(first <= stretch) & (stretch < stop)]):
            continue
        nearest = np.argsort(abs(seconds[distinct] - seconds[stretch].mean()), kind="stable")[:REFERENCES]
        near = distinct[np.sort(nearest)]
        references = looks[near]
        unmatched += [
            unexplained(looks[n], references, abs(seconds[near] - seconds[n]) > OWN_MOMENT_S) for n in inside
        ]
        empty.append(are_empty(looks[inside], references, changes[near]))
        profiles.append(conditions.profile(envelopes[stretch]))
    groups, founders = conditions.group(np.stack(profiles), conditions.SAME_CONDITION_LEVELS / 2)
    rare_looks, rarities, spots = rare_moments(
        np.stack(unmatched), strangeness(envelopes, seconds)[first:stop], seconds[first:stop]
    )
    return Survey(
        frames=numbers[first:stop],
        seconds=seconds[first:stop],
        views=first_views(looks[first:stop]),
        empty=np.concatenate(empty),
        profile_of_look=np.repeat(groups, list(map(len, empty))).astype(np.int32),
        profiles=np.stack(profiles)[founders],
        rare_looks=rare_looks,
        rarities=rarities,
        spots=spots,
    )
