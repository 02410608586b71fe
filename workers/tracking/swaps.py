"""Finding places where two tracks would run on better with their futures exchanged."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from workers.tracking.boxes import Floats, Integers, centres, overlap
from workers.tracking.sides import Side, mismatch

NEIGHBOURS = 4
NEAR = 3.0  # boxes; a track that leaps further is too fast, whoever it lands on
TAKEOVER_S = 1.0
TAIL = 3.0  # mismatches follow Student's law with this many degrees of freedom


def swap_gains(
    frames: Integers, boxes: Floats, before: Side, after: Side, usual: Floats, has_past: NDArray[np.bool_]
) -> tuple[Integers, Integers, Floats]:
    """For the boxes of all tracks: rows, each one's best partner, and the log likelihood gained by the exchange."""
    pairs = _near_pairs(frames, boxes)
    a, b = pairs[has_past[pairs].all(axis=1)].T
    scales = (usual[a] + usual[b]) / 2

    def cost(past: Integers, future: Integers) -> Floats:
        return surprise(mismatch(before[past], after[future]), scales)

    gains = np.tile(cost(a, a) + cost(b, b) - cost(a, b) - cost(b, a), 2)
    rows, partners = np.append(a, b), np.append(b, a)
    order = np.argsort(-gains, kind="stable")
    best = order[np.unique(rows[order], return_index=True)[1]]
    return rows[best], partners[best], gains[best]


def takeovers(
    frames: Integers,
    boxes: Floats,
    owners: Integers,
    seconds: Floats,
    loose: NDArray[np.bool_],
    jolts: Floats,
) -> Iterator[tuple[int, int]]:
    """Where a track may have taken over the object of one that ends or begins on top of it.

    `loose` marks such ends. Gives the row of the track's greatest jolt at about that time, and the end's row.
    """
    shared = np.flatnonzero(np.isin(frames, frames[loose]))
    if not len(shared):
        return
    pairs = shared[_near_pairs(frames[shared], boxes[shared])]
    pairs = np.vstack([pairs, pairs[:, ::-1]])
    for row, end in pairs[loose[pairs[:, 1]] & (overlap(boxes[pairs[:, 0]], boxes[pairs[:, 1]]) > 0)]:
        first, stop = np.searchsorted(owners, [owners[row], owners[row] + 1])
        low, high = first + np.searchsorted(
            seconds[first:stop], seconds[row] + np.array([-1, 1]) * TAKEOVER_S
        )
        yield int(low + jolts[low:high].argmax()), int(end)


def _near_pairs(frames: Integers, boxes: Floats) -> Integers:
    """(pairs, 2) rows that share a frame and lie near each other, each pair once."""
    places, reach = centres(boxes), NEAR * np.sqrt(boxes[:, 2:].prod(axis=1))
    # Frames are set so far apart on a third axis that no search crosses from one to the next.
    points = np.column_stack([places, frames * 2 * reach.max()])
    distances, others = KDTree(points).query(points, NEIGHBOURS + 1, distance_upper_bound=reach.max())
    rows, ranks = np.nonzero((distances < reach[:, None]) & (others != np.arange(len(frames))[:, None]))
    return np.unique(np.sort(np.column_stack([rows, others[rows, ranks]]), axis=1), axis=0)


def surprise(mismatches: Floats, usual: Floats) -> Floats:
    """(n,) minus the log likelihood of (n, 5) mismatches between the two sides of one object."""
    return (TAIL + 1) / 2 * np.log1p((mismatches / usual) ** 2 / TAIL).sum(axis=1)


def peaks(seconds: Floats, strengths: Floats, apart_s: float) -> Sequence[int]:
    """The places of strengths of 1 or more that have no stronger one within that time. `seconds` ascend."""
    strong = np.flatnonzero(strengths >= 1)
    low, high = (np.searchsorted(seconds, seconds[strong] + way) for way in (-apart_s, apart_s))
    return [int(n) for n, a, b in zip(strong, low, high, strict=True) if a + strengths[a:b].argmax() == n]
