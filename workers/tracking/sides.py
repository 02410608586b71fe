"""What a track was doing just before, and just after, the step into each of its frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workers.tracking.boxes import Floats, Integers, to_poses
from workers.tracking.looks import Looks

PATH_S, PATH_BOXES = 0.3, 3  # a straight line is fitted over this time, and over at least this many boxes
LOOK_S = 1.5  # long enough to see past a crossing


@dataclass(frozen=True)
class Side:
    """Row n describes the boxes before the track's nth, or those from it on."""

    pose: Floats  # (n, 4) on the fitted line, at the middle of the step
    velocity: Floats  # (n, 2) pixels a second
    look: Floats  # (n, d)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*((p.pose, p.velocity, p.look) for p in parts), strict=True)))

    def __getitem__(self, rows: Integers) -> Self:
        return type(self)(self.pose[rows], self.velocity[rows], self.look[rows])


def sides(times: Floats, boxes: Floats, looks: Looks) -> tuple[Side, Side]:
    """Before and after. Row 0 has nothing before it, and repeats its own box."""
    count, poses = len(times), to_poses(boxes)
    rows = np.arange(count)
    middles = (times + times[(rows - 1).clip(0)]) / 2
    step_s = max(float(np.median(np.diff(times))), 1e-3) if count > 1 else 1.0
    path_boxes, look_boxes = (min(60, max(PATH_BOXES, round(span / step_s))) for span in (PATH_S, LOOK_S))
    totals = np.pad(looks.cumsum(axis=0, dtype=np.float64), ((1, 0), (0, 0)))

    def side(start: Integers, direction: int) -> Side:
        near = start[:, None] + direction * np.arange(path_boxes)
        # Nearer boxes weigh more, so that a turn is not taken for a jump.
        weights = ((near >= 0) & (near < count)) * np.linspace(1, 0.2, path_boxes)
        weights /= weights.sum(axis=1, keepdims=True)
        near = near.clip(0, count - 1)
        lags = times[near] - middles[:, None]
        lag = (weights * lags).sum(axis=1, keepdims=True)
        spread = (weights * (lags - lag) ** 2).sum(axis=1, keepdims=True)
        velocity = np.einsum("nk,nkd->nd", weights * (lags - lag), poses[near, :2]) / (spread + 1e-9)
        pose = np.einsum("nk,nkd->nd", weights, poses[near])
        pose[:, :2] -= velocity * lag
        low, high = np.sort([start, (start + direction * (look_boxes - 1)).clip(0, count - 1)], axis=0)
        return Side(pose, velocity, (totals[high + 1] - totals[low]) / (high + 1 - low)[:, None])

    return side((rows - 1).clip(0), -1), side(rows, 1)


def mismatch(before: Side, after: Side) -> Floats:
    """(n, 5) how far apart two sides are in place, velocity, width, height and look."""
    scale = np.exp((before.pose[:, 2:] + after.pose[:, 2:]).mean(axis=1) / 2)
    change = after.pose - before.pose
    return np.column_stack(
        [
            np.hypot(*change[:, :2].T) / scale,
            np.hypot(*(after.velocity - before.velocity).T) / scale,
            np.abs(change[:, 2:]),
            np.sqrt(((after.look - before.look) ** 2).mean(axis=1)),
        ]
    )
