"""What one object looks like, and where in a patch it is."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import fft

from workers.tracking.boxes import Floats, Integers
from workers.tracking.patches import CELLS, COLOUR_BINS, FEATURES, Patch, Plane

PEAK_CELLS = 1.2
WHITENING_FLOOR = 0.3  # of the mean power
DRAWN_SHARE = 0.15  # of the template stays as it was drawn
STIFFNESS = 0.2  # how much width and height prefer to change together

_taper = np.sqrt(np.hanning(CELLS + 2)[1:-1]).astype(np.float32)
TAPER = np.outer(_taper, _taper)
_frequencies = fft.fftfreq(CELLS)[:, None] ** 2 + fft.rfftfreq(CELLS) ** 2
PEAK = np.exp(-2 * np.pi**2 * PEAK_CELLS**2 * _frequencies).astype(np.float32)

INNER = np.s_[..., 6:-6, 6:-6]
_y, _x = (np.indices((CELLS, CELLS))[INNER].reshape(2, -1) - (CELLS - 1) / 2).astype(np.float32)
_one, _zero = np.ones_like(_x), np.zeros_like(_x)
# How each inner cell moves with a change of each of a pose's four numbers.
ACROSS, DOWN = np.array([_one, _zero, _x, _zero]), np.array([_zero, _one, _zero, _y])


class Appearance:
    """A matched filter for the object's own cells, whitened against its surroundings, and its colours."""

    def __init__(self, patch: Patch) -> None:
        self._colours = _colour_shares(patch, patch.core)
        self._drawn = self._recent = patch.features
        self._seen = self._seen_when_drawn = patch.visible
        self._power = _power(fft.rfft2(patch.features * TAPER))
        self._weights: Plane = np.sqrt(patch.core) * np.asarray(
            cv2.blur(self.belonging(patch), (5, 5)), np.float32
        )
        self._refit()

    def belonging(self, patch: Patch) -> Plane:
        """From 0 to 1: how much more usual each cell's colour is in the object than around it."""
        inside, outside = (shares[patch.colours] + 1e-4 for shares in self._colours)
        return inside / (inside + outside)

    def respond(self, patch: Patch) -> Plane:
        """The match at each shift, with no shift in the middle."""
        self._spectrum = fft.rfft2(patch.features * TAPER)
        return fft.fftshift(fft.irfft2((self._spectrum * self._filter).sum(axis=0)))

    def likeness(self, patch: Patch) -> float:
        """The correlation between the object as it looked lately and a patch that is centred on it."""
        return _correlation(self._template, patch.features, self._weights * patch.visible * self._seen)

    def likeness_to_drawn(self, patch: Patch) -> float:
        return _correlation(
            self._drawn, patch.features, self._weights * patch.visible * self._seen_when_drawn
        )

    def growth(self, patch: Patch) -> Floats:
        """(2,) the change of log width and height that fits best, by one Gauss-Newton step."""
        old, new = (
            cv2.GaussianBlur(planes[INNER].reshape(-1, planes[INNER].shape[-1]), (3, 3), 0)
            for planes in (self._template, patch.features)
        )
        gx, gy = (cv2.Sobel(old + new, cv2.CV_32F, dx, 1 - dx, ksize=1, scale=0.25) for dx in (1, 0))
        change = old - new
        pairs = (change, change), (gx, gx), (gx, gy), (gy, gy), (gx, change), (gy, change)
        error, *products = (np.einsum("ij,ij->j", *(p.reshape(FEATURES, -1) for p in pair)) for pair in pairs)
        weights = (self._weights * patch.visible * self._seen)[INNER].ravel()
        weights /= 1 + error / (error @ weights / (weights.sum() + 1e-6) + 1e-6)
        xx, xy, yy, along_x, along_y = (product * weights for product in products)
        normal = (ACROSS * xx + DOWN * xy) @ ACROSS.T + (ACROSS * xy + DOWN * yy) @ DOWN.T
        normal[2:, 2:] += STIFFNESS * (normal[2, 2] + normal[3, 3]) * np.array([[1, -1], [-1, 1]])
        damping = np.diag(1e-3 * normal.diagonal() + 1e-3)
        return np.linalg.solve(normal + damping, ACROSS @ along_x + DOWN @ along_y)[2:].astype(np.float64)

    def learn(self, patch: Patch, mask: Plane, rate: float) -> None:
        """Takes in a centred patch, and the surroundings last passed to `respond`."""
        # A part that has only now come into the picture is taken as it is.
        rates = patch.visible * np.maximum(rate, 1 - self._seen)
        self._recent = self._recent + rates * (patch.features - self._recent)
        self._seen = np.maximum(self._seen, patch.visible)
        self._power += rate * (_power(self._spectrum) - self._power)
        self._colours += rate / 2 * (_colour_shares(patch, mask) - self._colours)
        weights = cv2.blur(mask * (0.3 + patch.core), (3, 3)) + 0.1 * patch.core
        self._weights += min(0.2, 3 * rate) * (weights - self._weights)
        self._refit()

    def recentre(self, cells: Integers) -> None:
        """Follows a box that has moved by (across, down) cells on the object."""
        self._drawn, self._recent, self._seen, self._seen_when_drawn, self._weights = (
            np.roll(planes, (-cells[1], -cells[0]), (-2, -1))
            for planes in (self._drawn, self._recent, self._seen, self._seen_when_drawn, self._weights)
        )
        self._refit()

    def _refit(self) -> None:
        self._template = self._recent + DRAWN_SHARE * self._seen_when_drawn * (self._drawn - self._recent)
        whitening = PEAK / (self._power + WHITENING_FLOOR * self._power.mean() + 1e-3)
        self._filter = fft.rfft2(self._template * self._weights).conj() * whitening


def _power(spectrum: NDArray[np.complex64]) -> Plane:
    return (spectrum * spectrum.conj()).real.sum(axis=0)


def _correlation(a: Plane, b: Plane, weights: Plane) -> float:
    weights = weights.ravel() / (weights.sum() + 1e-6)
    a, b = a.reshape(FEATURES, -1), b.reshape(FEATURES, -1)
    # A little of each mean stays in, so that a plain object still has a likeness.
    a, b = a - 0.8 * (a @ weights)[:, None], b - 0.8 * (b @ weights)[:, None]
    weighted = a * weights
    return float(np.vdot(weighted, b) / np.sqrt(np.vdot(weighted, a) * np.vdot(b * weights, b) + 1e-5))


def _colour_shares(patch: Patch, mask: Plane) -> Plane:
    """(2, COLOUR_BINS) of the object and of its surroundings."""
    inside = mask * (0.05 + patch.core)
    outside = np.maximum(patch.around * (1 - 0.7 * mask), patch.visible * (1 - mask) * (1 - patch.core) ** 4)
    return np.array(
        [
            np.bincount(patch.colours.ravel(), w.ravel() / (w.sum() + 1e-6), COLOUR_BINS)
            for w in (inside, outside)
        ],
        np.float32,
    )
