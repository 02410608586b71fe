from django.db.models import QuerySet

from models_registry.versions.models import Deployment, Version, VersionStatus
from models_registry.versions.selectors import LISTS


def detectors() -> QuerySet[Deployment]:
    return Deployment.objects.filter(concept=None)


def versions() -> QuerySet[Version]:
    return Version.objects.filter(deployment__concept=None).select_related("deployment").defer(*LISTS)


def live_detector(project_id: int) -> Version | None:
    live = detectors().filter(project=project_id).values("live")
    return versions().defer("quality").filter(pk__in=live).first()


def suggesting_detector(project_id: int) -> Version | None:
    """The live version or, until one is deployed, the latest."""
    ready = versions().defer("quality").filter(project=project_id, status=VersionStatus.READY)
    return live_detector(project_id) or ready.order_by("-number").first()
