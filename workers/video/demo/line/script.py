"""What happens on the generated line, and when."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["stop", "empty", "changeover", "lamp", "smear", "missing_cap"]

FPS = 30
CROSSING_S = 1.5
IN_VIEW = 3
SPACING_SPREAD = 0.12  # of the usual gap, either way
BRAKING_S = 0.4
PAUSE_EVERY_S = 600


@dataclass(frozen=True)
class LineEvent:
    """`empty` and `changeover` apply to the bottles that come into view in their span."""

    kind: Kind
    start_s: float
    end_s: float


def usual_script(seed: int, duration_s: float) -> list[LineEvent]:
    """Every kind of event but missing caps, at least once, however short the footage."""
    random = Random(f"script {seed}")
    changeover, lamp, smear = (
        share + random.uniform(-0.06, 0.06) for share in random.sample((0.3, 0.5, 0.7), 3)
    )
    script = [
        LineEvent("changeover", changeover * duration_s, duration_s),
        LineEvent("lamp", lamp * duration_s, duration_s),
        LineEvent("smear", smear * duration_s, (smear + random.uniform(0.1, 0.2)) * duration_s),
    ]
    pauses: list[Kind] = ["stop", "empty"]
    pauses *= max(1, round(duration_s / PAUSE_EVERY_S))
    slot_s = duration_s / len(pauses)
    for slot, kind in enumerate(random.sample(pauses, len(pauses))):
        length_s = min(slot_s / 2, CROSSING_S + random.uniform(0.04, 0.16) * slot_s)
        start_s = slot * slot_s + random.uniform(0.2, 0.9) * (slot_s - length_s)
        script.append(LineEvent(kind, start_s, start_s + length_s))
    return sorted(script, key=lambda event: event.start_s)


def during(script: Sequence[LineEvent], kind: Kind, times: NDArray[np.float64]) -> NDArray[np.bool_]:
    inside = np.zeros(len(times), bool)
    for event in script:
        if event.kind == kind:
            inside |= (event.start_s <= times) & (times < event.end_s)
    return inside


class Belt:
    """Where every bottle is in every frame. Distances are in crossings: a bottle is in view from 0 to 1."""

    def __init__(self, seed: int, frame_count: int, script: Sequence[LineEvent], missing_caps: int) -> None:
        random = np.random.default_rng([seed, 0])
        times = np.arange(frame_count) / FPS
        speed = np.ones(frame_count)
        for stop in (event for event in script if event.kind == "stop"):
            speed = np.minimum(
                speed, np.maximum(stop.start_s - times, times - stop.end_s).clip(0) / BRAKING_S
            )
        self.travel = np.cumsum(speed) / (CROSSING_S * FPS)
        count = int((self.travel[-1] + 2) * IN_VIEW / (1 - SPACING_SPREAD))
        places = np.cumsum(random.uniform(1 - SPACING_SPREAD, 1 + SPACING_SPREAD, count)) / IN_VIEW - 1.5
        places = places[(places > self.travel[0] - 1) & (places < self.travel[-1])]
        self.places = places[~during(script, "empty", np.searchsorted(self.travel, places) / FPS)]
        self.enters = np.searchsorted(self.travel, self.places)  # frames
        self.leaves = np.searchsorted(self.travel, self.places + 1)
        self.small = during(script, "changeover", self.enters / FPS)
        self.capped = np.ones(len(self.places), bool)
        for event in (event for event in script if event.kind == "missing_cap"):
            self.capped[np.flatnonzero(self.enters >= event.start_s * FPS)[:1]] = False
        if missing_caps:
            self._lose_caps(missing_caps, random)

    def in_view(self, frame: int) -> range:
        return range(*(int(np.searchsorted(ends, frame, "right")) for ends in (self.leaves, self.enters)))

    def _lose_caps(self, count: int, random: np.random.Generator) -> None:
        """Spreads them over the bottles that cross the whole picture without stopping."""
        brief = self.leaves - self.enters <= CROSSING_S * FPS + 1
        able = np.flatnonzero(brief & self.capped & (self.enters > 0) & (self.leaves < len(self.travel)))
        if count > len(able):
            raise ValueError(f"Only {len(able)} bottles cross in this footage, so {count} cannot lose a cap.")
        self.capped[[random.choice(part) for part in np.array_split(able, count)]] = False
