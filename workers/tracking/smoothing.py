"""Smoothing a path's departure from the straight line between two drawn boxes."""

import numpy as np
from scipy.fft import dst, idst
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d

from workers.tracking.boxes import Floats

TENSION_S = 0.02
NOISE_FALL = 0.3  # with frequency, as a power


def smoothed(values: Floats, weights: Floats, step_s: float, over_s: float) -> Floats:
    """(n, k) a spline through weighted (sources, n, k) values. It is 0 at the ends, and without weight."""
    inner = weights.shape[1] - 2
    bend, stretch = (over_s / step_s) ** 4, (TENSION_S / step_s) ** 2
    bands = np.empty((3, inner))
    bands[0] = weights.sum(axis=0)[1:-1] + 6 * bend + 2 * stretch
    bands[0, 0] -= bend
    bands[0, -1] -= bend
    bands[1], bands[2] = -4 * bend - stretch, bend
    pulls = (weights[..., None] * values).sum(axis=0)[1:-1]
    return np.pad(solveh_banded(bands[:inner], pulls, lower=True), ((1, 1), (0, 0)))


def denoised(path: Floats, noise: Floats, at_most: float) -> Floats:
    """The (n, k) path without waves whose variance is under its column's `noise`, moved by `at_most`."""
    steps = len(path) - 1
    waves = dst(path[1:-1], type=1, axis=0) / steps
    signal = gaussian_filter1d(waves**2, 0.7, axis=0)
    floor = noise / np.arange(1, steps)[:, None] ** NOISE_FALL + 1e-12
    dropped = idst(waves * floor**2 / (signal**2 + floor**2), type=1, axis=0) * steps
    # The bound keeps a brief real excursion in a long stretch, all of whose waves are weak.
    return path - np.pad(at_most * np.tanh(dropped / at_most), ((1, 1), (0, 0)))
