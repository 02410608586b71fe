"""How fast boxes move."""

from collections.abc import Iterable

import numpy as np

from workers.tracking.boxes import Floats, Integers, centres


def speeds(frames: Integers, boxes: Floats, times: Floats) -> Floats:
    """(n,) pixels a second on the way into each frame. The first repeats the second."""
    if len(frames) < 2:
        return np.zeros(len(frames))
    steps = np.linalg.norm(np.diff(centres(boxes), axis=0), axis=1) / np.diff(times[frames])
    return np.concatenate([steps[:1], steps])


def learn_speed_limit(series: Iterable[Floats]) -> float | None:
    """Pixels a second, from the `speeds` of one class's tracks. None if they are too few to tell."""
    seen = np.concatenate([np.empty(0), *series])
    return float(2 * np.quantile(seen, 0.98)) if len(seen) >= 30 else None
