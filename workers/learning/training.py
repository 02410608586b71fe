"""Logistic regression on whitened clips, with the phrases and the unlabelled catalog as its prior."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from workers.learning.calibration import calibrate, choose_threshold, left_out_logits
from workers.learning.catalog import Catalog
from workers.learning.examples import Examples
from workers.learning.head import Head
from workers.learning.phrases import text_prior
from workers.learning.threads import one_blas_thread

LEARNER = "text-prior-logistic-1"  # versions record it: change it whenever the results of `fit` change

# Normal priors, in log odds.
CLIP_SPREAD = 4.0  # for a unit of whitened clip
TEXT_WEIGHT = 1.1  # for a standard deviation of fully trusted text
TEXT_SPREAD = 1.2
TEXT_SPREAD_FLOOR = 0.3  # the part of that spread which untrusted text keeps
BIAS = -2.5
BIAS_SPREAD = 3.0

# The share of the catalog that the head accepts has the prior (RARE + share) ** -RARITY. Random clips so act
# as weak noes for a rare concept, and fade once the answers show that the concept is common.
RARE = 0.06
RARITY = 5.0

YES_WEIGHT = 1.5
TOLERANCE = 1e-5


def fit(catalog: Catalog, examples: Examples, positive_texts: np.ndarray, negative_texts: np.ndarray) -> Head:
    """A head from any number of labels and (p, d), (q, d) phrases, none included. It is deterministic."""
    with one_blas_thread():
        text, trust = text_prior(catalog, examples, positive_texts, negative_texts)
        text_weight = TEXT_WEIGHT * trust
        text_spread = TEXT_SPREAD * min(1, TEXT_SPREAD_FLOOR + trust)
        bias = BIAS - text_weight

        # Labelled clips, then background clips; scaled so that each coefficient has a unit normal prior.
        count, background = len(examples), catalog.background
        features = np.empty((count + len(background), len(text) + 2), np.float32)
        np.multiply(catalog.whiten(examples.vectors), CLIP_SPREAD, out=features[:count, :-2])
        np.multiply(background, CLIP_SPREAD, out=features[count:, :-2])
        text_scores = np.concatenate([examples.vectors @ text, catalog.sample[: len(background)] @ text])
        text_scores -= catalog.mean @ text
        features[:, -2] = text_spread * text_scores
        features[:, -1] = BIAS_SPREAD
        offsets = text_weight * text_scores + bias
        importance = np.where(examples.answers, YES_WEIGHT, 1.0)
        solution = _solve(features, offsets, examples.answers, importance)

        weights = (
            CLIP_SPREAD * catalog.damp(solution[:-2]) + (text_weight + text_spread * solution[-2]) * text
        )
        bias += float(BIAS_SPREAD * solution[-1] - weights @ catalog.mean)
        logits = features[:count] @ solution + offsets[:count]
        slope, shift = calibrate(*left_out_logits(features[:count], logits, examples.answers, importance))
        head = Head(slope * weights, slope * bias + shift, 0.5)
        return Head(head.weights, head.bias, choose_threshold(head.scores(catalog.sample @ head.weights)))


def _solve(
    features: np.ndarray, offsets: np.ndarray, answers: np.ndarray, importance: np.ndarray
) -> np.ndarray:
    """The most probable coefficients. Rows of `features` past the answers are the background."""
    count, signs = len(answers), np.where(answers, 1.0, -1.0)
    background = max(1, len(features) - count)
    # The text and the bias touch every row. Stepping in units of their curvature saves many iterations.
    units = np.ones(features.shape[1])
    units[-2:] = 1 / np.sqrt(1 + 0.05 * np.square(features[:count, -2:]).sum(0))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients = point * units
        logits = (features @ coefficients.astype(np.float32) + offsets).astype(np.float64)
        errors, chances = -signs * logits[:count], expit(logits[count:])
        share = RARE + chances.sum() / background
        value = (
            importance @ np.logaddexp(0, errors)
            + RARITY * np.log(share / RARE)
            + coefficients @ coefficients / 2
        )
        slopes = [
            -signs * importance * expit(errors),
            RARITY / (share * background) * chances * (1 - chances),
        ]
        return value, (np.concatenate(slopes, dtype=np.float32) @ features + coefficients) * units

    result = minimize(loss, np.zeros(len(units)), jac=True, method="L-BFGS-B", tol=TOLERANCE)
    return (result.x * units).astype(np.float32)
