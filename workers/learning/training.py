"""Logistic regression on whitened clips, with the phrases and the unlabelled catalog as its prior."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from workers.learning.calibration import calibrate, choose_threshold, left_out_logits
from workers.learning.catalog import Catalog
from workers.learning.evidence import log_evidence
from workers.learning.examples import Examples
from workers.learning.head import Head
from workers.learning.phrases import text_prior
from workers.learning.rarity import rarity_loss
from workers.learning.threads import one_blas_thread

LEARNER = "text-prior-logistic-3"  # versions record it: change it whenever the results of `fit` change

# Normal priors, in log odds.
CLIP_SPREAD = 3.0  # for a unit of whitened clip
TEXT_WEIGHT = 1.5  # for a standard deviation of fully trusted text
TEXT_SPREAD = 0.7
TEXT_SPREAD_FLOOR = 0.3  # the part of that spread which untrusted text keeps
BIAS = -2.5
BIAS_SPREAD = 3.0

# Whitening suits a concept that is a detail and buries one that is among the catalog's main themes. A breadth
# gives those themes their weight back, and the answers say how much.
BREADTHS = np.array([0.003, 0.25, 1, 4, 16])
BREADTH_PRIOR = np.array([0.8, 0.08, 0.05, 0.04, 0.03])
BREADTH_LABELS = 128  # the cost is cubic

BACKGROUND = 512  # random clips
TOLERANCE = 1e-5


def fit(catalog: Catalog, examples: Examples, positive_texts: np.ndarray, negative_texts: np.ndarray) -> Head:
    """A head from any number of labels and (p, d), (q, d) phrases, none included. It is deterministic."""
    with one_blas_thread():
        text, trust = text_prior(catalog, examples, positive_texts, negative_texts)
        text_weight = TEXT_WEIGHT * trust
        text_spread = TEXT_SPREAD * min(1, TEXT_SPREAD_FLOOR + trust)
        bias = BIAS - text_weight

        few = examples[examples.spaced(BREADTH_LABELS)]
        few_scores = (few.vectors - catalog.mean) @ text
        catalog = catalog.broadened(
            _breadth(catalog, few, text_weight * few_scores + bias, text_spread * few_scores)
        )

        # Labelled clips, then background clips; scaled so that each coefficient has a unit normal prior.
        count, clips = len(examples), np.concatenate([examples.vectors, catalog.sample[:BACKGROUND]])
        features = np.empty((len(clips), len(text) + 2), np.float32)
        np.multiply(catalog.whiten(clips), CLIP_SPREAD, out=features[:, :-2])
        text_scores = clips @ text - catalog.mean @ text
        features[:, -2] = text_spread * text_scores
        features[:, -1] = BIAS_SPREAD
        offsets = text_weight * text_scores + bias
        solution = _solve(features, offsets, examples.answers)

        weights = (
            CLIP_SPREAD * catalog.damp(solution[:-2]) + (text_weight + text_spread * solution[-2]) * text
        )
        bias += float(BIAS_SPREAD * solution[-1] - weights @ catalog.mean)
        logits = (features @ solution + offsets).astype(np.float64)
        left_out = left_out_logits(features[:count], logits[:count], examples)
        slope, shift = calibrate(*left_out, logits[count:])
        head = Head(slope * weights, slope * bias + shift, 0.5)
        return Head(head.weights, head.bias, choose_threshold(head.scores(catalog.sample @ head.weights)))


def _breadth(catalog: Catalog, examples: Examples, offsets: np.ndarray, text_feature: np.ndarray) -> float:
    """The geometric mean of BREADTHS, each weighted by its probability given the answers."""
    details, themes = catalog.whiten(examples.vectors), catalog.undamped(examples.vectors)
    covariances = CLIP_SPREAD**2 * (details @ details.T + np.multiply.outer(BREADTHS, themes @ themes.T))
    covariances += np.outer(text_feature, text_feature) + BIAS_SPREAD**2
    evidence = log_evidence(np.tile(offsets, (len(BREADTHS), 1)), covariances, examples.answers)
    return float(np.exp(softmax(evidence + np.log(BREADTH_PRIOR)) @ np.log(BREADTHS)))


def _solve(features: np.ndarray, offsets: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """The most probable coefficients. Rows of `features` past the answers are the background."""
    count, signs = len(answers), np.where(answers, 1.0, -1.0)
    # The text and the bias touch every row. Stepping in units of their curvature saves many iterations.
    units = np.ones(features.shape[1])
    units[-2:] = 1 / np.sqrt(1 + 0.05 * np.square(features[:count, -2:]).sum(0))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients = point * units
        logits = (features @ coefficients.astype(np.float32) + offsets).astype(np.float64)
        errors = -signs * logits[:count]
        rarity, pulls = rarity_loss(logits[count:])
        value = np.logaddexp(0, errors).sum() + rarity + coefficients @ coefficients / 2
        slopes = [-signs * expit(errors), pulls]
        return value, (np.concatenate(slopes, dtype=np.float32) @ features + coefficients) * units

    result = minimize(loss, np.zeros(len(units)), jac=True, method="L-BFGS-B", tol=TOLERANCE)
    return (result.x * units).astype(np.float32)
