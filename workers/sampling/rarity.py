"""Finding the moments at which some part of the picture looks as it does at no other time."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import grey_opening, maximum_filter1d, uniform_filter1d

from workers.sampling.envelopes import Levels, mismatch, spread

# Blocks around a place that must match too. The near reach finds a new thing in a busy picture. The far one
# finds a missing part, which alone would match the background.
REACHES = (1, 6)
HANDS = 11  # the references are dealt into these, and each hand fits the processor's cache
NOISE_LEVELS = 4.0
USUAL_QUANTILE = 0.9
STRANGE_LEVELS = 5.0  # of a block's distance from the codebook: counts as much as the usual mismatch does
LASTING_S = 1.0  # a briefer rise is mostly a chance lack of references
RESTLESS_QUANTILE = 0.8
CALM_SCORE = 0.5
MIN_RARITY = 0.75


def unexplained(look: Levels, references: Levels, counted: NDArray[np.bool_]) -> Levels:
    """(reaches, rows, columns) how far each place is from being matched in two hands of the counted references.

    Two, so that a rare thing which happens again is still rare.
    """
    best, second = np.full((2, len(REACHES), *look.shape[-2:]), 255, np.uint8)
    hands = [hand for hand in range(HANDS) if counted[hand::HANDS].any()]
    for hand in hands:
        mismatches = mismatch(look, references[hand::HANDS])[counted[hand::HANDS]]
        least = np.stack([spread(mismatches, reach).min(axis=0) for reach in REACHES])
        best, second = np.minimum(best, least), np.minimum(second, np.maximum(best, least))
    return second if len(hands) > 1 else np.zeros_like(second)


def rare_moments(
    unmatched: Levels, strange: Levels, seconds: NDArray[np.float64]
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    """The looks that stand out, by how much, and where (x, y shares).

    Takes every look's `unexplained` maps, its `codebook.strangeness` and its time.
    """
    measures: list[NDArray[np.floating]] = [
        *map(_against_place, unmatched.swapaxes(0, 1), REACHES),
        strange / np.float32(STRANGE_LEVELS),
    ]
    a_second = (len(seconds) - 1) / max(np.ptp(seconds), LASTING_S)
    lasting_looks = max(1, round(LASTING_S * a_second))
    peaks = np.stack([_peaks(maps.max(axis=(1, 2)), lasting_looks) for maps in measures])
    rarities = peaks.max(axis=0)
    looks = _summits(rarities, lasting_looks // 2)
    looks = looks[rarities[looks] >= MIN_RARITY]
    spots = [_spot(measures[peaks[:, look].argmax()][look]) for look in looks]
    return looks.astype(np.int32), rarities[looks], np.array(spots, np.float32).reshape(-1, 2)


def _against_place(maps: Levels, reach: int) -> NDArray[np.float32]:
    """In multiples of what is usual at each place, less what upsets all places alike, as a flicker does."""
    usual = np.quantile(maps, USUAL_QUANTILE, axis=0).astype(np.float32) + NOISE_LEVELS
    ratios = (maps - np.median(maps, axis=(1, 2), keepdims=True).astype(np.float32)) / usual
    # A large thing in a new place is mostly someone taking another path, and would drown out small ones.
    area = np.sum(ratios > ratios.max(axis=(1, 2), keepdims=True) / 2, axis=(1, 2), keepdims=True)
    return ratios / np.sqrt(np.maximum(1, area / (2 * reach + 3) ** 2), dtype=np.float32)


def _peaks(scores: NDArray[np.float32], lasting_looks: int) -> NDArray[np.float32]:
    """Zero but at the middle of each rise that lasts, where it is the height over this footage's usual."""
    # Reflected at the ends, so that a rise which a border cuts in two lasts long enough on one side.
    lasting = grey_opening(scores, lasting_looks, mode="reflect")
    summits = _summits(lasting + uniform_filter1d(lasting, lasting_looks + 1), 3 * lasting_looks // 2)
    peaks = np.zeros_like(scores)
    peaks[summits] = lasting[summits] / (np.quantile(lasting, RESTLESS_QUANTILE) + CALM_SCORE)
    return peaks


def _summits(scores: NDArray[np.float32], apart: int) -> NDArray[np.int64]:
    highest = np.flatnonzero(scores == maximum_filter1d(scores, 2 * apart + 1))
    return highest[np.diff(highest, prepend=-apart - 1) > apart]


def _spot(ratios: NDArray[np.floating]) -> NDArray[np.float64]:
    top = np.argwhere(ratios >= 0.8 * ratios.max())
    return ((np.median(top, axis=0) + 0.5) / ratios.shape)[::-1]
