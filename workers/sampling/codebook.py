"""How unlike each block is to all that usually appears, anywhere in the picture."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from workers.sampling.envelopes import Levels

STEP_LEVELS = 16
CHANNEL_STEPS = np.array([STEP_LEVELS, STEP_LEVELS // 2, STEP_LEVELS // 2] * 2, np.uint8)
CODE_SHAPE = tuple((256 // CHANNEL_STEPS.astype(int)).tolist())
NOISE_STEPS = 2  # rounding and noise alone can carry a block this far
USUAL_SPAN_S = 5  # a code is usual once it has been seen at times this far apart


def strangeness(envelopes: Levels, seconds: NDArray[np.float64]) -> Levels:
    """(looks, rows, columns) the distance in levels from each block to the nearest usual one."""
    seen = [
        np.unique(
            np.ravel_multi_index(tuple(envelope // CHANNEL_STEPS[:, None, None]), CODE_SHAPE),
            return_inverse=True,
        )
        for envelope in envelopes
    ]
    counts = [len(own) for own, _ in seen]
    codes, numbers = np.unique(np.concatenate([own for own, _ in seen]), return_inverse=True)
    first_s, last_s = np.full(len(codes), np.inf), np.zeros(len(codes))
    np.minimum.at(first_s, numbers, np.repeat(seconds, counts))
    np.maximum.at(last_s, numbers, np.repeat(seconds, counts))
    usual = last_s - first_s >= USUAL_SPAN_S
    points, distances = np.stack(np.unravel_index(codes, CODE_SHAPE), axis=1), np.zeros(len(codes), np.uint8)
    if usual.any():
        steps = KDTree(points[usual]).query(points[~usual])[0] - NOISE_STEPS
        distances[~usual] = (STEP_LEVELS * steps).clip(0, 255)
    of_looks = np.split(distances[numbers], np.cumsum(counts)[:-1])
    return np.stack([of_look[blocks] for of_look, (_, blocks) in zip(of_looks, seen, strict=True)])
