from dataclasses import dataclass

import numpy as np
from safetensors.numpy import load, save
from scipy.special import logit

# Log odds well past this are compressed: float32 would round a plain sigmoid of them to exactly 1.
SOFT_LIMIT = 5.0


@dataclass(frozen=True)
class Head:
    """A linear classifier: the log odds of yes are `vector @ weights + bias`."""

    weights: np.ndarray  # float32 (d,)
    bias: float
    threshold: float  # yes when the score is at least this

    def scores(self, products: np.ndarray) -> np.ndarray:
        """Estimated probabilities of yes, float32, rising with `products` (vectors times weights)."""
        logits = np.asarray(products, np.float32) + np.float32(self.bias)
        return 1 / (1 + np.exp(-SOFT_LIMIT * np.arcsinh(logits / SOFT_LIMIT)))

    def product_at(self, score: float) -> float:
        """The product that gets `score`."""
        return float(SOFT_LIMIT * np.sinh(logit(score) / SOFT_LIMIT) - self.bias)

    def to_bytes(self) -> bytes:
        return save({name: np.array(value) for name, value in vars(self).items()})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Head":
        arrays = load(data)
        return cls(arrays["weights"], arrays["bias"].item(), arrays["threshold"].item())
