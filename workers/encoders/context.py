"""A clip's vector, tinted by the clips around it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONTEXT_WEIGHT = 0.4  # beside 1 for the clip alone
CONTEXT_S = 4.0  # a neighbour's say falls by a factor of e over this time


def with_context(
    vectors: NDArray[np.float32], videos: ArrayLike, starts_s: ArrayLike, ends_s: ArrayLike
) -> NDArray[np.float32]:
    """Unit vectors (n, d), each moved a little towards those near it in time in the same video.

    One picture rarely shows all that a description names: the shots around it hold the rest.
    """
    middles, durations = np.add(starts_s, ends_s) / 2, np.maximum(np.subtract(ends_s, starts_s), 1e-3)
    shares = np.exp(-np.abs(middles[:, None] - middles) / CONTEXT_S) * np.equal.outer(videos, videos)
    context = (shares * durations).astype(np.float32) @ vectors
    tinted = vectors + CONTEXT_WEIGHT * context / np.linalg.norm(context, axis=1, keepdims=True)
    return tinted / np.linalg.norm(tinted, axis=1, keepdims=True)
