"""Which of several priors the answers bear out."""

import numpy as np
from scipy.special import ndtr

from workers.learning.phrases import SLIP

LOGISTIC_VARIANCE = 8 / np.pi  # of the normal distribution that is closest to the logistic one


def log_evidence(means: np.ndarray, covariances: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """The log probability (k,) of n answers under k normal priors on their log odds: (k, n), (k, n, n).

    Each answer is predicted from those before it, and the prior is then moved to the normal distribution
    closest to its posterior (assumed density filtering).
    """
    means, total = means.astype(np.float64), np.zeros(len(means))
    explained = np.zeros(covariances.shape)  # the covariances so far have lost explained.T @ explained
    for row, sign in enumerate(np.where(answers, 1, -1)):
        lost = explained[:, None, :row, row] @ explained[:, :row, row:]
        column = covariances[:, row, row:] - lost[:, 0]
        spread = np.sqrt(LOGISTIC_VARIANCE + column[:, 0])
        margin = sign * means[:, row] / spread
        chance = SLIP + (1 - 2 * SLIP) * ndtr(margin)
        pull = (1 - 2 * SLIP) * np.exp(-(margin**2) / 2) / (np.sqrt(2 * np.pi) * chance)
        means[:, row:] += column * (sign * pull / spread)[:, None]
        explained[:, row, row:] = column * (np.sqrt(np.maximum(0, pull * (pull + margin))) / spread)[:, None]
        total += np.log(chance)
    return total
