"""The directions in which a concept is likely to lie, judged from unlabelled clips."""

import numpy as np

AXES = 128  # the others are left as they are
# Added to each direction's variance, in units of the mean variance: more where few clips estimate it.
SHRINKAGE = 1.0
SHRINKAGE_GROWTH = 2.0  # with dimensions ÷ clips
NEIGHBOURS = 20
BLOCK = 512  # clips whose neighbours are sought at once


def whitening(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For (n, d) centred clips, unit axes (r, d) and the factor (r,) by which to stretch each.

    The best linear classifier is the inverse covariance times the concept's mean clip. That mean is likely to
    differ from the catalog's as the means of neighbourhoods do, which gives the classifier's prior covariance.
    """
    identity = np.eye(centred.shape[1], dtype=np.float32)
    shrinkage = SHRINKAGE + SHRINKAGE_GROWTH * centred.shape[1] / max(1, len(centred))
    inverse = np.linalg.inv(_relative_covariance(centred) + shrinkage * identity)
    themes = _relative_covariance(_neighbourhood_means(centred, inverse))
    variances, axes = np.linalg.eigh(inverse @ (themes + identity) @ inverse)
    factors = np.sqrt(variances.clip(1e-12) / np.median(variances))
    strongest = np.argsort(-np.abs(np.log(factors)))[:AXES]
    return np.ascontiguousarray(axes.T[strongest]), factors[strongest]


def _relative_covariance(centred: np.ndarray) -> np.ndarray:
    """Scaled to a mean variance of 1."""
    products = centred.T @ centred
    return products / (products.diagonal().mean() + 1e-9)


def _neighbourhood_means(centred: np.ndarray, metric: np.ndarray) -> np.ndarray:
    """For each clip, the mean of the others that are closest to it by cosine under `metric` (d, d)."""
    count = min(NEIGHBOURS, int(len(centred) ** 0.5), len(centred) - 1)
    means, duals = np.zeros_like(centred), centred @ metric
    duals /= np.sqrt(np.einsum("ij,ij->i", duals, centred).clip(1e-12))[:, None]
    for start in range(0, len(centred) if count > 0 else 0, BLOCK):
        closeness = centred[start : start + BLOCK] @ duals.T
        np.fill_diagonal(closeness[:, start:], -np.inf)
        means[start : start + BLOCK] = centred[np.argpartition(closeness, -count)[:, -count:]].mean(1)
    return means
