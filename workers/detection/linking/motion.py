"""Which detection continues which object.

Lengths are in picture diagonals, and a box is its corners (left, top, right, bottom). A cost is roughly a
negative log likelihood. Each object keeps its own velocity, but a belt that brakes or a camera that turns
moves them all alike. So each such shift that some pair suggests is tried too, and the cheapest account of
the frame is taken.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from workers.boxes import Floats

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
APPEARED = 4.0  # in the middle of the picture
ENTERED = 2.0  # no less than a usual pair, or a shift that pushes objects out of sight would be cheap
REAPPEARED = 2.0
DOUBT = 2.0  # another account of the frame that costs less than this much more leaves it in doubt
MAX_SHIFTS = 24


@dataclass(frozen=True)
class Expected:
    """The known objects, one row each."""

    boxes: Floats  # as last seen
    sizes: Floats  # (n, 2) the largest that the edge may be hiding
    names: NDArray[np.str_]
    travel: Floats  # (n, 2) from there up to the last frame
    steps: Floats  # (n, 2) since the last frame, if nothing has changed
    spread: Floats  # how far off that may be
    rest_cost: Floats  # of not having moved at all
    trust: Floats  # 0 to 1: how surprising it is not to see it
    unseen: Flags  # in the last frame
    glimpsed: Flags  # unseen, and seen only once before


@dataclass(frozen=True)
class Flow:
    """How far the scene has moved since the last frame if nothing has changed, and if it ran at its usual speed."""

    step: Floats
    usual: Floats
    tolerance: float
    change_cost: float

    def cost(self, shifts: Floats) -> Floats:
        """A line may run at any speed from rest to its usual one, but seldom faster or backwards."""
        share = (shifts @ self.usual / max(float(self.usual @ self.usual), 1e-12)).clip(0, 1)
        beyond = np.linalg.norm(shifts - share[..., None] * self.usual, axis=-1)
        return self.change_cost + 2.5 * np.log1p((beyond / self.tolerance) ** 2)


@dataclass(frozen=True)
class Account:
    """One way to explain a frame."""

    cost: float
    shift: Floats | None  # (2,) of all objects since the last frame. None: each kept its velocity
    objects: NDArray[np.intp]
    detections: NDArray[np.intp]
    moves: Floats  # (pairs, 2) since each object was last seen
    rested: Flags
    doubtful: bool = False

    def contradicts(self, other: "Account") -> bool:
        ours, theirs = (set(zip(each.objects, each.detections, strict=True)) for each in (self, other))
        return 2 * len(ours - theirs) > len(theirs)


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


def match(expected: Expected, boxes: Floats, names: NDArray[np.str_], flow: Flow, picture: Floats) -> Account:
    pairs = _Pairs(expected, boxes, names, flow, picture)
    accounts = [pairs.account(None)]
    if accounts[0].cost + DOUBT > flow.change_cost:
        accounts += map(pairs.account, pairs.shifts())
    best = min(accounts, key=lambda account: account.cost)
    if best.shift is not None:
        # Equally spaced objects fit about as well a whole spacing further on, so the least change is taken.
        changes = [
            (float(np.linalg.norm(each.shift - flow.step)), each)
            for each in accounts
            if each.shift is not None
            and (each is best or (each.cost < best.cost + DOUBT and each.contradicts(best)))
        ]
        best = min(changes, key=lambda change: change[0])[1]
    if best.shift is not None and not best.rested.all():
        best = replace(
            best, shift=np.median((best.moves - expected.travel[best.objects])[~best.rested], axis=0)
        )
    return replace(best, doubtful=any(a.cost < best.cost + DOUBT and a.contradicts(best) for a in accounts))


class _Pairs:
    """Every known object against every detection."""

    def __init__(
        self, expected: Expected, boxes: Floats, names: NDArray[np.str_], flow: Flow, picture: Floats
    ) -> None:
        self._expected, self._boxes, self._flow, self._picture = expected, boxes, flow, picture
        known, seen = expected.sizes[:, None], (boxes[:, 2:] - boxes[:, :2])[None]
        self._sizes = np.maximum(known, seen)
        self._moves = centres(boxes[None], self._sizes, picture)
        self._moves -= centres(expected.boxes[:, None], self._sizes, picture)
        self._known_at = centres(expected.boxes, expected.sizes, picture)
        # A box that the edge cuts may be smaller than its object, but not larger.
        known_cut, seen_cut = (np.logical_or(*cut_sides(each, picture)) for each in (expected.boxes, boxes))
        growth = np.log(seen / known)
        growth[np.where(growth > 0, known_cut[:, None], seen_cut[None])] = 0
        self._unlike = (growth**2).sum(axis=-1) / (2 * SIZE_NOISE**2)
        self._unlike += OTHER_CLASS * (expected.names[:, None] != names)
        self._noise = noise(self._sizes)
        spread = np.minimum(expected.spread[:, None], MAX_SPREAD * np.sqrt(self._sizes.prod(axis=-1)))
        self._spread = np.hypot(self._noise, spread)
        self._resting = self._cost(self._moves, self._noise) + expected.rest_cost[:, None]

    def shifts(self) -> list[Floats]:
        """The likeliest of the distinct shifts that would bring some object onto a detection like it."""
        alike = self._unlike < GATE / 2
        shifts, apart = (self._moves - self._expected.travel[:, None])[alike], self._noise[alike]
        unseen = self._expected.unseen[alike.nonzero()[0]]
        order = np.argsort(self._flow.cost(shifts) + REAPPEARED * unseen, kind="stable")
        shifts, apart, left = shifts[order], apart[order], np.ones(len(order), bool)
        found: list[Floats] = []
        while left.any() and len(found) < MAX_SHIFTS:
            found.append(shifts[left.argmax()])
            left &= np.linalg.norm(shifts - found[-1], axis=1) > apart
        return found

    def account(self, shift: Floats | None) -> Account:
        expected = self._expected
        carried, steps = (self._flow.step, expected.steps) if shift is None else (shift, shift[None])
        travel, before = expected.travel + steps, self._boxes - np.tile(carried, 2)
        moving = self._cost(self._moves - travel[:, None], self._spread)
        costs, resting = np.minimum(moving, self._resting), self._resting < moving
        # Every object of a line passes the same first spot, where a stray trail could take them all.
        outside = ((before[:, 2:] < 0) | (before[:, :2] > self._picture)).any(axis=1)
        astray = np.linalg.norm(steps - carried, axis=1) > np.linalg.norm(carried) / 2
        costs[(astray[:, None] | resting) & outside & (costs > STRAY_GATE)] = np.inf
        at = self._known_at + travel
        missed = MISSED * expected.trust * ((at > 0) & (at < self._picture)).all(axis=1)
        new = np.where(np.logical_or(*cut_sides(before, self._picture)).any(axis=1), ENTERED, APPEARED)
        # A box that was seen once and then not again has no claim on one that is likelier to be new.
        again = REAPPEARED * expected.unseen[:, None]
        costs[expected.glimpsed[:, None] & (costs + again > missed[:, None] + new)] = np.inf
        rows, columns = linear_sum_assignment(np.minimum(costs, GATE))
        kept = costs[rows, columns] < GATE
        rows, columns = rows[kept], columns[kept]
        cost = (costs + again)[rows, columns].sum()
        cost += np.delete(missed, rows).sum() + np.delete(new, columns).sum()
        cost += 0 if shift is None else self._flow.cost(shift)
        return Account(float(cost), shift, rows, columns, self._moves[rows, columns], resting[rows, columns])

    def _cost(self, errors: Floats, spread: Floats) -> Floats:
        cost = (errors**2).sum(axis=-1) / (2 * spread**2) + np.log(spread / self._noise)
        # A box that lies mostly where its object was expected is not a new object, however badly it fits.
        overlapping = (np.abs(errors) < self._sizes / 2).all(axis=-1) & (self._unlike < GATE / 2)
        return np.minimum(cost + self._unlike, np.where(overlapping, GATE - 1 + cost / (cost + GATE), np.inf))
