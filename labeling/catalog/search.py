"""Nearest clips to a text, a clip or a picture. pgvector gives every rank and score."""

import numpy as np
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from labeling import interactive
from labeling.catalog import vectors
from labeling.catalog.models import Clip, Embedding, Project
from labeling.catalog.selectors import clips_at, live_clips
from labeling.errors import Conflict, Refusal

# Above this, a worker's int8 scan picks the candidates that pgvector ranks.
EXACT_UP_TO = 5_000


def search(
    *,
    project: Project,
    limit: int,
    offset: int,
    text: str | None = None,
    clip: int | None = None,
    picture: bytes | None = None,
) -> list[tuple[Clip, float]]:
    space = project.current_space
    query: dict[str, object] = {"text": text, "picture": picture}
    if clip is not None:
        query = {"vector": _vector_of(project, clip)}
    if not space.embedded:
        return []
    exact = space.embedded <= EXACT_UP_TO
    reply = interactive.call("search", space_id=space.pk, candidates=0 if exact else offset + limit, **query)
    rows = Embedding.objects.filter(space=space)
    if exact:
        removed = np.flatnonzero(~project.alive(project.next_ordinal)).tolist()
        rows = rows.exclude(ordinal__in=removed)
    else:
        rows = rows.filter(ordinal__in=reply["candidates"])
    distance = MaxInnerProduct("vector", HalfVector(np.frombuffer(reply["vector"], np.float32)))
    ranked = (
        rows.annotate(distance=distance).order_by("distance", "ordinal").values_list("ordinal", "distance")
    )
    hits = dict(ranked[offset : offset + limit])
    clips = clips_at(project_id=project.pk, ordinals=hits)
    return [(clips[ordinal], -hits[ordinal]) for ordinal in hits if ordinal in clips]


def _vector_of(project: Project, clip_id: int) -> bytes:
    clip = live_clips().filter(project=project, pk=clip_id).first()
    if clip is None:
        raise Refusal("unknown_clip", "This project has no such clip.")
    vector = vectors.read(project.current_space, clip.ordinal, clip.ordinal + 1)[0]
    if not vector.any():
        raise Conflict("not_embedded", "This clip is still being embedded.")
    return vector.astype(np.float32).tobytes()
