"""Adding versions and moving the pointer. Callers lock the project first, then the deployment."""

from typing import Any, NoReturn

from django.db.models import Max

from labeling.catalog.models import Project
from labeling.concepts.models import Concept
from labeling.errors import Conflict
from labeling.events import announce
from labeling.organizations import audit
from labeling.organizations.models import User
from models_registry.events import scores_needed, version_live
from models_registry.versions.models import Deployment, Version, VersionStatus


def lock_deployment(deployment_id: int) -> Deployment:
    return (
        Deployment.objects.select_for_update(no_key=True, of=["self"])
        .select_related("concept")
        .get(pk=deployment_id)
    )


def deployment_of(*, project_id: int, concept: Concept | None) -> Deployment:
    """The concept's or, without one, the detector's. Locked."""
    return lock_deployment(Deployment.objects.get_or_create(project_id=project_id, concept=concept)[0].pk)


def add_version(*, deployment: Deployment, **fields: Any) -> Version:
    number = (deployment.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    version = Version.objects.create(
        project_id=deployment.project_id, deployment=deployment, number=number, **fields
    )
    audit.record(
        "version.made", f"Started version {number} of {deployment.title}", project_id=version.project_id
    )
    return version


def refuse_unsigned(*, subject: str, what: str, unsigned: int, signed: int, **more: Any) -> NoReturn:
    detail = f"{subject} has {unsigned} {what} that no second person has signed off."
    raise Conflict("unsigned_labels", detail, unsigned=unsigned, signed=signed, **more)


def version_from(*, deployment: Deployment, inputs: dict[str, Any], user: User) -> tuple[Version, bool]:
    """A version with these inputs, and whether it is new: a repeated request adds none."""
    last = deployment.versions.exclude(status=VersionStatus.FAILED).order_by("-number").first()
    if last:
        made_from = {key: getattr(last, key) for key in inputs}
        made_from["settings"] = {key: last.settings[key] for key in inputs["settings"]}
        if made_from == inputs:
            return last, False
    return add_version(deployment=deployment, created_by=user, **inputs), True


def deploy(*, project: Project, deployment: Deployment, version: Version) -> None:
    """Make a version live as soon as it is ready, and a classifier has scored the clips that are there now."""
    if version.status == VersionStatus.FAILED:
        raise Conflict("version_failed", f"Version {version.number} failed: {version.error}")
    deployment.wanted = None if deployment.live_id == version.pk else version
    deployment.wanted_through = project.next_ordinal if deployment.concept_id else 0
    deployment.save(update_fields=["wanted", "wanted_through"])
    if deployment.wanted:
        audit.record(
            "version.deploy",
            f"Asked for version {version.number} of {deployment.title}",
            project_id=project.pk,
        )
        if not go_live_if_ready(deployment=deployment, version=version) and deployment.concept_id:
            scores_needed.send(Version, version=version, project=project)


def roll_back(*, project: Project, deployment: Deployment, expected: int | None) -> Version:
    """Return to the version that was live before. `expected` names the live one, which makes a repeat harmless."""
    if expected is not None and (deployment.live is None or deployment.live.number != expected):
        raise Conflict("stale", f"Version {expected} is not the live one any more.")
    if not deployment.history:
        raise Conflict("no_earlier_version", f"No other version of {deployment.title} has been live before.")
    version = Version.objects.get(pk=deployment.history[-1])
    deploy(project=project, deployment=deployment, version=version)
    return version


def go_live_if_ready(*, deployment: Deployment, version: Version) -> bool:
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
        f"Version {version.number} of {deployment.title} went live",
        project_id=version.project_id,
    )
    announce_version("version.deployed", deployment, version, threshold=version.threshold)
    version_live.send(Version, version=version)
    return True


def announce_version(type: str, deployment: Deployment, version: Version, **data: Any) -> None:
    announce(
        type,
        version.project_id,
        concept_id=deployment.concept_id,
        concept=deployment.concept.name if deployment.concept else None,
        model="classifier" if deployment.concept else "detector",
        version=version.number,
        **data,
    )


def fail(*, version_ids: list[int], error: str) -> None:
    unfinished = Version.objects.filter(pk__in=version_ids, status=VersionStatus.TRAINING)
    Deployment.objects.filter(wanted__in=unfinished).update(wanted=None)
    unfinished.update(status=VersionStatus.FAILED, error=error)
