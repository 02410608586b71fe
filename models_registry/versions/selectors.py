from django.db.models import Q, QuerySet
from rest_framework.exceptions import NotFound

from labeling.concepts.models import Concept
from labeling.errors import Conflict
from models_registry.versions.models import Deployment, Version, VersionStatus

# Thousands of ids, which few readers need.
LISTS = ("revisions", "set_aside")


def live_deployments() -> QuerySet[Deployment]:
    """Detectors too."""
    return Deployment.objects.filter(concept__deleted_at=None)


def versions() -> QuerySet[Version]:
    """Those of concepts."""
    return (
        Version.objects.filter(deployment__concept__isnull=False, deployment__concept__deleted_at=None)
        .select_related("deployment__concept")
        .defer(*LISTS)
    )


def serving(deployments: QuerySet[Deployment]) -> QuerySet[Version]:
    """The versions that are live or about to be. A deleted concept's are kept level too, for its return."""
    return Version.objects.filter(
        Q(pk__in=deployments.values("live")) | Q(pk__in=deployments.values("wanted"))
    )


def live_versions(*, project_id: int) -> QuerySet[Version]:
    live = Deployment.objects.filter(project=project_id).values("live")
    return versions().filter(pk__in=live).order_by("deployment__concept")


def version_to_read(*, concept: Concept, number: int | None = None) -> Version:
    """The concept's live version, or the one with this number."""
    if number is None:
        found = live_versions(project_id=concept.project_id).filter(deployment__concept=concept).first()
        if found is None:
            raise Conflict("not_deployed", f"“{concept.name}” has no live version yet.")
        return found
    found = versions().filter(deployment__concept=concept, number=number, status=VersionStatus.READY).first()
    if found is None:
        raise NotFound(f"“{concept.name}” has no ready version {number}.")
    return found
