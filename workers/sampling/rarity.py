"""Finding the moments at which some part of the picture looks as it does at no other time."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, median_filter, uniform_filter1d

from workers.sampling.envelopes import Levels, mismatch, spread

# Blocks around a place that must match too. The near reach finds a new thing in a busy picture. The far one
# finds a missing part, which alone would match the background.
REACHES = (1, 6)
WITNESSES = 3  # a sight is usual once this many other looks show it
NOISE_LEVELS = 6.0
USUAL_QUANTILE = 0.97
LASTING_LOOKS = 3
APART_LOOKS = 6
MIN_RARITY = 1.0


def unexplained(look: Levels, references: Levels) -> Levels:
    """(reaches, rows, columns) how far each place is from being matched by enough of the references."""
    maps = np.zeros((len(REACHES), *look.shape[-2:]), np.uint8)
    if len(references):
        mismatches = mismatch(look, references)
        for at, reach in enumerate(REACHES):
            maps[at] = _nth_least(spread(mismatches, reach), min(WITNESSES, (len(references) + 1) // 2))
    return maps


def _nth_least(maps: Levels, n: int) -> Levels:
    """Along the first axis. The least of each of `n` hands dealt in turn stands in for a much slower sort."""
    return np.max([maps[hand::n].min(axis=0) for hand in range(n)], axis=0)


def rare_moments(maps: Levels) -> tuple[NDArray[np.int64], NDArray[np.float32], NDArray[np.float32]]:
    """From each look's `unexplained` maps: the looks that stand out, by how much, and where (x, y shares)."""
    usual = np.quantile(maps, USUAL_QUANTILE, axis=0).astype(np.float32) + NOISE_LEVELS
    scores, spots = np.zeros(len(maps), np.float32), np.zeros((len(maps), 2), np.float32)
    for look, levels in enumerate(maps):
        # A flicker or a jolt upsets every place alike.
        ratios = (levels - np.median(levels, axis=(1, 2), keepdims=True)) / usual
        reach = int(ratios.max(axis=(1, 2)).argmax())
        scores[look] = ratios[reach].max()
        top = np.argwhere(ratios[reach] >= 0.8 * scores[look])
        spots[look] = ((np.median(top, axis=0) + 0.5) / levels.shape[1:])[::-1]
    lasting = np.minimum(scores, median_filter(scores, LASTING_LOOKS))
    central = lasting + uniform_filter1d(lasting, LASTING_LOOKS + 2)
    looks = np.flatnonzero(
        (central == maximum_filter1d(central, 2 * APART_LOOKS + 1)) & (lasting >= MIN_RARITY)
    )
    looks = looks[np.diff(looks, prepend=-len(maps) - APART_LOOKS) > APART_LOOKS]
    return looks, central[looks] / 2, spots[looks]
