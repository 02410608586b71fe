"""Keeping deployed versions' scores level with the catalog."""

from typing import Any

import numpy as np
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from numpy.typing import NDArray

from labeling.catalog import spaces
from labeling.catalog.models import Project, Space
from labeling.events import clips_added, clips_embedded, job_stopped
from labeling.jobs import services as jobs
from labeling.jobs.models import Job, Queue
from models_registry.events import scores_needed, version_scored
from models_registry.scores import blocks
from models_registry.versions import services as registry
from models_registry.versions.models import Deployment, Version, VersionStatus
from models_registry.versions.selectors import LISTS, serving

SCORE = jobs.JobKind("score_clips", Queue.BULK, priority=1)


def _deployed(project_id: int) -> QuerySet[Version]:
    return serving(Deployment.objects.filter(project=project_id, concept__isnull=False))


def versions_to_score(space: Space) -> QuerySet[Version]:
    """Those that are deployed and lag, and those that are trained and wait for their first scores."""
    lagging = Q(pk__in=_deployed(space.project_id).values("pk"), scored__lt=space.embedded)
    trained = Version.objects.filter(space=space, threshold__isnull=False).exclude(
        status=VersionStatus.FAILED
    )
    return (
        trained.filter(lagging | Q(status=VersionStatus.TRAINING)).defer(*LISTS).order_by("deployment", "pk")
    )


def request_scores(*, project_id: int, space_id: int) -> None:
    jobs.enqueue_once(SCORE, project_id=project_id, space=space_id)


def save_scores(*, version: Version, start: int, scores: NDArray[np.float32]) -> None:
    """Store the scores of the ordinals from `start`, except any that another worker has stored meanwhile."""
    deployment = registry.lock_deployment(version.deployment_id)
    version.refresh_from_db(fields=["scored", "status"])
    new = scores[version.scored - start :]
    if len(new):
        blocks.append(version, new)
    version.scored += len(new)
    if first := version.status == VersionStatus.TRAINING:
        version.status = VersionStatus.READY
    version.save(update_fields=["scored", "status"])
    if deployment.live_id == version.pk and len(new):
        registry.announce_version("scores.added", deployment, version, clips=len(new))
    registry.go_live_if_ready(deployment=deployment, version=version)
    version_scored.send(Version, version=version, first=first)


@receiver(clips_embedded)
def _score_new_clips(space: Space, **_: Any) -> None:
    if (
        versions_to_score(space).exists()
        or Version.objects.filter(space=space, status=VersionStatus.TRAINING).exists()
    ):
        request_scores(project_id=space.project_id, space_id=space.pk)


@receiver(clips_added)
def _embed_for_older_versions(project: Project, **_: Any) -> None:
    """A version made with an earlier encoder needs that encoder's vectors for as long as it is deployed."""
    older = Space.objects.filter(pk__in=_deployed(project.pk).values("space")).exclude(
        pk=project.current_space.pk
    )
    for space in older:
        spaces.catch_up(project=project, space=space)


@receiver(scores_needed)
def _catch_up(version: Version, project: Project, **_: Any) -> None:
    spaces.catch_up(project=project, space=version.scored_space)
    if version.threshold is not None:
        request_scores(project_id=project.pk, space_id=version.scored_space.pk)


@receiver(job_stopped)
def _show_failure(job: Job, **_: Any) -> None:
    if job.kind == SCORE.name:
        waiting = versions_to_score(Space.objects.get(pk=job.arguments["space"]))
        registry.fail(version_ids=[version.pk for version in waiting], error=job.error)
