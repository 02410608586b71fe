"""How unsure each cell of the grid is, from samples of the field."""

from dataclasses import dataclass

import cv2
import numpy as np

from workers.boundary.field import Floats, gumbel
from workers.boundary.grid import bounds, grown, inside
from workers.boundary.inputs import Mask, Window
from workers.boundary.state import Solution

SAMPLES = 6
MARGIN = 8  # cells


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """Every array covers `window`, the part of the grid that holds the object and all that is unsure."""

    window: Window
    mask: Mask
    entropy: Floats  # nats
    samples: list[Mask]


def sample(solution: Solution, seed: int) -> Uncertainty:
    band, field = solution.band, solution.field
    window = grown(bounds(band | solution.mask), MARGIN, band.shape[::-1])
    band, mask = inside(band, window), inside(solution.mask, window)
    best, random = mask[band], np.random.default_rng(seed)
    total, samples = np.zeros(len(best), np.float32), []
    for _ in range(SAMPLES):
        labels, terms = field.perturb(best, gumbel(random, len(best)))
        total += terms
        samples.append(mask.copy())
        samples[-1][band] = labels
    entropy = np.zeros(band.shape, np.float32)
    entropy[band] = total / SAMPLES
    return Uncertainty(window, mask, np.maximum(cv2.GaussianBlur(entropy, (0, 0), 1), 0), samples)
