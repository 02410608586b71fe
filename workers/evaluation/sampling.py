"""The audit's stratified random sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

AUDIT_SIZE = 80
ACCEPTED_STRATA = 3
REJECTED_STRATA = 4


@dataclass(frozen=True)
class Stratum:
    """A band of the audited version's scores, and a simple random sample of it."""

    size: int
    ordinals: list[int]
    accepted: bool


@dataclass(frozen=True)
class Answered:
    """The answered clips of an audit, as parallel arrays."""

    ordinals: list[int]
    stratum: np.ndarray  # index into the strata
    yes: np.ndarray
    weights: np.ndarray  # how many clips of the catalog each one stands for

    @classmethod
    def of(cls, strata: Sequence[Stratum], answers: Mapping[int, bool]) -> "Answered":
        groups = [[ordinal for ordinal in stratum.ordinals if ordinal in answers] for stratum in strata]
        ordinals = [ordinal for group in groups for ordinal in group]
        counts = np.array([len(group) for group in groups], int)
        index = np.repeat(np.arange(len(strata)), counts)
        sizes = np.array([stratum.size for stratum in strata])
        yes = np.array([answers[ordinal] for ordinal in ordinals], bool)
        return cls(ordinals, index, yes, sizes[index] / counts[index])


def draw_sample(
    scores: np.ndarray, eligible: np.ndarray, threshold: float, size: int = AUDIT_SIZE, seed: int = 0
) -> list[Stratum]:
    """Draws `size` of the eligible clips, half from each side of the threshold; highest scores first.

    Only the order of the scores matters, so their calibration cannot harm the sample.
    """
    if size < 1:
        raise ValueError("An audit needs at least one clip.")
    eligible = np.asarray(eligible, bool)
    ranked = np.sort(scores[eligible])[::-1]
    if not len(ranked):
        return []
    accepted = int(np.count_nonzero(ranked >= threshold))
    floors = np.unique(ranked[_band_ends(accepted, len(ranked) - accepted, size) - 1])[::-1]
    ceilings = [np.inf, *floors[:-1]]
    bands = [
        np.flatnonzero(eligible & (scores >= floor) & (scores < ceiling))
        for floor, ceiling in zip(floors, ceilings, strict=True)
    ]
    says_yes = floors >= threshold
    draws = _allocate(np.array([len(band) for band in bands]), says_yes, size)
    rng = np.random.default_rng(seed)
    return [
        Stratum(len(band), rng.choice(band, count, replace=False).tolist(), bool(yes))
        for band, count, yes in zip(bands, draws, says_yes, strict=True)
    ]


def _band_ends(accepted: int, rejected: int, size: int) -> np.ndarray:
    """Ranks at which bands end: even above the threshold, widening below it as missed clips thin out."""
    ends = [np.ceil(np.linspace(0, accepted, ACCEPTED_STRATA + 1)[1:])] if accepted else []
    if rejected:
        first = min(max(accepted / 2, size / 8), rejected / 8)
        ends.append(accepted + np.ceil(np.geomspace(first, rejected, REJECTED_STRATA)))
    return np.concatenate(ends).astype(int)


def _allocate(sizes: np.ndarray, accepted: np.ndarray, total: int) -> np.ndarray:
    """How many clips to draw from each band. What a small band cannot use goes to the others."""
    shares = np.empty(len(sizes))
    shares[accepted] = sizes[accepted] / sizes[accepted].sum()
    # Drawing in proportion bounds the misses best, but for a rare concept it would almost never meet one.
    proportional = min(1.0, 4 * sizes[accepted].sum() / sizes.sum())
    below = sizes[~accepted]
    shares[~accepted] = proportional * below / below.sum() + (1 - proportional) / max(len(below), 1)
    # Adams's apportionment: every band has one clip before any has two.
    turns = [np.arange(min(size, total)) / share for size, share in zip(sizes, shares, strict=True)]
    band = np.repeat(np.arange(len(sizes)), [len(turn) for turn in turns])
    return np.bincount(band[np.argsort(np.concatenate(turns), kind="stable")[:total]], minlength=len(sizes))
