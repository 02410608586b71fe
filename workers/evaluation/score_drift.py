"""Whether a version's scores on new video differ from those on the video that it was deployed on."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

MIN_CLIPS = 50  # on each side
LARGE_DISTANCE = 0.2
LARGE_RATIO = 3.0
CHANCE = 0.001  # small, because a deployment is checked again and again
BINS = 20
GRID = 2000  # scores of each side at which the distributions are compared
MIN_BLOCKS = 8
LEAST_REACH = 64  # clips


@dataclass(frozen=True)
class Drift:
    clips: int  # recent ones
    distance: float  # Kolmogorov-Smirnov
    yes_share_before: float
    yes_share_now: float
    drifted: bool
    histogram_before: list[float]  # shares of 20 equal bins from 0 to 1
    histogram_now: list[float]


def drift(reference: np.ndarray, recent: np.ndarray, threshold: float) -> Drift:
    """Both arrays must be in catalog order: the correlation of neighbouring clips is measured from them."""
    before, now = np.sort(reference), np.sort(recent)
    yes_before, yes_now = reference >= threshold, recent >= threshold
    distance, widest_at = _distance(before, now)
    drifted = False
    if min(len(before), len(now)) >= MIN_CLIPS:
        # How far apart clips can be and still be alike, judging by the reference.
        reach = max(LEAST_REACH, 4 * max(_variance_inflation(reference > before[len(before) // 2]).values()))
        drifted = _yes_share_changed(yes_before, yes_now, reach) or (
            distance >= LARGE_DISTANCE
            and distance > _chance_distance(reference > widest_at, recent > widest_at, reach)
        )
    return Drift(
        len(now), distance, _share(yes_before), _share(yes_now), drifted, _histogram(before), _histogram(now)
    )


def _share(flags: np.ndarray) -> float:
    return int(np.count_nonzero(flags)) / max(len(flags), 1)


def _histogram(ordered: np.ndarray) -> list[float]:
    edges = np.searchsorted(ordered, (np.arange(1, BINS) / BINS).astype(ordered.dtype))
    return (np.diff(edges, prepend=0, append=len(ordered)) / max(len(ordered), 1)).tolist()


def _distance(before: np.ndarray, now: np.ndarray) -> tuple[float, float]:
    """The widest gap between the distributions of two sorted arrays, to within 1/GRID, and its score."""
    if not len(before) or not len(now):
        return 0.0, 0.0
    grid = np.concatenate([side[:: 1 + len(side) // GRID] for side in (before, now)])
    gaps = abs(
        np.searchsorted(before, grid, "right") / len(before) - np.searchsorted(now, grid, "right") / len(now)
    )
    return float(gaps.max()), float(grid[gaps.argmax()])


def _chance_distance(above_before: np.ndarray, above_now: np.ndarray, reach: float) -> float:
    before, now = _independent_clips(above_before, above_now, reach)
    return float(np.sqrt(np.log(2 / CHANCE) / 2 * (1 / before + 1 / now)))


def _yes_share_changed(yes_before: np.ndarray, yes_now: np.ndarray, reach: float) -> bool:
    shares = _share(yes_before), _share(yes_now)
    if not max(shares) or max(shares) < LARGE_RATIO * min(shares):
        return False
    clips = _independent_clips(yes_before, yes_now, reach)
    (low_share, low_clips), (high_share, high_clips) = sorted(zip(shares, clips, strict=True))
    # Were the rates equal, the yeses would split between the two sides as a binomial.
    tail = betainc(high_share * high_clips, low_share * low_clips + 1, high_clips / sum(clips))
    return bool(tail < CHANCE / 2)


def _independent_clips(before: np.ndarray, now: np.ndarray, reach: float) -> tuple[float, float]:
    """How many independent clips each series of flags is worth."""
    of_before, of_now = _variance_inflation(before), _variance_inflation(now, may_step=True)
    # Longer blocks of recent clips would mistake a change part of the way through for correlation.
    local = max(factor for block, factor in of_now.items() if block <= reach)
    # Without drift, recent clips vary as much as an equally long stretch of the reference does.
    stretch = max(factor for block, factor in of_before.items() if block < 2 * len(now))
    return len(before) / max(local, *of_before.values()), len(now) / max(local, stretch)


def _variance_inflation(flags: np.ndarray, *, may_step: bool = False) -> dict[int, float]:
    """By block length, how much more the sums of blocks vary than those of independent clips would.

    With `may_step`, each is compared with the next and not with the mean, so a lasting change counts once.
    """
    share = _share(flags)
    factors = {1: 1.0}
    sums, block = flags.astype(np.float32), 1
    while 0 < share < 1 and len(sums) >= 2 * MIN_BLOCKS:
        sums, block = sums[:-1:2] + sums[1::2], 2 * block
        variance = np.square(np.diff(sums)).mean() / 2 if may_step else sums.var(ddof=1)
        factors[block] = float(variance) / (block * share * (1 - share))
    return factors
