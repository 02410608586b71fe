"""Filling in the frames between and beyond the boxes that a person drew."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise
from typing import Self

import numpy as np

from workers.tracking.boxes import Floats, Integers, clipped, completed, to_boxes, to_poses
from workers.tracking.footage import Footage
from workers.tracking.fusion import between, beyond
from workers.tracking.sweep import sweep
from workers.tracking.walk import Stop, Walk

PROGRESS_STEPS = 25
QUIRK_NEIGHBOUR_S = 0.3
MAX_QUIRK = 0.2


@dataclass(frozen=True, eq=False)
class Drawn:
    """One object's drawn boxes over a time in which it stays in view, and the frames to fill."""

    frames: Integers  # (drawn,) ascending
    boxes: Floats  # (drawn, 4)
    first: int  # before the first drawn box, this is how far back to carry it at most
    last: int  # inclusive; after the last drawn box, how far forward

    def beside(self, frame: int) -> Self:
        """The same, narrowed to the frames that adding, moving or deleting a box at `frame` affects."""
        first = self.frames[self.frames < frame].max(initial=self.first)
        last = self.frames[self.frames > frame].min(initial=self.last)
        return replace(self, first=int(first), last=int(last))


@dataclass(frozen=True, eq=False)
class Followed:
    """A box for each of a run of consecutive frames. Drawn boxes come back exactly as they were given."""

    frames: Integers  # (n,)
    boxes: Floats  # (n, 4)
    confidence: Floats  # (n,) from 0 to 1; 1 only where drawn
    stop_before: Stop
    stop_after: Stop

    @property
    def least_trusted(self) -> int:
        return int(self.frames[self.confidence.argmin()])


def follow(
    footage: Footage, objects: Sequence[Drawn], *, progress: Callable[[float], None] | None = None
) -> list[Followed]:
    """One result for each object. `progress` is told the share done, and may raise to cancel."""
    plans = [_Plan(footage, drawn) for drawn in objects]
    walks = [walk for plan in plans for walk in plan.walks()]
    most, steps = sum(len(walk.frames) for walk in walks), count(1)

    def stepped() -> None:
        if progress and (done := next(steps)) % PROGRESS_STEPS == 0:
            progress(done / most)

    for direction in (1, -1):
        sweep(footage, [walk for walk in walks if walk.frames.step == direction], direction, stepped)
    return [plan.result() for plan in plans]


class _Plan:
    """The walks that one object needs."""

    def __init__(self, footage: Footage, drawn: Drawn) -> None:
        footage.require(drawn.frames, drawn.boxes)
        frames = drawn.frames.tolist()
        self._first, self._last = max(0, drawn.first), min(drawn.last, len(footage.times) - 1)
        if not max(self._first, frames[0]) <= min(self._last, frames[-1]):
            raise ValueError("The frames to fill must take in a drawn box, or lie between two.")
        self._footage, self._drawn = footage, drawn
        inside = clipped(drawn.boxes.astype(np.float64), footage.size)
        self._poses = poses = to_poses(completed(drawn.frames, inside, footage.size))
        self._stretches = {
            n: (
                Walk(range(a, b + 1), footage.times, poses[n], poses[n + 1]),
                Walk(range(b, a - 1, -1), footage.times, poses[n + 1], poses[n]),
            )
            for n, (a, b) in enumerate(pairwise(frames))
            if max(a + 1, self._first) <= min(b - 1, self._last)
        }
        self._back = self._carry(frames[0], min(self._first, frames[0]), -1, poses[0])
        self._on = self._carry(frames[-1], max(self._last, frames[-1]), 1, poses[-1])

    def _carry(self, start: int, limit: int, direction: int, pose: Floats) -> Walk:
        frames = range(start, limit + direction, direction)
        # Going back, the first frame across a changeover is the one before it.
        across = (frame - (direction < 0) for frame in map(int, self._footage.changeovers))
        end = min((frames.index(frame) for frame in across if frame in frames[1:]), default=None)
        return Walk(frames[:end], self._footage.times, pose, None, Stop.CHANGEOVER if end else Stop.LIMIT)

    def walks(self) -> list[Walk]:
        return [self._back, self._on, *chain.from_iterable(self._stretches.values())]

    def result(self) -> Followed:
        drawn, back, on = self._drawn, self._back.trail(), self._on.trail()
        first = max(self._first, drawn.frames[0] - len(back.poses) + 1)
        frames = np.arange(first, min(self._last + 1, drawn.frames[-1] + len(on.poses)))
        quirks = _quirks(self._footage.times[drawn.frames], self._poses)
        parts = [(self._back, beyond(back)), (self._on, beyond(on))]
        parts += [
            (forward, between(forward.trail(), backward.trail(), quirks[n : n + 2]))
            for n, (forward, backward) in self._stretches.items()
        ]
        boxes, confidence = np.empty((len(frames), 4)), np.empty(len(frames))

        def put(at: Integers, these: Floats, trusted: Floats) -> None:
            wanted = (first <= at) & (at <= frames[-1])
            boxes[at[wanted] - first], confidence[at[wanted] - first] = these[wanted], trusted[wanted]

        for walk, (poses, trusted) in parts:
            put(np.array(walk.frames[: len(poses)]), clipped(to_boxes(poses), self._footage.size), trusted)
        put(drawn.frames, drawn.boxes, np.ones(len(drawn.frames)))
        assert self._back.stop and self._on.stop
        return Followed(frames, boxes, confidence, self._back.stop, self._on.stop)


def _quirks(times: Floats, poses: Floats) -> Floats:
    """How much of each drawn box's log width belongs to its moment alone, as a walker's stride does."""
    if len(times) < 3:
        return np.zeros(len(times))
    shape = poses[:, 2] - poses[:, 3]
    pull = 1 / (np.diff(times) + QUIRK_NEIGHBOUR_S)
    towards = np.diff(np.pad(pull * np.diff(shape), 1))
    total = np.convolve(pull, [1, 1])
    return (-towards / (2 * total + 1)).clip(-MAX_QUIRK, MAX_QUIRK)
