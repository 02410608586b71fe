"""How fast boxes move."""

from collections.abc import Iterable

import numpy as np

from workers.tracking.boxes import Floats, Integers, centres
from workers.tracking.footage import SHORTEST_STEP_S

FEWEST_SPEEDS = 30
HEADROOM = 2.0  # times the speed that 95% of a class's moving boxes stay under
MOVING = 1.0  # pixels a second


def speeds(frames: Integers, boxes: Floats, times: Floats) -> Floats:
    """(n,) pixels a second on the way into each frame. The first repeats the second."""
    if len(frames) < 2:
        return np.zeros(len(frames))
    seconds = np.maximum(np.diff(times[frames]), SHORTEST_STEP_S)
    steps = np.linalg.norm(np.diff(centres(boxes), axis=0), axis=1) / seconds
    return np.concatenate([steps[:1], steps])


def learn_speed_limit(series: Iterable[Floats]) -> float | None:
    """Pixels a second, from the `speeds` of one class's tracks. None if they are too few to tell."""
    seen = np.concatenate([np.empty(0), *series])
    moving = seen[seen > MOVING]
    return float(HEADROOM * np.quantile(moving, 0.95)) if len(moving) >= FEWEST_SPEEDS else None
