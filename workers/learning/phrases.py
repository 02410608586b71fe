"""What a concept's phrases say about it before any label, and how far the labels bear them out."""

import numpy as np
from scipy.special import expit, logit, softmax

from workers.learning.catalog import Catalog
from workers.learning.examples import Examples
from workers.learning.ranking import highest

NEGATIVE_WEIGHT = 0.5
GAP_REMOVED = 0.3
WHITENED_WEIGHT = 1.0  # of the text matched against whitened clips, beside the plain match
FEEDBACK_HITS = 15
FEEDBACK_WEIGHT = 0.5

# A separation is how far above the catalog the concept's clips score on its text, in standard deviations.
SEPARATIONS = np.linspace(0, 3.5, 15)
USUAL_SEPARATION = 2.0
SEPARATION_SPREAD = 0.7
USELESS_TEXT = 0.15  # prior probability
# Many yeses among a text's hits bear it out only if the concept is rare.
PREVALENCES = np.array([0.03, 0.4])
PREVALENCE_PRIOR = np.array([0.9, 0.1])
SLIP = 0.02  # probability of a wrong answer


def text_prior(
    catalog: Catalog, examples: Examples, positive_texts: np.ndarray, negative_texts: np.ndarray
) -> tuple[np.ndarray, float]:
    """A standardized direction (d,), zero with no phrases, and the trust from 0 to 1 that it has earned."""
    text = np.zeros_like(catalog.mean)
    for texts, weight in ((positive_texts, 1), (negative_texts, -NEGATIVE_WEIGHT)):
        if len(texts):
            text += weight * np.mean(texts, 0)
    if not text.any():
        return text, 0.0
    # The part of a text along the mean clip ranks clips by how ordinary they are, whatever the words.
    text -= GAP_REMOVED * (text @ catalog.mean) / max(1e-6, catalog.mean @ catalog.mean) * catalog.mean
    whitened = catalog.standardize(catalog.damp(catalog.damp(text)))
    text = catalog.standardize(catalog.standardize(text) + WHITENED_WEIGHT * whitened)
    trust = _trust(examples.vectors @ text - catalog.mean @ text, examples.answers)
    if len(positive_texts):
        text = catalog.standardize(text + FEEDBACK_WEIGHT * _feedback(catalog, text))
    return text, trust


def _feedback(catalog: Catalog, text: np.ndarray) -> np.ndarray:
    """What the text's best hits share: pictures describe pictures better than words do."""
    count = min(FEEDBACK_HITS, int(len(catalog.sample) ** 0.5 / 2))
    hits = catalog.sample[highest(catalog.sample @ text, count)]
    return catalog.standardize(catalog.damp(catalog.whiten(hits).sum(0)))


def _trust(scores: np.ndarray, answers: np.ndarray) -> float:
    """The posterior mean separation, given the labelled clips' text scores, as a part of the usual one."""
    prior = (1 - USELESS_TEXT) * softmax(-(((SEPARATIONS - USUAL_SEPARATION) / SEPARATION_SPREAD) ** 2) / 2)
    prior[0] += USELESS_TEXT
    # The log odds of yes when both answers score as unit normals, a separation apart.
    logits = (np.outer(scores, SEPARATIONS) - SEPARATIONS**2 / 2)[..., None] + logit(PREVALENCES)
    likelihoods = SLIP + (1 - 2 * SLIP) * expit(np.where(answers[:, None, None], logits, -logits))
    posterior = softmax(np.log(np.outer(prior, PREVALENCE_PRIOR)) + np.log(likelihoods).sum(0)).sum(1)
    return min(1.0, float(posterior @ SEPARATIONS) / USUAL_SEPARATION)
