"""Training a new version once enough corrections are signed off, and swapping it in if it is no worse."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, Protocol

from django.dispatch import receiver

from labeling.catalog.models import Project
from labeling.catalog.selectors import live_projects, lock_project
from labeling.errors import Refusal
from labeling.events import project_changed
from labeling.jobs import services as jobs
from labeling.jobs.models import Queue
from models_registry.monitoring.models import Watch
from models_registry.versions import services as registry
from models_registry.versions.models import Deployment, Version, VersionStatus
from models_registry.versions.selectors import live_deployments

CONSIDER = jobs.JobKind("consider_retraining", Queue.IO, priority=3)


class Learner(Protocol):
    """What differs between a concept's classifier and a project's detector."""

    project: Project
    deployment: Deployment

    def trusted(self) -> set[int]:
        """The revisions that a version may have learned from."""

    def lessons(self) -> set[int]:
        """One revision for each label or frame that a new version would learn from."""

    def start(self, live: Version) -> Version:
        """Begin to train a successor, or raise a Refusal."""

    def objection(self, live: Version, candidate: Version) -> str:
        """Why the candidate must not replace the live version. Empty if it may."""


def corrections(learner: Learner) -> int:
    """Trusted labels or frames that are new or changed since the latest version was made."""
    latest = learner.deployment.versions.order_by("-number").first()
    return len(learner.lessons() - {*latest.revisions, *latest.set_aside}) if latest else 0


def standing(learner: Learner) -> dict[str, Any]:
    """What is live, and how near the next automatic version is."""
    deployment = learner.deployment
    watch = Watch.objects.filter(deployment=deployment).first() or Watch(deployment=deployment)
    previous = deployment.versions.filter(pk__in=deployment.history[-1:]).values_list("number", flat=True)
    return {
        "previous": previous.first(),
        "corrections": corrections(learner),
        "retrain_after": learner.project.retrain_after,
        "candidate": watch.waiting,
        "waiting_reason": watch.waiting_reason,
    }


def consider(
    *, deployment_id: int, project_id: int, learner_of: Callable[[Project, Deployment], Learner]
) -> None:
    if not live_projects().filter(pk=project_id, retrain_after__gt=0).exists():
        return
    project, deployment = lock_project(project_id), registry.lock_deployment(deployment_id)
    busy = deployment.wanted_id or deployment.versions.filter(status=VersionStatus.TRAINING).exists()
    if deployment.live is None or busy or (deployment.concept and deployment.concept.deleted_at):
        return
    learner = learner_of(project, deployment)
    watch, _ = Watch.objects.get_or_create(deployment=deployment)
    watch.deployment = deployment
    candidate = watch.waiting
    # A label that it learned from has since been edited, rejected or left unsigned.
    voided = candidate and not set(candidate.revisions) <= learner.trusted()
    # Judged first: if corrections come faster than versions train, one must still go live.
    if candidate and not voided:
        _judge(learner, watch, candidate)
    if voided or (not deployment.wanted_id and corrections(learner) >= project.retrain_after):
        _train(learner, watch)


def _train(learner: Learner, watch: Watch) -> None:
    live = learner.deployment.live
    assert live
    try:
        watch.candidate, watch.reason = learner.start(live), ""
    except Refusal as refusal:
        watch.candidate, watch.reason = None, str(refusal.detail)
    watch.rival = live
    watch.save(update_fields=["candidate", "rival", "reason"])


def _judge(learner: Learner, watch: Watch, candidate: Version) -> None:
    deployment = learner.deployment
    assert deployment.live
    if candidate.status != VersionStatus.READY:
        return
    reason = learner.objection(deployment.live, candidate)
    if not reason:
        registry.deploy(project=learner.project, deployment=deployment, version=candidate)
        watch.candidate = None
    elif not watch.reason:
        registry.announce_version("version.waiting", deployment, candidate, reason=reason)
    watch.reason = reason
    watch.save(update_fields=["candidate", "reason"])


def consider_soon(delay: timedelta = timedelta(0), **which: Any) -> None:
    watched = live_deployments().filter(live__isnull=False, project__retrain_after__gt=0, **which)
    for deployment, project in watched.values_list("pk", "project"):
        jobs.enqueue_once(CONSIDER, project_id=project, delay=delay, deployment=deployment)


@receiver(project_changed)
def _after_new_settings(project: Project, **_: Any) -> None:
    consider_soon(project=project)
