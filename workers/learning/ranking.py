import numpy as np


def highest(values: np.ndarray, limit: int) -> np.ndarray:
    """Positions of the `limit` highest values, best first, leaving out those set to -inf."""
    floor = np.finfo(values.dtype).min
    if 0 < limit < len(values):
        floor = max(floor, np.partition(values, -limit)[-limit])
    above = np.flatnonzero(values > floor)
    ordered = above[np.argsort(-values[above], kind="stable")]
    return np.concatenate([ordered, np.flatnonzero(values == floor)])[:limit]
