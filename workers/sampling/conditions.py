"""Telling apart the conditions of footage: its view, its light, its lens and what passes through it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from workers.sampling.envelopes import Levels, spread

GRID = (16, 9)
PROFILE_LENGTH = 2 * 6 * GRID[0] * GRID[1]
SAME_CONDITION_LEVELS = 14.0
MAX_CONDITIONS = 256


def profile(envelopes: Levels) -> Levels:
    """(PROFILE_LENGTH,) from some seconds' envelopes: what is mostly there, and the most that ever is."""
    maps = [*np.median(envelopes, axis=0).astype(np.uint8), *spread(envelopes.max(axis=0), 3)]
    return np.ravel([cv2.resize(levels, GRID, interpolation=cv2.INTER_AREA) for levels in maps])


def group(profiles: Levels, radius: float) -> tuple[NDArray[np.int64], list[int]]:
    """Each profile's group, and each group's founder: always the profile that is farthest from all before.

    So how long a condition lasts has no bearing on whether it is found.
    """
    groups, founders = np.zeros(len(profiles), np.int64), [0]
    nearest = _distances(profiles, profiles[0])
    while nearest.max() > radius and len(founders) < MAX_CONDITIONS:
        founders.append(int(nearest.argmax()))
        distances = _distances(profiles, profiles[founders[-1]])
        groups[distances < nearest] = len(founders) - 1
        nearest = np.minimum(nearest, distances)
    return groups, founders


def _distances(profiles: Levels, one: Levels) -> NDArray[np.floating]:
    """The fourth-power mean of the differences, so that a change to a small part counts."""
    distances = np.zeros(len(profiles), np.float32)
    for start in range(0, len(profiles), 256):
        squares = np.square(profiles[start : start + 256] - one.astype(np.float32))
        distances[start : start + 256] = np.einsum("ij,ij->i", squares, squares)
    return (distances / PROFILE_LENGTH) ** 0.25
