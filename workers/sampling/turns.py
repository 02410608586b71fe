"""Orders in which any first part is a fair share, so that a budget can cut them anywhere."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")


def evenly(items: NDArray[np.int64]) -> Iterator[int]:
    """The middle item, then the middles of the two halves, and so on."""
    spans = [(-len(items), 0)]
    while spans:
        length, start = heapq.heappop(spans)
        if length:
            half = -length // 2
            yield int(items[start + half])
            heapq.heappush(spans, (-half, start))
            heapq.heappush(spans, (length + half + 1, start + half + 1))


def in_turn(queues: Sequence[Iterable[Item]], weights: Sequence[float] | None = None) -> Iterator[Item]:
    """Takes from each queue in proportion to its weight, until it runs out. No item is taken ahead of time."""
    sources, weights = [iter(queue) for queue in queues], weights or [1.0] * len(queues)
    turns = [(0.5 / weight, at) for at, weight in enumerate(weights)]
    heapq.heapify(turns)
    while turns:
        due, at = heapq.heappop(turns)
        for item in sources[at]:
            yield item
            heapq.heappush(turns, (due + 1 / weights[at], at))
            break
