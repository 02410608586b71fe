"""What held-out predictions say about a draft and about each label."""

from dataclasses import dataclass

import numpy as np

from workers.learning.catalog import Catalog
from workers.learning.examples import Examples
from workers.learning.folds import footage_groups, split
from workers.learning.training import fit

MIN_LABELS = 5  # of each answer
MIN_GROUPS = 3  # videos or stretches with each answer
RESAMPLES = 200
CURVE_POINTS = 50


@dataclass(frozen=True)
class Quality:
    """Measured on the labelled clips, which feeds chose: it is no estimate of precision on the catalog."""

    average_precision: float
    low: float  # 95% interval
    high: float
    precision: float
    recall: float
    folds: int
    curve: list[list[float]]  # [recall, precision], by rising recall


def quality(
    catalog: Catalog, examples: Examples, positive_texts: np.ndarray, negative_texts: np.ndarray
) -> Quality | None:
    """Cross-validated quality, or None when the labels are too few or all from the same footage."""
    answers, groups = examples.answers, footage_groups(examples)
    for chosen in (answers, ~answers):
        if chosen.sum() < MIN_LABELS or len(np.unique(groups[chosen])) < MIN_GROUPS:
            return None
    folds = split(examples, groups)
    scores, accepted = _held_out(catalog, examples, positive_texts, negative_texts, folds)
    estimate, low, high = _average_precision(scores, answers, groups)
    found = int((accepted & answers).sum())
    precision, recall = found / max(1, int(accepted.sum())), found / int(answers.sum())
    return Quality(estimate, low, high, precision, recall, len(folds), _curve(scores, answers))


def doubts(
    catalog: Catalog, examples: Examples, positive_texts: np.ndarray, negative_texts: np.ndarray
) -> np.ndarray:
    """For each label, the probability of the other answer under a head that never saw it: float32 (n,)."""
    # Neighbouring footage stays in training: that it was answered otherwise is the best sign of a slip.
    folds = [(~test, test) for _, test in split(examples, np.arange(len(examples)))]
    scores, _ = _held_out(catalog, examples, positive_texts, negative_texts, folds)
    return np.where(examples.answers, 1 - scores, scores)


def _held_out(
    catalog: Catalog,
    examples: Examples,
    positive_texts: np.ndarray,
    negative_texts: np.ndarray,
    folds: list[tuple[np.ndarray, np.ndarray]],
) -> tuple[np.ndarray, np.ndarray]:
    """Each label's score and decision from the fold that tests it."""
    scores, accepted = np.zeros(len(examples), np.float32), np.zeros(len(examples), bool)
    for train, test in folds:
        head = fit(catalog, examples[train], positive_texts, negative_texts)
        scores[test] = head.scores(examples.vectors[test] @ head.weights)
        accepted[test] = scores[test] >= head.threshold
    return scores, accepted


def _average_precision(
    scores: np.ndarray, answers: np.ndarray, groups: np.ndarray
) -> tuple[float, float, float]:
    """The estimate and its 95% interval, which treats a group, not a clip, as one observation."""
    order = np.argsort(-scores, kind="stable")
    scores, answers, groups = scores[order], answers[order], groups[order]
    last_tied = np.searchsorted(-scores, -scores, "right") - 1

    def weighted(weights: np.ndarray) -> float:
        hits = weights * answers
        return float(hits @ (hits.cumsum() / weights.cumsum())[last_tied] / hits.sum())

    estimate = min(1.0, weighted(np.ones(len(scores))))
    # The Bayesian bootstrap: unlike drawing groups, it never leaves a resample without a yes.
    random = np.random.default_rng(0)
    resampled = [weighted(random.exponential(size=groups.max() + 1)[groups]) for _ in range(RESAMPLES)]
    low, high = np.quantile(resampled, [0.025, 0.975])
    # A few perfectly ranked labels resample to a point, so take Wilson's interval where it is wider.
    spread = 1.96**2 / len(np.unique(groups[answers]))
    centre = (estimate + spread / 2) / (1 + spread)
    radius = np.sqrt(spread * estimate * (1 - estimate) + spread**2 / 4) / (1 + spread)
    return estimate, float(min(low, centre - radius)), float(np.clip(max(high, centre + radius), estimate, 1))


def _curve(scores: np.ndarray, answers: np.ndarray) -> list[list[float]]:
    """Recall and precision with the threshold at evenly spaced yeses."""
    yeses = np.sort(scores[answers])
    thresholds = np.unique(yeses[np.linspace(0, len(yeses) - 1, CURVE_POINTS).round().astype(int)])[::-1]
    found = len(yeses) - yeses.searchsorted(thresholds)
    accepted = len(scores) - np.sort(scores).searchsorted(thresholds)
    return np.column_stack([found / len(yeses), found / accepted]).tolist()
