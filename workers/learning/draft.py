import numpy as np

from workers.learning.catalog import Catalog
from workers.learning.examples import Examples
from workers.learning.matrix import Matrix
from workers.learning.ranking import highest
from workers.learning.training import fit

FEEDS = ("useful", "top_positive", "top_negative", "borderline", "random")


class Draft:
    """A head fitted to every label so far, and the feeds that it picks from the catalog."""

    def __init__(
        self,
        matrix: Matrix,
        catalog: Catalog,
        alive: np.ndarray,
        examples: Examples,
        positive_texts: np.ndarray,
        negative_texts: np.ndarray,
    ) -> None:
        self.head = fit(catalog, examples, positive_texts, negative_texts)
        self._matrix = matrix
        self._logits = matrix.scan(self.head.weights, len(alive)) + np.float32(self.head.bias)
        self._closed = ~alive
        self._closed[examples.ordinals[examples.ordinals < len(alive)]] = True

    def feed(self, name: str, *, limit: int, exclude: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
        if name == "random":
            merit = np.random.default_rng(seed).random(len(self._logits), np.float32)
        elif name == "top_positive":
            merit = self._logits.copy()
        elif name == "top_negative":
            merit = -self._logits
        else:
            merit = -np.abs(self._logits)
        exclude = np.asarray(exclude, np.int64)
        merit[self._closed] = merit[exclude[exclude < len(merit)]] = -np.inf
        ordinals = highest(merit, limit)
        return ordinals, self.head.scores(self._matrix.rows(ordinals) @ self.head.weights)
