"""A concept's draft, fitted when it is first needed after a change and kept until the next."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from labeling.catalog.models import Space
from labeling.concepts.models import Answer, Concept, Label
from workers import learning
from workers.tasks import memory
from workers.tasks.runner import call

T = TypeVar("T")


def examples_from(space: Space, rows: list[tuple[int, bool, int, float]]) -> learning.Examples:
    """From rows of ordinal, answer, video id and start, all of embedded clips."""
    table = np.array(sorted(rows), np.float64).reshape(-1, 4)
    ordinals = table[:, 0].astype(np.int64)
    vectors = memory.matrix_of(space).rows(ordinals)
    return learning.Examples(ordinals, vectors, table[:, 1] > 0, table[:, 2].astype(np.int64), table[:, 3])


def _once(method: Callable[["Workspace"], T]) -> Callable[["Workspace"], T]:
    """A second thread waits for the first one's result. `cached_property` would repeat it, or block all concepts."""
    return wraps(method)(lambda self: self.results.get(method.__name__, None, lambda: method(self)))


class Workspace:
    def __init__(self, concept: Concept, space: Space) -> None:
        self.serial, self.results = concept.serial, memory.Latest[Any](3)
        self.texts = [
            memory.text_vectors(space, each) for each in (concept.positive_phrases, concept.negative_phrases)
        ]
        self.alive = space.project.alive(space.embedded)
        self.matrix, self.catalog = memory.matrix_of(space), memory.catalog_of(space)
        labels = Label.objects.filter(concept=concept, answer__isnull=False)
        rows = labels.values_list("clip__ordinal", "answer", "clip__video_id", "clip__start_s")
        usable = [row for row in rows if row[0] < space.embedded and self.alive[row[0]]]
        self.skipped = [row[0] for row in usable if row[1] == Answer.SKIP]
        decided = [
            (ordinal, answer == Answer.YES, *rest)
            for ordinal, answer, *rest in usable
            if answer != Answer.SKIP
        ]
        self.examples = examples_from(space, decided)  # type: ignore[arg-type]

    @_once
    def draft(self) -> learning.Draft:
        return learning.Draft(self.matrix, self.catalog, self.alive, self.examples, *self.texts)

    @_once
    def assessment(self) -> dict[str, Any]:
        quality = learning.quality(self.catalog, self.examples, *self.texts)
        return {
            "quality": quality and asdict(quality),
            "diversity": asdict(learning.diversity(self.catalog, self.examples)),
        }

    @_once
    def doubts(self) -> list[tuple[int, float]]:
        doubts = learning.doubts(self.catalog, self.examples, *self.texts)
        return list(zip(self.examples.ordinals.tolist(), doubts.tolist(), strict=True))


_workspaces = memory.Latest[Workspace](24)


def _workspace(concept_id: int) -> Workspace:
    concept = Concept.objects.select_related("project__space").get(pk=concept_id)
    space = concept.project.current_space
    space.project = concept.project
    stamp = (concept.serial, space.pk, space.embedded, bytes(concept.project.removed))
    return _workspaces.get(concept_id, stamp, lambda: Workspace(concept, space))


@call
def feed(concept_id: int, name: str, limit: int, exclude: list[int], seed: int) -> dict[str, Any]:
    workspace = _workspace(concept_id)
    closed = np.array(exclude + workspace.skipped, np.int64)
    ordinals, scores = workspace.draft().feed(name, limit=limit, exclude=closed, seed=seed)
    draft = {
        "labels": len(workspace.examples),
        "serial": workspace.serial,
        "threshold": workspace.draft().head.threshold,
    }
    return {"ordinals": ordinals.tolist(), "scores": scores.tolist(), "draft": draft}


@call
def assess(concept_id: int) -> dict[str, Any]:
    return _workspace(concept_id).assessment()


@call
def doubts(concept_id: int) -> list[tuple[int, float]]:
    """Each labelled ordinal with the chance that its label is wrong."""
    return _workspace(concept_id).doubts()
