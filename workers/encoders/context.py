"""A clip's vector, tinted by the clips around it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONTEXT_WEIGHT = 0.5  # beside 1 for the clip alone
CONTEXT_S = 8.0  # a neighbour's say falls by a factor of e over this time


def with_context(vectors: NDArray[np.float32], starts_s: ArrayLike, ends_s: ArrayLike) -> NDArray[np.float32]:
    """Unit vectors (n, d) of one video's clips, each moved a little towards those near it in time.

    One picture rarely shows all that a description names: the shots around it hold the rest.
    """
    middles, durations = np.add(starts_s, ends_s) / 2, np.maximum(np.subtract(ends_s, starts_s), 1e-3)
    tinted = np.empty_like(vectors)
    for at, middle in enumerate(middles):
        distances = np.abs(middles - middle) / CONTEXT_S
        near = distances < 4
        context = (np.exp(-distances[near]) * durations[near]) @ vectors[near]
        tinted[at] = vectors[at] + CONTEXT_WEIGHT * context / np.linalg.norm(context)
    return tinted / np.linalg.norm(tinted, axis=1, keepdims=True)
