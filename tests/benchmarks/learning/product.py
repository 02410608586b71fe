"""Ours: the product's matrix, catalog, draft and default feed, asked as the Learn screen asks."""

from collections import deque

import numpy as np

from workers.learning import Draft, Examples

# The screen first asks for 8 clips, and for 4 more whenever only 2 are unanswered.
FIRST, MORE, WAITING = 8, 4, 2


def teach(matrix, catalog, alive, videos, task, labels, random):
    """Yield (examples, draft) at every count in `labels`. `task` is indexed by ordinal."""
    labelled, waiting = list(task.given), deque()
    texts = task.text[None]

    def learn(ordinals):
        ordinals = np.array(ordinals, np.int64)
        examples = Examples(
            ordinals, matrix.rows(ordinals), task.answers[ordinals], videos[ordinals], np.zeros(len(ordinals))
        )
        return examples, Draft(matrix, catalog, alive, examples, texts, texts[:0])

    for count in labels:
        while len(labelled) < count:
            if len(waiting) <= WAITING:
                _, draft = learn(labelled)
                limit, seed = MORE if waiting else FIRST, int(random.integers(2**31))
                waiting.extend(draft.feed("useful", limit=limit, exclude=np.array(waiting), seed=seed)[0])
            labelled.append(waiting.popleft())
        yield learn(labelled[:count])
