"""Training a new version once enough corrections are signed off, and swapping it in if it is no worse."""

import zlib
from typing import Any

from django.dispatch import receiver

from labeling.catalog.models import Project
from labeling.catalog.selectors import live_projects, lock_project
from labeling.concepts.models import Concept
from labeling.concepts.selectors import trusted_labels
from labeling.errors import Refusal
from labeling.events import labels_saved, project_changed, signed_off
from labeling.jobs import services as jobs
from labeling.jobs.models import Queue
from labeling.review.models import Revision
from models_registry.events import version_scored
from models_registry.monitoring import comparison
from models_registry.monitoring.models import Watch
from models_registry.versions import classifiers
from models_registry.versions import services as registry
from models_registry.versions.models import Deployment, Version, VersionStatus
from models_registry.versions.selectors import live_deployments

CONSIDER = jobs.JobKind("consider_retraining", Queue.IO, priority=3)
# One new label in this many is kept back from an automatic version, to judge it by.
KEEP_BACK_ONE_IN = 3
# Labels this close in one video are kept back or trained on together.
STRETCH_S = 60


def corrections(*, project: Project, deployment: Deployment) -> int:
    """Trusted labels that are new or changed since the latest version was made."""
    latest = deployment.versions.order_by("-number")[0]
    known = set(latest.revisions) | set(latest.set_aside)
    labels = trusted_labels(concept=deployment.classified, project=project).filter(held_out=False)
    return len(set(labels.values_list("revision", flat=True)) - known)


def consider(*, deployment_id: int, project_id: int) -> None:
    if not live_projects().filter(pk=project_id, retrain_after__gt=0).exists():
        return
    project, deployment = lock_project(project_id), registry.lock_deployment(deployment_id)
    busy = deployment.wanted_id or deployment.versions.filter(status=VersionStatus.TRAINING).exists()
    if deployment.live is None or deployment.classified.deleted_at or busy:
        return
    watch, _ = Watch.objects.get_or_create(deployment=deployment)
    watch.deployment = deployment
    candidate = watch.waiting
    if corrections(project=project, deployment=deployment) >= project.retrain_after or (
        candidate and _voided(project, candidate)
    ):
        _train(project, deployment, watch)
    elif candidate:
        _judge(project, deployment, watch, candidate)


def _voided(project: Project, candidate: Version) -> bool:
    """Whether a label that it learned from has since been edited, rejected or left unsigned."""
    trusted = trusted_labels(concept=candidate.deployment.classified, project=project)
    return not set(candidate.revisions) <= set(trusted.values_list("revision", flat=True))


def _train(project: Project, deployment: Deployment, watch: Watch) -> None:
    assert deployment.live
    seen = comparison.seen_subjects(deployment.live)
    labels = trusted_labels(concept=deployment.classified, project=project).filter(held_out=False)
    aside = [
        revision
        for revision, subject, video, start in labels.values_list(
            "revision", "revision__subject", "clip__video", "clip__start_s"
        )
        if subject not in seen
        and zlib.crc32(f"{video}:{start // STRETCH_S:.0f}".encode()) % KEEP_BACK_ONE_IN == 0
    ]
    try:
        inputs = classifiers.training_inputs(
            project=project, deployment=deployment, set_aside=aside, like=deployment.live
        )
    except Refusal as refusal:
        watch.candidate, watch.reason = None, str(refusal.detail)
    else:
        watch.candidate, watch.reason = (
            registry.add_version(deployment=deployment, created_by=None, **inputs),
            "",
        )
        classifiers.start_training([watch.candidate])
    watch.rival = deployment.live
    watch.save(update_fields=["candidate", "rival", "reason"])


def _judge(project: Project, deployment: Deployment, watch: Watch, candidate: Version) -> None:
    assert deployment.live
    if candidate.status != VersionStatus.READY:
        return
    found = comparison.judge(project=project, old=deployment.live, new=candidate)
    if found.verdict == "better_or_equal":
        registry.deploy(project=project, deployment=deployment, version=candidate)
        watch.candidate, watch.reason = None, ""
    else:
        if not watch.reason:
            registry.announce_version("version.waiting", deployment, candidate, reason=found.reason)
        watch.reason = found.reason
    watch.save(update_fields=["candidate", "reason"])


def _consider_soon(**which: Any) -> None:
    watched = live_deployments().filter(
        concept__isnull=False, live__isnull=False, project__retrain_after__gt=0, **which
    )
    for deployment, project in watched.values_list("pk", "project"):
        jobs.enqueue_once(CONSIDER, project_id=project, deployment=deployment)


@receiver(signed_off)
def _after_sign_off(revisions: list[Revision], **_: Any) -> None:
    _consider_soon(concept__in=Concept.objects.filter(labels__revision__in=revisions))


@receiver(labels_saved)
def _after_solo_labels(concept: Concept, **_: Any) -> None:
    _consider_soon(concept=concept, project__solo=True)


@receiver(project_changed)
def _after_new_settings(project: Project, **_: Any) -> None:
    _consider_soon(project=project)


@receiver(version_scored)
def _after_first_scores(version: Version, first: bool, **_: Any) -> None:
    if first:
        _consider_soon(pk=version.deployment_id)
