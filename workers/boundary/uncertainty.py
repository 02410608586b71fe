"""How unsure each cell of the grid is, from samples of the field."""

from dataclasses import dataclass

import cv2
import numpy as np

from workers.boundary.field import Floats, gumbel
from workers.boundary.grid import bounds, grown, inside
from workers.boundary.inputs import Mask, Window
from workers.boundary.state import Solution, State

SAMPLES = 5
RIVAL = 0.2  # the dissent from which a part's other outline counts as a sample
MARGIN = 8  # cells


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """Every array covers `window`, the part of the grid that holds the object and all that is unsure."""

    window: Window
    mask: Mask
    entropy: Floats  # nats
    samples: list[Mask]


def sample(state: State, solution: Solution) -> Uncertainty:
    field, dissent = solution.field, state.dissent()
    window = grown(bounds(solution.band | solution.mask | (dissent > 0.01)), MARGIN, dissent.shape[::-1])
    band, mask, dissent = (inside(values, window) for values in (solution.band, solution.mask, dissent))
    best, random = mask[band], np.random.default_rng(len(state.layers))
    total, samples = np.zeros(len(best), np.float32), []
    for _ in range(SAMPLES):
        labels, terms = field.perturb(best, gumbel(random, len(best)))
        total += terms
        samples.append(mask.copy())
        samples[-1][band] = labels
    entropy = np.zeros(band.shape, np.float32)
    entropy[band] = total / SAMPLES
    # Independent noise cannot flip a whole limb against its pairs, so rival answers add that doubt.
    entropy = cv2.GaussianBlur(entropy, (0, 0), 1).clip(0) + np.minimum(dissent, 0.5)
    return Uncertainty(
        window, mask, entropy, [mask ^ (dissent > RIVAL), *samples[1:]] if dissent.max() > RIVAL else samples
    )
