"""The prior that most concepts are rare: the share of the catalog that a head accepts has the density
(RARE + share) ** -RARITY. Random clips so act as weak noes, and fade once answers show a concept to be common.
"""

import numpy as np
from scipy.special import expit

RARE = 0.06
RARITY = 5.0


def rarity_loss(logits: np.ndarray) -> tuple[float, np.ndarray]:
    """The negative log prior of these log odds (n,) of random clips, and its gradient (n,)."""
    chances, count = expit(logits), max(1, len(logits))
    share = RARE + chances.sum() / count
    return RARITY * np.log(share / RARE), RARITY / (share * count) * chances * (1 - chances)
