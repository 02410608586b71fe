"""Which detection continues which object.

Lengths are in picture diagonals, and a box is its corners (left, top, right, bottom). A cost is roughly a
negative log likelihood. Each object keeps its own velocity, but a belt that brakes or a camera that turns
changes them all at once. So each shared shift that some pair suggests is tried, and the one that explains the
frame best is taken.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from workers.tracking.boxes import Floats

Flags = NDArray[np.bool_]

EDGE = 0.008  # a box this near to the picture's edge may have been cut off by it
BOX_NOISE = 0.08  # of an object's size
LEAST_NOISE = 0.003
CLOCK_NOISE_S = 0.01
SIZE_NOISE = 0.3  # of a side's logarithm
MAX_SPREAD = 1.5  # sizes: how far off the place of an object that was not seen for long is taken to be

GATE = 9.0
STRAY_GATE = 3.5
OTHER_CLASS = 1.0
MISSED = 3.0
APPEARED = 3.5  # in the middle of the picture
ENTERED = 1.0
SHIFTED = 5.0
DOUBT = 2.0  # another account of the frame that costs less than this much more leaves it in doubt
MAX_SHIFTS = 24


@dataclass(frozen=True)
class Expected:
    """The known objects, one row each."""

    boxes: Floats  # as last seen
    sizes: Floats  # (n, 2) the largest that the edge may be hiding
    names: NDArray[np.str_]
    travel: Floats  # (n, 2) since then, if nothing has changed
    step: Floats  # the part of that since the last frame
    spread: Floats  # how far off that may be
    rest_cost: Floats  # of not having moved at all
    trust: Floats  # 0 to 1: how surprising it is not to see it


@dataclass(frozen=True)
class Flow:
    """How far the scene has moved since the last frame if nothing has changed, and if it ran at its usual speed."""

    travel: Floats
    usual: Floats
    tolerance: float


@dataclass(frozen=True)
class Matching:
    objects: NDArray[np.intp]
    detections: NDArray[np.intp]
    moves: Floats  # (pairs, 2) since each object was last seen
    rested: Flags
    shift: Floats  # (2,) shared by all
    doubtful: bool


def cut_sides(boxes: Floats, picture: Floats) -> tuple[Flags, Flags]:
    """(..., 2) for the left and top, and (..., 2) for the right and bottom."""
    return boxes[..., :2] < EDGE, boxes[..., 2:] > picture - EDGE


def centres(boxes: Floats, sizes: Floats, picture: Floats) -> Floats:
    """Of objects of these sizes, of which the boxes may show only a part."""
    near, far = cut_sides(boxes, picture)
    hidden = np.maximum(sizes - (boxes[..., 2:] - boxes[..., :2]), 0)
    return (boxes[..., :2] + boxes[..., 2:] + hidden * (1.0 * far - near)) / 2


def noise(sizes: Floats) -> Floats:
    """Of the distance between two boxes of one object."""
    return np.hypot(BOX_NOISE * np.sqrt(sizes.prod(axis=-1)), LEAST_NOISE)


def match(
    expected: Expected, boxes: Floats, names: NDArray[np.str_], flow: Flow, picture: Floats
) -> Matching:
    pairs = _Pairs(expected, boxes, names, flow, picture)
    accounts = [pairs.account(np.zeros(2))]
    accounts += [pairs.account(shift) for shift in pairs.shifts() if accounts[0][0] + DOUBT > SHIFTED]
    cost, shift, rows, columns, rested = min(accounts, key=lambda account: account[0])
    chosen = set(zip(rows, columns, strict=True))
    doubtful = any(
        other < cost + DOUBT and len(set(zip(its_rows, its_columns, strict=True)) - chosen) * 2 > len(chosen)
        for other, _, its_rows, its_columns, _ in accounts
    )
    moves = pairs.moves[rows, columns]
    if shift.any() and not rested.all():
        shift = np.median((moves - expected.travel[rows])[~rested], axis=0)
    return Matching(rows, columns, moves, rested, shift, doubtful)


class _Pairs:
    """Every known object against every detection."""

    def __init__(
        self, expected: Expected, boxes: Floats, names: NDArray[np.str_], flow: Flow, picture: Floats
    ) -> None:
        self._expected, self._flow, self._picture = expected, flow, picture
        known, seen = expected.sizes[:, None], (boxes[:, 2:] - boxes[:, :2])[None]
        self._sizes = np.maximum(known, seen)
        self.moves = centres(boxes[None], self._sizes, picture) - centres(
            expected.boxes[:, None], self._sizes, picture
        )
        self._known_at = centres(expected.boxes, expected.sizes, picture)
        self._boxes = boxes
        # A box that the edge cuts may be smaller than its object, but not larger.
        known_cut, seen_cut = (np.logical_or(*cut_sides(each, picture)) for each in (expected.boxes, boxes))
        growth = np.log(seen / known)
        growth[np.where(growth > 0, known_cut[:, None], seen_cut[None])] = 0
        self._unlike = (growth**2).sum(axis=-1) / (2 * SIZE_NOISE**2)
        self._unlike += OTHER_CLASS * (expected.names[:, None] != names)
        self._noise = noise(self._sizes)
        spread = np.minimum(expected.spread[:, None], MAX_SPREAD * np.sqrt(self._sizes.prod(axis=-1)))
        self._spread = np.hypot(self._noise, spread)
        self._resting = self._cost(self.moves, self._noise) + expected.rest_cost[:, None]

    def shifts(self) -> list[Floats]:
        """The likeliest of the distinct shifts that would bring some object onto a detection like it."""
        alike = self._unlike < GATE / 2
        shifts, apart = (self.moves - self._expected.travel[:, None])[alike], self._noise[alike]
        order = np.argsort(self._surprise(shifts), kind="stable")
        shifts, apart, found = shifts[order], apart[order], []
        left = np.linalg.norm(shifts, axis=1) > apart
        while left.any() and len(found) < MAX_SHIFTS:
            found.append(shifts[left.argmax()])
            left &= np.linalg.norm(shifts - found[-1], axis=1) > apart
        return found

    def account(self, shift: Floats) -> tuple[float, Floats, NDArray[np.intp], NDArray[np.intp], Flags]:
        """The cost of the frame given this shift, the shift, the pairs, and which of them stood still."""
        travel = self._expected.travel + shift
        moving = self._cost(self.moves - travel[:, None], self._spread)
        costs = np.minimum(moving, self._resting)
        carried = self._flow.travel + shift
        before = self._boxes - np.tile(carried, 2)
        # Every object of a line passes the same first spot, where a stray trail could take them all.
        outside = ((before[:, 2:] < 0) | (before[:, :2] > self._picture)).any(axis=1)
        astray = np.linalg.norm(self._expected.step - self._flow.travel, axis=1) > np.linalg.norm(carried) / 2
        resting = self._resting < moving
        costs[(astray[:, None] | resting) & outside & (costs > STRAY_GATE)] = np.inf
        rows, columns = linear_sum_assignment(np.minimum(costs, GATE))
        kept = costs[rows, columns] < GATE
        rows, columns = rows[kept], columns[kept]
        at = self._known_at + travel
        missed = MISSED * self._expected.trust * ((at > 0) & (at < self._picture)).all(axis=1)
        new = np.where(np.logical_or(*cut_sides(before, self._picture)).any(axis=1), ENTERED, APPEARED)
        cost = costs[rows, columns].sum() + np.delete(missed, rows).sum() + np.delete(new, columns).sum()
        if shift.any():
            cost += SHIFTED + self._surprise(shift)
        return float(cost), shift, rows, columns, resting[rows, columns]

    def _cost(self, errors: Floats, spread: Floats) -> Floats:
        cost = (errors**2).sum(axis=-1) / (2 * spread**2) + np.log(spread / self._noise)
        # A box that lies mostly where its object was expected is not a new object, however badly it fits.
        overlapping = (np.abs(errors) < self._sizes / 2).all(axis=-1) & (self._unlike < GATE / 2)
        return np.minimum(cost + self._unlike, np.where(overlapping, GATE - 1 + cost / (cost + GATE), np.inf))

    def _surprise(self, shifts: Floats) -> Floats:
        """A line may run at any speed from rest to its usual one, but seldom faster or backwards."""
        travel, usual = self._flow.travel + shifts, self._flow.usual
        share = (travel @ usual / max(usual @ usual, 1e-12)).clip(0, 1)
        beyond = np.linalg.norm(travel - share[..., None] * usual, axis=-1)
        return 2.5 * np.log1p((beyond / self._flow.tolerance) ** 2)
