"""From a fitted ranking to probabilities and a decision."""

import numpy as np
from scipy.linalg import cholesky, lapack
from scipy.optimize import minimize
from scipy.special import expit

from workers.learning.examples import Examples
from workers.learning.rarity import rarity_loss

MAX_LABELS = 256  # two numbers need no more, and the cost is cubic
SLOPE_SPREAD = 0.4  # normal priors around no correction: of the slope's logarithm, and of the shift
SHIFT_SPREAD = 1.5
RARITY_WEIGHT = 0.5  # feeds favour yeses, so the answers alone would make every concept common
LOWEST_THRESHOLD = 0.25


def left_out_logits(
    features: np.ndarray, logits: np.ndarray, examples: Examples
) -> tuple[np.ndarray, np.ndarray]:
    """For evenly spaced labels, the log odds that each would get if it were left out, and their answers.

    One Newton step away from the fit estimates them, under a unit normal prior on the coefficients.
    """
    answers, chosen = examples.answers, examples.spaced(MAX_LABELS)
    if not len(answers):
        return logits, answers
    chances = expit(logits)
    curvatures = chances * (1 - chances) + 1e-6
    # The other labels count only as added precision, equal in every direction.
    lengths = np.einsum("ij,ij->i", features, features)
    precision = 1 + curvatures[~chosen] @ lengths[~chosen] / features.shape[1]
    rows = features[chosen] * np.sqrt(curvatures[chosen] / precision)[:, None]
    inverse, _ = lapack.dpotri(cholesky(rows @ rows.T + np.eye(len(rows))))
    variances = (1 / inverse.diagonal() - 1) / curvatures[chosen]
    return logits[chosen] + variances * (chances - answers)[chosen], answers[chosen]


def calibrate(logits: np.ndarray, answers: np.ndarray, background: np.ndarray) -> tuple[float, float]:
    """The positive slope and the shift under which left-out log odds best predict their answers.

    `background` holds the log odds of random clips.
    """

    def correction(point: np.ndarray) -> tuple[float, float]:
        return float(np.exp(SLOPE_SPREAD * point[0])), float(SHIFT_SPREAD * point[1])

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        slope, shift = correction(point)
        corrected = slope * logits + shift
        errors = expit(corrected) - answers
        value = np.logaddexp(0, np.where(answers, -corrected, corrected)).sum() + point @ point / 2
        rarity, pulls = rarity_loss(slope * background + shift)
        by_slope = errors @ logits + RARITY_WEIGHT * pulls @ background
        by_shift = errors.sum() + RARITY_WEIGHT * pulls.sum()
        gradient = point + np.array([SLOPE_SPREAD * slope * by_slope, SHIFT_SPREAD * by_shift])
        return value + RARITY_WEIGHT * rarity, gradient

    return correction(minimize(loss, np.zeros(2), jac=True, method="L-BFGS-B", bounds=[(-6, 6)] * 2).x)


def choose_threshold(scores: np.ndarray) -> float:
    """The threshold with the best expected F1 on random clips with these scores: half of that F1."""
    found = np.sort(scores)[::-1].cumsum(dtype=np.float64)
    expected = 2 * found / (np.arange(1, len(scores) + 1) + scores.sum())
    return max(LOWEST_THRESHOLD, float(expected.max(initial=0)) / 2)
