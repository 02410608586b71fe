"""Rescaling a head so that its scores are probabilities on the catalog. For workers only."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from workers.evaluation.sampling import Answered, Stratum
from workers.learning import Head

# Standard deviations of the priors that keep the fit finite when answers are few, alike or separable.
LOG_SLOPE_PRIOR = 1.0
SHIFT_PRIOR = 3.0  # log odds
# In weights of a typical yes. Uncapped, one answer from the lowest band could flatten the whole curve.
MAX_WEIGHT = 30.0


def calibrate(
    head: Head, products: Mapping[int, float], strata: Sequence[Stratum], answers: Mapping[int, bool]
) -> Head:
    """Platt scaling with the sampling weights; the ranking and the decisions stay as they were.

    `products` holds `vector @ head.weights` for the sampled clips. Those without one are left out.
    """
    answered = Answered.of(strata, {key: yes for key, yes in answers.items() if key in products})
    if not answered.ordinals:
        return head
    logits = np.array([products[ordinal] for ordinal in answered.ordinals]) + head.bias
    typical = np.median(answered.weights[answered.yes]) if answered.yes.any() else answered.weights.min()
    weights = np.minimum(answered.weights / typical, MAX_WEIGHT)
    # Platt's softened target keeps top scores apart. A no stays 0: it stands for thousands of clips.
    targets = answered.yes * (answered.yes.sum() + 1) / (answered.yes.sum() + 2)
    link = replace(head, bias=0.0)
    pivot = float(np.median(logits))

    def loss(parameters: np.ndarray) -> float:
        log_slope, level = parameters
        rescaled = np.exp(log_slope) * (logits - pivot) + level
        # The link is symmetric, and 1 - score would round to zero long before this does.
        likelihood = targets * np.log(link.scores(rescaled)) + (1 - targets) * np.log(link.scores(-rescaled))
        prior = (log_slope / LOG_SLOPE_PRIOR) ** 2 + (level / SHIFT_PRIOR) ** 2
        return float(prior / 2 - weights @ likelihood)

    # Start from log odds of unit spread, however overconfident the head is.
    start = np.array([-np.log(max(logits.std(), 1.0)), 0.0])
    options = {"initial_simplex": start + np.array([[0, 0], [0.5, 0], [0, 1]]), "xatol": 1e-3, "fatol": 1e-3}
    log_slope, level = minimize(loss, start, method="Nelder-Mead", options=options).x
    slope = float(np.exp(log_slope))
    scaled = replace(
        head, weights=head.weights * np.float32(slope), bias=float(slope * (head.bias - pivot) + level)
    )
    return replace(scaled, threshold=float(scaled.scores(np.array([slope * _boundary(head)]))[0]))


def _boundary(head: Head) -> float:
    """The least product at which the head says yes, by bisection of its own rounded scores."""
    low, high = -1e4, 1e4
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if head.scores(np.array([middle]))[0] >= head.threshold else (middle, high)
    return high
