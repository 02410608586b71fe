"""Choosing the frames to learn from, and the stretches of time to hold out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workers.detection.records import Example, Kind

EVERY = 4  # one stretch in this many is held out
MAX_STRETCHES = 20
MIN_FRAMES = 3  # of a stretch, if there are enough
GAP_S = 1.0  # between a held-out frame and any that is learned from first


@dataclass(frozen=True)
class Split:
    first: set[int]  # indices of the examples that are learned from before measuring
    held_out: dict[int, int]  # the stretch of each of these


def kinds_of(example: Example) -> set[Kind]:
    return {kind for label in example.labels for kind in label.kinds}


def in_time(examples: Sequence[Example], among: Sequence[int]) -> list[int]:
    return sorted(among, key=lambda at: (examples[at].source, examples[at].time_s))


def choose(examples: Sequence[Example], among: Sequence[int], count: int) -> list[int]:
    """About `count` ascending indices, spread over time. Every kind has its share, so rare ones are all there."""
    if len(among) <= count:
        return sorted(among)
    ordered = in_time(examples, among)
    showing: dict[Kind | None, list[int]] = {}
    for at in ordered:
        for kind in [*kinds_of(examples[at])] if examples[at].labels else [None]:
            showing.setdefault(kind, []).append(at)
    share = max(1, count // (2 * len(showing)))
    chosen = {at for frames in showing.values() for at in _spread(frames, share)}
    return sorted(chosen | set(_spread([at for at in ordered if at not in chosen], count - len(chosen))))


def _spread(items: list[int], count: int) -> list[int]:
    places = np.linspace(len(items) - 1, 0, max(0, min(count, len(items))))
    return [items[round(at)] for at in places]


def split(examples: Sequence[Example], among: Sequence[int]) -> Split:
    """Holds out what leaves each kind half of its frames. With very few frames, that is nothing."""
    ordered = in_time(examples, among)
    totals = Counter(kind for at in ordered for kind in kinds_of(examples[at]))
    count = int(np.clip(len(ordered) // MIN_FRAMES, EVERY, MAX_STRETCHES))
    stretches = [part.tolist() for part in np.array_split(ordered, count)] if len(ordered) >= EVERY else []

    def starting_at(start: int) -> Split:
        result = Split(set(ordered), {})
        for number in range(start, len(stretches), EVERY):
            held = stretches[number]
            first = {at for at in result.first if not any(_near(examples[at], examples[h]) for h in held)}
            left = Counter(kind for at in first for kind in kinds_of(examples[at]))
            if all(2 * left[kind] >= total for kind, total in totals.items()):
                result = Split(first, result.held_out | dict.fromkeys(held, number))
        return result

    def merit(result: Split) -> tuple[int, int]:
        shown = {kind for at in result.held_out for kind in kinds_of(examples[at])}
        return len(shown), len(set(result.held_out.values()))

    # Among equals the first and last stretches stay in: they are the likeliest to show something unique.
    return max(map(starting_at, (2, 1, 3, 0)), key=merit)


def _near(a: Example, b: Example) -> bool:
    return a.source == b.source and abs(a.time_s - b.time_s) < GAP_S
