"""A concept's draft and the feeds that it picks from the catalog."""

import numpy as np
from scipy.special import expit

from workers.learning.catalog import Catalog
from workers.learning.coverage import apparent_prevalence
from workers.learning.examples import Examples
from workers.learning.matrix import Matrix
from workers.learning.ranking import highest
from workers.learning.threads import one_blas_thread
from workers.learning.training import fit

FEEDS = ("useful", "top_positive", "top_negative", "borderline", "random")

SPARE = 192  # candidates beyond a feed's limit that are scored accurately and compared
NEAR_COPY = 0.95  # cosine of whitened clips
REMEMBERED = 256  # labelled clips, and as many excluded ones, that a feed steers away from

# The useful feed weighs, in log odds, a clip's distance from its aim against these.
AIM = 0.6  # score
LIKENESS_COST = 3.0  # of being like one clip that was asked already
DEAD_END_COST = 3.0  # of being like each no, divided among the yeses found
TYPICAL_GAIN = 1.0  # of being like other unsure clips, which its answer settles too
DEEP, DEPTH = 64, 4096  # further candidates, from this far down: the best may all be one scene

# It also asks about clips from anywhere, which alone can show that a concept is common, and more as it does.
WANDERERS = 32
WANDER_LEAST, WANDER_MOST = 0.12, 0.6  # of the feed
WANDER_GROWTH = 3.0
WANDER_FROM = 0.03  # estimated prevalence
WANDER_YESES = 5
EARLY_LABELS = 40  # until then the head takes any concept for rare, so yeses in many clusters count too
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread any share evenly over a sequence


