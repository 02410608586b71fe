"""Box geometry that the web process needs too, and so kept apart from the packages that decode video.

A box is (x, y, width, height).
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def overlap(a: Floats, b: Floats) -> Floats:
    """Intersection over union."""
    sides = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    shared = sides.clip(0).prod(axis=-1)
    return shared / (a[..., 2:].prod(axis=-1) + b[..., 2:].prod(axis=-1) - shared)


def interpolated(at: Floats, known_at: Floats, known: Floats) -> Floats:
    """(len(at), columns) straight lines through the rows of `known`, level beyond its ends."""
    return np.stack([np.interp(at, known_at, column) for column in known.T], axis=1)
