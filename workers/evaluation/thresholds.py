"""The threshold that gives a wanted precision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workers.evaluation.audit import MIN_ANSWERS
from workers.evaluation.intervals import FALSE_ALARM, MISSED, Interval, Tally
from workers.evaluation.sampling import Answered, Stratum

# The best of many noisy estimates is too hopeful; this share of one more wrong answer offsets that.
CAUTION = 0.5


@dataclass(frozen=True)
class ThresholdChoice:
    threshold: float
    precision: Interval
    recall: Interval


def threshold_for(
    wanted_precision: float,
    strata: Sequence[Stratum],
    answers: Mapping[int, bool],
    sample_scores: Mapping[int, float],
    catalog_scores: np.ndarray,
) -> ThresholdChoice | None:
    """The lowest threshold expected to give the wanted precision, or None if the audit supports none.

    The scores are those of any one version. Sampled clips with no score, such as deleted ones, are left out.
    """
    answered = Answered.of(strata, {key: yes for key, yes in answers.items() if key in sample_scores})
    if not answered.yes.any() or len(answered.yes) < min(MIN_ANSWERS, len(catalog_scores)):
        return None
    scores = np.array([sample_scores[ordinal] for ordinal in answered.ordinals], np.float32)
    catalog = np.sort(catalog_scores)
    sizes = np.array([stratum.size for stratum in strata], float)
    counts = np.bincount(answered.stratum, minlength=len(strata))
    sizes = np.maximum(sizes * (len(catalog) / sizes.sum()), counts)  # the catalog may have changed since
    weights = sizes[answered.stratum] / counts[answered.stratum]

    order = np.argsort(-scores, kind="stable")
    cuts, weight = scores[order], weights[order]
    represented = np.cumsum(weight)
    found = np.cumsum(weight * answered.yes[order])
    # Clips above a cut that the sample does not account for: another version finds some where few were drawn.
    unexplained = np.maximum(len(catalog) - np.searchsorted(catalog, cuts) - represented, 0)
    # Those beyond one standard error of the sample's count are taken to be wrong.
    doubtful = np.maximum(unexplained - np.sqrt(np.cumsum(weight * (weight - 1))), 0)
    caution = CAUTION * (np.maximum.accumulate(weight) - 1)
    expected = found / (represented + caution + doubtful)
    last_of_ties = np.append(cuts[1:] < cuts[:-1], True)
    reaching = np.flatnonzero(last_of_ties & (found > 0) & (expected >= wanted_precision))
    if not len(reaching):
        return None
    chosen = reaching[-1]

    says_yes = scores >= cuts[chosen]
    reaches = np.bincount(answered.stratum[says_yes], minlength=len(strata)) > 0
    anywhere = np.ones(len(strata), bool)
    possible = np.column_stack([reaches, reaches, anywhere, anywhere])
    # The unexplained clips are one more stratum, with no answers.
    tally = Tally.of(
        np.append(sizes, unexplained[chosen]),
        answered.stratum,
        says_yes,
        answered.yes,
        np.vstack([possible, [True, True, False, False]]),
    )
    precision, recall = tally.share_found(FALSE_ALARM), tally.share_found(MISSED)
    assert precision and recall  # a clip was found
    return ThresholdChoice(_just_below(cuts[chosen], catalog), precision, recall)


def _just_below(score: np.float32, catalog: np.ndarray) -> float:
    """Halfway to the next lower score, so that rounding in a later rescoring flips no clip."""
    below = np.searchsorted(catalog, score)
    lower = catalog[below - 1] if below else score
    middle = (lower + score) / np.float32(2)
    return float(middle if middle > lower else score)
