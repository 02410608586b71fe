"""The interval between frames that the objects' speed and spacing need."""

from dataclasses import dataclass, field

import numpy as np

from workers.boxes import Floats

DEFAULT_INTERVAL_S = 2.0
MIN_INTERVAL_S = 0.05
PROBING_INTERVAL_S = 0.15
PROBING_S = 3
SIGHTINGS = 5  # of an object that crosses the picture
STRIDE = 0.6  # of the way to its neighbour, at most, between frames
NEIGHBOUR_SIZE = 2  # an object that is more than this many times larger or smaller cannot be taken for it
NEEDS_KEPT = 100
# A line that is stopped or empty starts again at its old speed and without warning, so stillness proves little.
IDLE_S = 3600


def needed_interval(centres: Floats, sizes: Floats, velocities: Floats, picture: Floats) -> float:
    """For (n, 2) objects, of which at least one moves."""
    speeds = np.linalg.norm(velocities, axis=1)
    scales = np.log(sizes).mean(axis=1)
    distances = np.linalg.norm(centres[:, None] - centres, axis=-1)
    distances[np.abs(scales[:, None] - scales) > np.log(NEIGHBOUR_SIZE)] = np.inf
    np.fill_diagonal(distances, np.inf)
    spacing = np.maximum(distances.min(axis=1), sizes.min(axis=1))
    with np.errstate(divide="ignore"):
        crossing_s = (np.maximum(picture - sizes, sizes) / np.abs(velocities)).min()
        return float(min(crossing_s / SIGHTINGS, STRIDE * (spacing / speeds).min()))


@dataclass
class Pace:
    needs_s: list[float] = field(default_factory=list)  # of the latest frames in which something moved
    moved_s: float = 0
    probing_until_s: float | None = None

    def need(self, time_s: float, interval_s: float) -> None:
        if time_s - self.moved_s > IDLE_S:
            self.needs_s = []
        self.needs_s = [*self.needs_s[1 - NEEDS_KEPT :], round(min(interval_s, DEFAULT_INTERVAL_S), 3)]
        self.moved_s = time_s

    def probe(self, time_s: float) -> None:
        """Asks for frames so close together that no object can be taken for its neighbour."""
        self.probing_until_s = time_s + PROBING_S

    def interval_s(self, time_s: float) -> float:
        """It shortens within two frames, and lengthens once nearly all recent frames allow it."""
        interval_s = DEFAULT_INTERVAL_S
        if self.needs_s and time_s - self.moved_s <= IDLE_S:
            interval_s = float(min(np.quantile(self.needs_s, 0.2), np.median(self.needs_s[-3:])))
        if self.probing_until_s is not None and time_s < self.probing_until_s:
            interval_s = min(interval_s, PROBING_INTERVAL_S)
        return round(max(interval_s, MIN_INTERVAL_S), 3)
