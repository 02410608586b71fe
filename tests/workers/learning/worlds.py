"""Generated catalogs whose truth is known."""

import numpy as np

from workers.learning import Catalog, Draft, Examples, Matrix, fit

TOPICS = 8


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def matrix_of(folder, vectors):
    matrix = Matrix(folder, vectors.shape[1])
    matrix.extend_to(len(vectors), lambda start, stop: vectors[start:stop].astype(np.float16))
    return matrix


class World:
    """Clip n lies near the direction of topic n % `topics`, in a video of its own."""

    def __init__(self, folder, clips=240, *, topics=TOPICS, dimension=768, noise=1.0, copies=1):
        random = np.random.default_rng(0)
        directions = random.normal(size=(topics, dimension))
        topic = np.arange(clips) % topics
        vectors = unit(directions[topic] + noise * random.normal(size=(clips, dimension)))
        self.directions, self.topic = unit(directions), np.tile(topic, copies)
        self.vectors = np.tile(vectors, (copies, 1))
        self.matrix, self.alive = matrix_of(folder, self.vectors), np.ones(len(self.vectors), bool)
        self.catalog = Catalog.build(self.matrix, self.alive)
        self.no_texts = self.directions[:0]

    def examples(self, yes=(), no=()):
        ordinals = np.array([*yes, *no], np.int64)
        answers = np.arange(len(ordinals)) < len(yes)
        return Examples(ordinals, self.matrix.rows(ordinals), answers, ordinals, np.zeros(len(ordinals)))

    def taught(self, topics, yeses, noes):
        """The first clips inside and outside these topics, rightly answered."""
        truth = np.isin(self.topic, topics)
        return self.examples(np.flatnonzero(truth)[:yeses], np.flatnonzero(~truth)[:noes])

    def useless_text(self, seed):
        return unit(np.random.default_rng(seed + 1).normal(size=(1, self.vectors.shape[1])))

    def fit(self, examples, positive=None, negative=None):
        texts = (self.no_texts if each is None else each for each in (positive, negative))
        return fit(self.catalog, examples, *texts)

    def scores(self, head):
        return head.scores(self.vectors @ head.weights)

    def draft(self, examples, alive=None):
        """With the first topic's direction as its phrase."""
        alive = self.alive if alive is None else alive
        return Draft(self.matrix, self.catalog, alive, examples, self.directions[:1], self.no_texts)
