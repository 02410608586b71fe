import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from workers.learning.catalog import Catalog
from workers.learning.examples import Examples
from workers.learning.head import Head


def fit(catalog: Catalog, examples: Examples, positive_texts: np.ndarray, negative_texts: np.ndarray) -> Head:
    """Logistic regression on whitened vectors, with the text as its prior and random clips as weak noes."""
    text = positive_texts.sum(0) / max(1, len(positive_texts)) - negative_texts.sum(0) / max(
        1, len(negative_texts)
    )
    centred = np.concatenate([examples.vectors, catalog.background]) - catalog.mean
    text = text / max(float(np.linalg.norm(centred @ text)) / np.sqrt(max(1, len(centred))), 1e-3)
    features = np.column_stack([5 * centred @ catalog.whitening, np.full(len(centred), 3)]).astype(np.float32)
    offsets = 1.5 * centred @ text - 4
    signs = np.concatenate([np.where(examples.answers, 1, -1), -np.ones(len(catalog.background))])
    trust = np.concatenate([np.ones(len(examples)), np.full(len(catalog.background), 0.05)])

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (features @ point.astype(np.float32) + offsets)
        pull = (trust * signs * expit(-margins)).astype(np.float32)
        return trust @ np.logaddexp(0, -margins) + point @ point / 2, point - pull @ features

    point = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B", tol=1e-5).x
    weights = (5 * catalog.whitening @ point[:-1] + 1.5 * text).astype(np.float32)
    return Head(weights, float(3 * point[-1] - 4 - weights @ catalog.mean), 0.5)
