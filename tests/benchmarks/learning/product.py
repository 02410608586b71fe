"""Ours: the product's matrix, catalog, draft and default feed, asked as the Learn screen asks."""

from collections import deque

import numpy as np

from workers.learning import Catalog, Draft, Examples, Head, Matrix, fit

# The screen first asks for 8 clips, and for 4 more whenever only 2 are unanswered.
FIRST, MORE, WAITING = 8, 4, 2


class Project:
    """The clips that may be labelled. They are a task's first clips, in the same order."""

    def __init__(self, folder, vectors, videos):
        self.matrix, self.videos = Matrix(folder, vectors.shape[1]), videos
        self.matrix.extend_to(len(vectors), lambda start, stop: vectors[start:stop].astype(np.float16))
        self.catalog = Catalog.build(self.matrix, np.ones(len(vectors), bool))

    def teach(self, task, counts, random):
        """Yield (labelled ordinals, the draft's head) at each of these counts of labels."""
        labelled, waiting = list(task.given), deque()
        for count in counts:
            while len(labelled) < count:
                if len(waiting) <= WAITING:
                    limit, seed = MORE if waiting else FIRST, int(random.integers(2**31))
                    draft = self._draft(task, labelled)
                    waiting.extend(draft.feed("useful", limit=limit, exclude=np.array(waiting), seed=seed)[0])
                labelled.append(waiting.popleft())
            yield labelled[:count], self._draft(task, labelled[:count]).head

    def version(self, task, labelled):
        """The head of a version: fitted with no draft, from the statistics that it records, and stored."""
        catalog = Catalog.from_bytes(self.catalog.to_bytes())
        return Head.from_bytes(fit(catalog, *self._inputs(task, labelled)).to_bytes())

    def _draft(self, task, labelled):
        alive = task.truth[: len(self.videos)] >= 0
        return Draft(self.matrix, self.catalog, alive, *self._inputs(task, labelled))

    def _inputs(self, task, labelled):
        ordinals, texts = np.sort(np.array(labelled, np.int64)), task.text[None]
        vectors, seconds = self.matrix.rows(ordinals), np.zeros(len(ordinals))
        return (
            Examples(ordinals, vectors, task.answers[ordinals], self.videos[ordinals], seconds),
            texts,
            texts[:0],
        )
