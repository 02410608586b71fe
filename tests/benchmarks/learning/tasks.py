"""The concepts that the simulated annotator is asked to teach."""

from dataclasses import dataclass, replace

import numpy as np

MERGES = 4  # merged concepts for each seed


@dataclass(frozen=True)
class Task:
    truth: np.ndarray  # (clips,) 1, 0, or -1 where the clip is left out
    answers: np.ndarray  # (clips,) what the annotator says
    text: np.ndarray
    given: tuple[int, ...] = ()  # clips answered before any is suggested; they count as labels


@dataclass(frozen=True)
class Footage:
    vectors: np.ndarray
    videos: np.ndarray
    in_pool: np.ndarray
    truth: np.ndarray
    texts: np.ndarray

    @classmethod
    def read(cls, path, seed):
        """A learning file, with its clips in an order that depends on the seed, those of the pool first."""
        with np.load(path) as file:
            order = np.random.default_rng(seed).permutation(len(file["video"]))
            order = order[np.argsort(~file["in_pool"].astype(bool)[order], kind="stable")]
            vectors = unit(file["frames"].astype(np.float32).mean(1))
            columns = (vectors, file["video"], file["in_pool"].astype(bool), file["truth"])
            return cls(*(column[order] for column in columns), unit(file["text"].astype(np.float32)))


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def rare(footage, random):
    """The file's own tasks."""
    return [Task(truth, truth == 1, text) for truth, text in zip(footage.truth.T, footage.texts, strict=True)]


def merged(footage, random):
    """Random tasks joined until they cover half of the clips or run out; the text is the mean of theirs."""
    tasks = []
    for _ in range(MERGES):
        order = random.permutation(len(footage.texts))
        for count in range(1, len(order) + 1):
            columns = footage.truth[:, order[:count]]
            truth = np.where((columns == 1).any(1), 1, columns.min(1))
            if np.mean(truth[truth >= 0]) >= 0.5:
                break
        tasks.append(Task(truth, truth == 1, unit(footage.texts[order[:count]].mean(0))))
    return tasks


def no_text(footage, random):
    """A random vector for text, and one positive to start from."""
    return [
        replace(
            task,
            text=unit(random.standard_normal(len(task.text), np.float32)),
            given=(random.choice(np.flatnonzero(task.answers & footage.in_pool)),),
        )
        for task in rare(footage, random)
        if task.answers[footage.in_pool].any()
    ]


def wrong_answers(footage, random):
    """Each answer is the wrong one with probability 0.05."""
    return [
        replace(task, answers=task.answers ^ (random.random(len(task.truth)) < 0.05))
        for task in rare(footage, random)
    ]
