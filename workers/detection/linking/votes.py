"""What an object is, decided by its sightings together."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from workers.detection.records import Box, Detection

MEMORY = 12  # votes; older ones fade, so that an object can change
QUORUM = 1.5  # votes, so one sighting settles nothing
EARLY_QUORUM = 3
EARLY_SHARE = 0.75
PART_VOTE = 0.001  # of a sighting that shows only a part: enough to name an object that shows no more
MAX_LOOKS = 8


@dataclass(frozen=True)
class Sighting:
    frame: int
    time_s: float
    box: Box
    score: float


@dataclass(frozen=True)
class Thing:
    """An object, as far as it is known. `attributes` holds those that are settled."""

    id: int
    name: str  # of its class
    attributes: dict[str, str]
    zones: frozenset[int]
    first_s: float
    last_s: float
    sightings: int
    best: Sighting


@dataclass
class Poll:
    """One question. Each sighting shares its vote out by its probabilities."""

    votes: dict[str, float] = field(default_factory=dict)
    settled: str | None = None

    @property
    def leader(self) -> str:
        return max(self.votes, key=self.votes.__getitem__)

    def add(self, probabilities: Mapping[str, float], weight: float) -> None:
        fading = min(1, MEMORY / (sum(self.votes.values()) + weight))
        self.votes = {
            answer: fading * (self.votes.get(answer, 0) + weight * probabilities.get(answer, 0))
            for answer in {**self.votes, **probabilities}
        }

    def settle(self, *, last_chance: bool) -> None:
        """A plurality decides only at the last chance, and overturns nothing."""
        total = sum(self.votes.values())
        clear = total >= EARLY_QUORUM and self.votes[self.leader] >= EARLY_SHARE * total
        if clear or (last_chance and self.settled is None and total >= QUORUM):
            self.settled = self.leader


@dataclass
class Look:
    """The clearest sighting among those that gave these answers."""

    name: str
    values: dict[str, str]
    clarity: float
    sighting: Sighting


@dataclass
class Votes:
    classes: Poll = field(default_factory=Poll)
    attributes: dict[str, Poll] = field(default_factory=dict)
    looks: list[Look] = field(default_factory=list)
    seen_whole: bool = False

    @property
    def name(self) -> str:
        return self.classes.settled or self.classes.leader

    @property
    def values(self) -> dict[str, str]:
        return {name: poll.settled for name, poll in self.attributes.items() if poll.settled is not None}

    def add(self, detection: Detection, sighting: Sighting, *, weight: float, whole: bool) -> None:
        self.seen_whole |= whole
        self.classes.add(detection.classes, weight if whole else PART_VOTE * weight)
        for name, probabilities in detection.attributes.items() if whole else ():
            self.attributes.setdefault(name, Poll()).add(probabilities, weight)
        sureness = math.prod(
            max(each.values()) for each in (detection.classes, *detection.attributes.values())
        )
        look = Look(detection.name, detection.values, whole + detection.score * sureness, sighting)
        alike = [each for each in self.looks if (each.name, each.values) == (look.name, look.values)]
        others = [each for each in self.looks if each not in alike]
        self.looks = [*others[1 - MAX_LOOKS :], max([*alike, look], key=lambda each: each.clarity)]

    def settle(self, *, last_chance: bool) -> None:
        for poll in (self.classes, *self.attributes.values()):
            poll.settle(last_chance=last_chance)

    def best(self) -> Sighting:
        name, values = self.name, self.values.items()
        return max(
            self.looks, key=lambda look: (look.name == name, len(look.values.items() & values), look.clarity)
        ).sighting
