"""One object while it is being followed. Lengths are in picture diagonals, and a box is its corners."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from workers.boxes import Floats
from workers.detection.linking.motion import centres, cut_sides, noise
from workers.detection.linking.votes import Thing, Votes
from workers.detection.records import Box

Pair = tuple[float, float]
Zones = Mapping[int, Sequence[Pair]]

WANDER = 0.6  # sizes a second: how much an object's own velocity changes in a second
SLOW = 0.25  # sizes a second
LOST_AFTER_S, LOST_AFTER_FRAMES = 2.0, 3
RESTING_LOST_AFTER_S = 60
# An object's votes are awaited for this long, unless it leaves first.
VOTING_S = 2.0
LEAST_SPAN_S = 0.12
PATH_POINTS = 32


def pair(values: Floats) -> Pair:
    return float(values[0]), float(values[1])


@dataclass
class Trail:
    id: int
    box: Box  # as last seen
    size: Pair  # with any part that the picture's edge hides
    velocity: Pair
    variance: float  # of the velocity
    first_s: float
    last_s: float
    travel: Pair = (0, 0)  # reckoned, since it was last seen
    journey: Pair = (0, 0)  # from its first sighting to its last
    sightings: int = 1
    misses: int = 0  # since it was last seen
    all_misses: int = 0
    votes: Votes = field(default_factory=Votes)
    zones: list[int] = field(default_factory=list)
    counted: bool = False
    reported: str = ""

    @property
    def scale(self) -> float:
        return float(np.sqrt(self.size[0] * self.size[1]))

    @property
    def slow(self) -> bool:
        return self.sightings > 1 and float(np.hypot(*self.velocity)) < SLOW * self.scale

    def variance_at(self, time_s: float) -> float:
        return self.variance + (WANDER * self.scale) ** 2 * (time_s - self.last_s)

    def centre(self, picture: Floats) -> Floats:
        return centres(np.array(self.box), np.array(self.size), picture) + self.travel

    def see(self, time_s: float, box: Floats, move: Floats, picture: Floats) -> None:
        error, self.journey = move - self.travel, pair(move + self.journey)
        elapsed_s, variance = time_s - self.last_s, self.variance_at(time_s)
        seen = box[2:] - box[:2]
        size = np.where(np.logical_or(*cut_sides(box, picture)), np.maximum(self.size, seen), seen)
        # A box that is far off is more likely a bad one than a sudden turn.
        scatter = max(float(noise(size)), float(np.hypot(*error)) / 2)
        gain = variance / (variance + (scatter / elapsed_s) ** 2)
        self.velocity = pair(self.velocity + gain * error / elapsed_s)
        self.variance = variance * (1 - gain)
        self.box, self.size, self.last_s, self.travel = (
            (*pair(box), *pair(box[2:])),
            pair(size),
            time_s,
            (0, 0),
        )
        self.sightings, self.misses, self.all_misses = self.sightings + 1, 0, self.all_misses - 1

    def visit(self, zones: Zones, move: Floats, picture: Floats) -> None:
        """Notes the zones that its centre passed through in this move, which may be wider than a zone."""
        for key, corners in zones.items():
            if key not in self.zones:
                path = (self.centre(picture) - np.linspace(0, 1, PATH_POINTS)[:, None] * move) / picture
                if _inside(path, np.array(corners, float)).any():
                    self.zones.append(key)

    def has_left(self, picture: Floats) -> bool:
        reach = np.abs(self.centre(picture) - picture / 2) - np.array(self.size) / 2
        return self.misses > 0 and bool((reach > picture / 2).any())

    def rest_cost(self) -> float:
        """Of its being where it was, whatever the others have done."""
        if self.slow:
            return 0.5 + min(self.misses, 3)
        return 2.5 if self.sightings == 1 and not self.misses else np.inf

    def is_lost(self, time_s: float) -> bool:
        """One that stands still may be hidden for long, and must not be counted again."""
        patience_s = RESTING_LOST_AFTER_S if self.slow and self.counted else LOST_AFTER_S
        # Until it has been seen twice, it is as likely to be a false box.
        return self.misses >= LOST_AFTER_FRAMES and (self.sightings == 1 or time_s - self.last_s > patience_s)

    def is_real(self, *, left: bool) -> bool:
        """A part that stays at the picture's edge belongs to an object that was counted, or will be."""
        return (
            (self.votes.seen_whole or float(np.hypot(*self.journey)) > self.scale)
            and self.sightings >= (2 if left and self.all_misses <= 2 else 3)
            and self.last_s - self.first_s >= LEAST_SPAN_S
            and self.sightings * 2 > self.all_misses - self.misses
        )

    def thing(self) -> Thing:
        return Thing(
            self.id,
            self.votes.name,
            self.votes.values,
            frozenset(self.zones),
            self.first_s,
            self.last_s,
            self.sightings,
            self.votes.best(),
        )


def _inside(points: Floats, polygon: Floats) -> Floats:
    """By the even-odd rule."""
    (x, y), (x0, y0), (x1, y1) = points.T[..., None], polygon.T, np.roll(polygon, 1, axis=0).T
    left = ((x - x0) * (y1 - y0) < (y - y0) * (x1 - x0)) == (y1 > y0)
    return (((y0 > y) != (y1 > y)) & left).sum(axis=1) % 2
