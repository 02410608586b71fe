"""Gaussian mixtures of the object's colours and the background's."""

import numpy as np
from numpy.typing import NDArray

from workers.boundary.field import Floats
from workers.boundary.inputs import Mask, Picture

COMPONENTS = 5
ROUNDS = 4
MOST_PIXELS = 2000
SHIFT = 3  # the table has a cell for each 8 levels of a channel
VARIANCE_FLOOR = 16.0  # levels squared: noise, and the table's rounding
LIMIT = 6.0  # log odds: no colour alone is proof


def _terms(colours: NDArray) -> Floats:
    """The monomials of which a Gaussian's log density is a weighted sum."""
    ones = np.column_stack([colours - 128.0, np.ones(len(colours))]).astype(np.float32)
    return np.einsum("ni,nj->ijn", ones, ones).reshape(16, -1)


LEVELS = 256 >> SHIFT
CELLS = _terms((np.indices((LEVELS,) * 3).reshape(3, -1).T + 0.5) * (1 << SHIFT))


class Colours:
    """The log odds that a colour is the object's. They are even where either side has no pixels."""

    def __init__(self, picture: Picture, on: Mask, off: Mask) -> None:
        self._table = np.zeros(LEVELS**3, np.float32)
        if on.any() and off.any():
            first, second = (_log_density(_fit(picture, side)) for side in (on, off))
            self._table = np.clip(first - second, -LIMIT, LIMIT)

    def odds(self, colours: NDArray[np.uint8]) -> Floats:
        cells = (colours >> SHIFT).astype(np.int32)
        return self._table[(cells[..., 0] * LEVELS + cells[..., 1]) * LEVELS + cells[..., 2]]


def _fit(picture: Picture, where: Mask) -> Floats:
    """Each component's weights for `_terms`, by EM from slices of brightness.

    scikit-learn's mixture takes several times as long as a whole step may.
    """
    at = np.flatnonzero(where)
    colours = picture.reshape(-1, 3)[at[:: len(at) // MOST_PIXELS + 1]]
    terms = _terms(colours[np.argsort(colours.sum(1), kind="stable")])
    shares = np.eye(COMPONENTS)[:, np.arange(len(colours)) * COMPONENTS // len(colours)]
    for _ in range(ROUNDS):
        moments = np.einsum("kn,tn->kt", shares + 1e-9, terms).reshape(-1, 4, 4)
        counts = moments[:, 3, 3].copy()
        moments = moments / counts[:, None, None] + np.diag([VARIANCE_FLOOR] * 3 + [0])
        # The inverse of these moments gives the squared Mahalanobis distance plus one.
        weights = -0.5 * np.linalg.inv(moments)
        weights[:, 3, 3] += np.log(counts / len(colours)) - 0.5 * np.linalg.slogdet(moments)[1]
        mixture = weights.reshape(-1, 16).astype(np.float32)
        logs = np.einsum("kt,tn->kn", mixture, terms)
        shares = np.exp(logs - logs.max(0))
        shares /= shares.sum(0)
    return mixture


def _log_density(mixture: Floats) -> Floats:
    logs = np.einsum("kt,tn->kn", mixture, CELLS)
    top = logs.max(0)
    return top + np.log(np.exp(np.maximum(logs - top, -30)).sum(0))
