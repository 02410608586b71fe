"""Adding versions and moving the pointer. Callers lock the project first, then the deployment."""

from typing import Any

from django.db.models import Max

from labeling.catalog.models import Project
from labeling.errors import Conflict
from labeling.events import announce
from labeling.organizations import audit
from models_registry.events import scores_needed
from models_registry.versions.models import Deployment, Version, VersionStatus


def lock_deployment(deployment_id: int) -> Deployment:
    return (
        Deployment.objects.select_for_update(no_key=True, of=["self"])
        .select_related("concept")
        .get(pk=deployment_id)
    )


def add_version(*, deployment: Deployment, **fields: Any) -> Version:
    number = (deployment.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    version = Version.objects.create(
        project_id=deployment.project_id, deployment=deployment, number=number, **fields
    )
    audit.record(
        "version.made", f"Started version {number} of “{deployment.name}”", project_id=version.project_id
    )
    return version


def deploy(*, project: Project, deployment: Deployment, version: Version) -> None:
    """Make a version live as soon as it has scored every clip that the project has now."""
    if version.status == VersionStatus.FAILED:
        raise Conflict("version_failed", f"Version {version.number} failed: {version.error}")
    deployment.wanted = None if deployment.live_id == version.pk else version
    deployment.wanted_through = project.next_ordinal
    deployment.save(update_fields=["wanted", "wanted_through"])
    if deployment.wanted:
        audit.record(
            "version.deploy",
            f"Asked for version {version.number} of “{deployment.name}”",
            project_id=project.pk,
        )
        if not go_live_if_scored(deployment=deployment, version=version):
            scores_needed.send(Version, version=version, project=project)


def roll_back(*, project: Project, deployment: Deployment, expected: int | None) -> Version:
    """Return to the version that was live before. `expected` names the live one, which makes a repeat harmless."""
    if expected is not None and (deployment.live is None or deployment.live.number != expected):
        raise Conflict("stale", f"Version {expected} is not the live one any more.")
    if not deployment.history:
        raise Conflict("no_earlier_version", f"No other version of “{deployment.name}” has been live before.")
    version = Version.objects.get(pk=deployment.history[-1])
    deploy(project=project, deployment=deployment, version=version)
    return version


def go_live_if_scored(*, deployment: Deployment, version: Version) -> bool:
    ready = version.status == VersionStatus.READY and version.scored >= deployment.wanted_through
    if deployment.wanted_id != version.pk or not ready:
        return False
    if deployment.history[-1:] == [version.pk]:
        deployment.history.pop()
    elif deployment.live_id:
        deployment.history.append(deployment.live_id)
    deployment.live, deployment.wanted = version, None
    deployment.save(update_fields=["live", "wanted", "history"])
    audit.record(
        "version.live",
        f"Version {version.number} of “{deployment.name}” went live",
        project_id=version.project_id,
    )
    announce_version("version.deployed", deployment, version, threshold=version.threshold)
    return True


def announce_version(type: str, deployment: Deployment, version: Version, **data: Any) -> None:
    announce(
        type,
        version.project_id,
        concept_id=deployment.concept_id,
        concept=deployment.name,
        version=version.number,
        **data,
    )


def fail(*, version_ids: list[int], error: str) -> None:
    unfinished = Version.objects.filter(pk__in=version_ids, status=VersionStatus.TRAINING)
    Deployment.objects.filter(wanted__in=unfinished).update(wanted=None)
    unfinished.update(status=VersionStatus.FAILED, error=error)