class Draft:
    """A head fitted to every label so far. It fits and scans the catalog once, for any number of feeds."""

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
        self._matrix, self._catalog, self._examples = matrix, catalog, examples
        self._products = matrix.scan(self.head.weights, len(alive))
        self._closed = np.concatenate([np.flatnonzero(~alive), examples.ordinals])

    def feed(self, name: str, *, limit: int, exclude: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """Ordinals and scores of up to `limit` living, unlabelled clips outside `exclude`."""
        if name not in FEEDS:
            raise ValueError(f"There is no feed named {name!r}.")
        exclude = np.asarray(exclude, np.int64)
        exclude = exclude[exclude < len(self._products)]
        closed = np.concatenate([self._closed[self._closed < len(self._products)], exclude])
        random = np.random.default_rng(seed)
        with one_blas_thread():
            if name == "random":
                ordinals = self._draw(closed, limit, random)
            elif name == "useful":
                ordinals = self._useful(closed, limit, exclude, random)
            else:
                ordinals = self._ranked(name, closed, limit)
            return ordinals, self.head.scores(self._matrix.rows(ordinals) @ self.head.weights)

    def _merit(self, name: str, products: np.ndarray) -> np.ndarray:
        if name in ("top_positive", "top_negative"):
            return products.copy() if name == "top_positive" else -products
        distances = products - self.head.product_at(AIM if name == "useful" else self.head.threshold)
        return np.negative(np.abs(distances, out=distances), out=distances)

    def _best(self, name: str, closed: np.ndarray, count: int) -> np.ndarray:
        merit = self._merit(name, self._products)
        merit[closed] = -np.inf
        return highest(merit, count)

    def _draw(self, closed: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
        """A uniform sample, near copies and all, so that its answers are a fair audit."""
        drawn = random.choice(
            len(self._products), min(len(self._products), count + len(closed)), replace=False
        )
        return drawn[~np.isin(drawn, closed)][:count]

    def _directions(self, vectors: np.ndarray) -> np.ndarray:
        whitened = self._catalog.whiten(vectors)
        whitened /= np.sqrt(np.einsum("ij,ij->i", whitened, whitened) + 1e-12)[:, None]
        return whitened

    def _labelled(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Directions and answers of the labels that a feed's candidates could be like: those that score alike."""
        merit = self._merit(name, self._examples.vectors @ self.head.weights)
        near = self._examples[np.sort(highest(merit, REMEMBERED))]
        return self._directions(near.vectors), near.answers

    def _ranked(self, name: str, closed: np.ndarray, limit: int) -> np.ndarray:
        """By merit, with near copies of a labelled or an earlier clip after others of their decision."""
        candidates = self._best(name, closed, limit + SPARE)
        vectors = self._matrix.rows(candidates)
        products = vectors @ self.head.weights
        order = highest(self._merit(name, products), len(candidates))
        directions = self._directions(vectors[order])
        copies = (directions @ self._labelled(name)[0].T > NEAR_COPY).any(1)
        for position in range(len(order)):
            if not copies[position]:
                copies[position + 1 :] |= directions[position + 1 :] @ directions[position] > NEAR_COPY
            if np.count_nonzero(~copies[: position + 1]) == limit:
                break
        accepted = self.head.scores(products[order]) >= self.head.threshold
        misplaced = {"top_positive": ~accepted, "top_negative": accepted}.get(name, np.zeros_like(accepted))
        return candidates[order][np.lexsort((copies, misplaced))[:limit]]

    def _useful(
        self, closed: np.ndarray, limit: int, exclude: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        """Unsure clips (at first, the likeliest yeses), each unlike those asked or chosen before it."""
        best = self._best("useful", closed, limit + DEPTH)
        rest = best[limit + SPARE :]
        best = np.concatenate([best[: limit + SPARE], rest[:: len(rest) // DEEP + 1]])
        drawn = self._draw(closed, limit + WANDERERS, random)
        candidates = np.concatenate([best, drawn[~np.isin(drawn, best)]])
        vectors = self._matrix.rows(candidates)
        directions, products = self._directions(vectors), vectors @ self.head.weights

        mutual = _likeness(directions, directions)
        np.fill_diagonal(mutual, 0)
        chances = expit(products + self.head.bias)
        merit = self._merit("useful", products) + TYPICAL_GAIN * np.log(
            mutual @ (chances * (1 - chances)) + 1e-3
        )
        known, answers = self._labelled("useful")
        labelled = _likeness(directions, known)
        excluded = _likeness(directions, self._directions(self._matrix.rows(exclude[-REMEMBERED:])))
        closest = np.maximum(labelled.max(1, initial=0), excluded.max(1, initial=0))
        dead_ends = labelled @ ~answers + excluded.sum(1)
        dead_end_cost = DEAD_END_COST / (1 + self._examples.answers.sum())

        wander, asked = self._wander_share(), len(self._examples) + len(exclude)
        aimless = np.where(np.isin(candidates, drawn), 0.0, -2.0)
        picks = []
        for turn in range(asked + 1, asked + 1 + min(limit, len(candidates))):
            if turn * GOLDEN % 1 < wander:
                worth = aimless - closest
            else:
                worth = merit - LIKENESS_COST * closest - dead_end_cost * dead_ends
            pick = np.argmax(worth - 1e6 * (closest > NEAR_COPY**2))
            picks.append(pick)
            merit[pick] = aimless[pick] = -np.inf
            closest = np.maximum(closest, mutual[pick])
            dead_ends += mutual[pick]
        return candidates[picks]

    def _wander_share(self) -> float:
        if self._examples.answers.sum() < WANDER_YESES:
            return 0.0
        scores = self.head.scores(self._catalog.sample @ self.head.weights)
        prevalence = scores.sum() / max(1, len(scores))
        if len(self._examples) < EARLY_LABELS:
            prevalence = max(prevalence, apparent_prevalence(self._catalog, self._examples))
        return min(WANDER_MOST, WANDER_LEAST + WANDER_GROWTH * max(0, prevalence - WANDER_FROM))


def _likeness(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Squared cosines (n, m) of unit vectors, and 0 for those that point apart."""
    return np.square(np.maximum(these @ those.T, 0))
