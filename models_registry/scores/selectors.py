from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rest_framework.exceptions import NotFound

from labeling import interactive
from labeling.catalog.models import Clip, Project
from labeling.concepts.models import Concept
from labeling.concepts.selectors import live_concepts
from models_registry.scores import blocks, ranking
from models_registry.scores.ranking import Cursor
from models_registry.versions.models import Version, VersionStatus
from models_registry.versions.selectors import live_versions, version_to_read, versions


def decisions(version: Version, scores: Any) -> Any:
    # In float32, as the scores are: otherwise an array and one of its values could be decided differently.
    return scores >= np.float32(version.threshold)


def place(clip: Clip) -> dict[str, Any]:
    return {
        "clip_id": clip.pk,
        "video_id": clip.video_id,
        "video": clip.video.name,
        "start_s": clip.start_s,
        "end_s": clip.end_s,
    }


def verdict(version: Version, score: Any) -> dict[str, Any]:
    return {
        "score": float(score),
        "decision": bool(decisions(version, np.float32(score))),
        "version": version.number,
    }


def naming(version: Version) -> dict[str, Any]:
    return {"concept_id": version.deployment.concept_id, "concept": version.deployment.name}


def pinned_version(*, concept: Concept, cursor: Cursor | None, number: int | None) -> Version:
    return version_to_read(
        concept=concept, number=cursor.versions.get(str(concept.pk), 0) if cursor else number
    )


def matching(
    *,
    project: Project,
    version: Version,
    count: int,
    min_score: float | None = None,
    max_score: float | None = None,
    decision: bool | None = None,
    video: int | None = None,
) -> NDArray[np.bool_]:
    """Which of the first `count` ordinals pass the filters."""
    scores, chosen = blocks.read(version)[:count], project.alive(count)
    if min_score is not None:
        chosen &= scores >= np.float32(min_score)
    if max_score is not None:
        chosen &= scores <= np.float32(max_score)
    if decision is not None:
        chosen &= decisions(version, scores) == decision
    if video is not None:
        in_video = np.zeros(count, bool)
        in_video[
            list(
                Clip.objects.filter(project=project, video=video, ordinal__lt=count).values_list(
                    "ordinal", flat=True
                )
            )
        ] = True
        chosen &= in_video
    return chosen


def concept_page(
    *, project: Project, version: Version, order: str, cursor: Cursor | None, limit: int, **filters: Any
) -> tuple[list[tuple[Clip, float]], Cursor | None]:
    scores = blocks.read(version)[: cursor.count if cursor else None]
    clips, following = ranking.page(
        project_id=project.pk,
        versions={str(version.deployment.concept_id): version.number},
        scores=scores,
        chosen=matching(project=project, version=version, count=len(scores), **filters),
        order=order,
        after=cursor,
        limit=limit,
    )
    return [(clip, scores[clip.ordinal]) for clip in clips], following


def scores_of(
    *, project: Project, clips: list[Clip], concept_ids: list[int] | None = None
) -> list[dict[str, Any]]:
    """A row for each of the clips and each live version that has scored it."""
    live = live_versions(project_id=project.pk)
    chosen = list(live.filter(deployment__concept__in=concept_ids) if concept_ids else live)
    picked = blocks.pick(chosen, [clip.ordinal for clip in clips])
    return [
        place(clip) | naming(version) | verdict(version, scores[clip.ordinal])
        for version, scores in zip(chosen, picked, strict=True)
        for clip in clips
        if clip.ordinal in scores
    ]


def combined_page(
    *,
    project: Project,
    all: list[int],
    any: list[int],
    none: list[int],
    text: str,
    cursor: Cursor | None,
    limit: int,
) -> tuple[list[tuple[Clip, dict[str, Any]]], Cursor | None]:
    """Clips by several concepts' decisions, ranked by the text or else by the chance that the whole holds."""
    used = _versions_of(project, {*all, *any, *none}, cursor)
    count = cursor.count if cursor else min(version.scored for version in used.values())
    scores = {concept: blocks.read(version)[:count] for concept, version in used.items()}
    yes = {concept: decisions(version, scores[concept]) for concept, version in used.items()}
    chosen = project.alive(count)
    for concept in all:
        chosen &= yes[concept]
    for concept in none:
        chosen &= ~yes[concept]
    if any:
        chosen &= np.logical_or.reduce([yes[concept] for concept in any])
    if text:
        merit = _similarities(project.organization_id, project.current_space.pk, count, text)
    else:
        merit, at = np.zeros(count, np.float32), np.flatnonzero(chosen)
        factors = [scores[concept][at] for concept in all] + [1 - scores[concept][at] for concept in none]
        if any:
            factors.append(1 - np.prod([1 - scores[concept][at] for concept in any], axis=0))
        merit[at] = np.prod(factors, axis=0)
    pins = {str(concept): version.number for concept, version in used.items()}
    clips, following = ranking.page(
        project_id=project.pk,
        versions=pins,
        scores=merit,
        chosen=chosen,
        order="-score",
        after=cursor,
        limit=limit,
    )
    rows = [
        (
            clip,
            {
                "score": float(merit[clip.ordinal]),
                "concepts": [
                    naming(v) | verdict(v, scores[concept][clip.ordinal]) for concept, v in used.items()
                ],
            },
        )
        for clip in clips
    ]
    return rows, following


def _versions_of(project: Project, concept_ids: set[int], cursor: Cursor | None) -> dict[int, Version]:
    found = (
        versions().filter(project=project, status=VersionStatus.READY)
        if cursor
        else live_versions(project_id=project.pk)
    )
    found = found.filter(deployment__concept__in=concept_ids)
    if cursor:
        found = found.filter(number__in=cursor.versions.values()).order_by("deployment__concept")
    used = {
        version.deployment.classified.pk: version
        for version in found
        if not cursor or cursor.versions.get(str(version.deployment.concept_id)) == version.number
    }
    for missing in concept_ids - used.keys():
        concept = live_concepts().filter(project=project, pk=missing).first()
        if concept is None:
            raise NotFound(f"This project has no concept {missing}.")
        used[missing] = pinned_version(concept=concept, cursor=cursor, number=None)
    return used


@lru_cache(maxsize=16)
def _similarities(organization_id: int, space_id: int, count: int, text: str) -> NDArray[np.float32]:
    return np.frombuffer(
        interactive.call("similarities", space_id=space_id, count=count, text=text), np.float32
    )
