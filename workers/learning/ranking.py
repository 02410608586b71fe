import numpy as np


def highest(values: np.ndarray, limit: int) -> np.ndarray:
    """Positions of the `limit` highest values, best first, leaving out those set to -inf."""
    floor = np.finfo(values.dtype).min
    # The limit-th best of a subset is no better than the limit-th best of all, and is far cheaper to find.
    subset = values[::16]
    if 0 < limit < len(subset):
        floor = max(floor, np.partition(subset, -limit)[-limit])
    found = np.flatnonzero(values >= floor)
    return found[np.argsort(-values[found], kind="stable")[:limit]]
