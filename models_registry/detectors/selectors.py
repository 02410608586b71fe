from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import NotFound

from labeling.catalog.selectors import live_videos
from labeling.errors import Conflict
from models_registry.versions.models import Deployment, Version, VersionStatus
from models_registry.versions.selectors import LISTS


def detectors() -> QuerySet[Deployment]:
    return Deployment.objects.filter(concept=None)


def versions() -> QuerySet[Version]:
    return Version.objects.filter(deployment__concept=None).select_related("deployment").defer(*LISTS)


def _ready(project_id: int) -> QuerySet[Version]:
    return versions().defer("quality").filter(project=project_id, status=VersionStatus.READY)


def live_detector(project_id: int) -> Version | None:
    return _ready(project_id).filter(pk__in=detectors().filter(project=project_id).values("live")).first()


def suggesting_detector(project_id: int) -> Version | None:
    """The live version or, until one is deployed, the latest."""
    return live_detector(project_id) or _ready(project_id).order_by("-number").first()


def detector_to_use(*, project_id: int, number: int | None) -> Version:
    """The live version, or the one with this number."""
    if number is None:
        if found := live_detector(project_id):
            return found
        raise Conflict("not_deployed", "The detector has no live version yet.")
    if found := _ready(project_id).filter(number=number).first():
        return found
    raise NotFound(f"The detector has no ready version {number}.")


def mistakes_of(version: Version) -> dict[str, Any]:
    assert version.quality
    listed = version.quality["mistakes"]
    videos = live_videos().in_bulk({each["video_id"] for each in listed})
    results = [
        each | {"video": video.name, "width": video.width, "height": video.height}
        for each in listed
        if (video := videos.get(each["video_id"]))
    ]
    return {"total": version.quality["mistake_count"], "results": results}
