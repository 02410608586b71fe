from datetime import datetime, timedelta

from django.db.models import OuterRef, Q, QuerySet, Subquery, TextChoices
from django.utils import timezone

from labeling.catalog.selectors import total
from models_registry.cameras.models import Alert, AlertRule, Camera, Frame
from models_registry.detectors.selectors import live_detector
from models_registry.versions.selectors import live_versions

OVERLOADED_AFTER_S = 10
SLOW_FOR = timedelta(seconds=30)


class CameraState(TextChoices):
    NEW = "new"
    SILENT = "silent"
    FAILING = "failing"
    OVERLOADED = "overloaded"
    SLOW = "slow"
    LIVE = "live"


def live_cameras() -> QuerySet[Camera]:
    return Camera.objects.filter(deleted_at=None, project__deleted_at=None, organization__deleted_at=None)


def live_rules() -> QuerySet[AlertRule]:
    """A rule rests while its class or concept is deleted."""
    deleted = Q(object_class__deleted_at__isnull=False) | Q(concept__deleted_at__isnull=False)
    rules = AlertRule.objects.filter(camera__deleted_at=None).exclude(deleted)
    return rules.select_related("object_class", "concept")


def watched_for(project_id: int) -> set[int | tuple[int, str]]:
    """What the live versions know: concepts, and pairs of a class and one of its attributes or none."""
    concepts = live_versions(project_id=project_id).values_list("deployment__concept", flat=True)
    classes = detector.settings["classes"] if (detector := live_detector(project_id)) else []
    return {*concepts, *((each["id"], name) for each in classes for name in ("", *each["attributes"]))}


def live_alerts() -> QuerySet[Alert]:
    alerts = Alert.objects.filter(camera__deleted_at=None)
    related = alerts.select_related("camera", "frame__version", "version", "acknowledged_by")
    return related.defer(*without_lists("version"), *without_lists("frame__version"))


def without_lists(version: str) -> list[str]:
    """The long columns of a joined version, for `defer`."""
    return [f"{version}__{name}" for name in ("revisions", "set_aside", "settings", "quality")]


def waiting_frames(camera: int | OuterRef, through: int | OuterRef) -> QuerySet[Frame]:
    return Frame.objects.filter(camera=camera, pk__gt=through).order_by("pk")


def with_status(cameras: QuerySet[Camera]) -> QuerySet[Camera]:
    waiting = waiting_frames(OuterRef("pk"), OuterRef("watch__through"))
    return (
        cameras.select_related("watch__latest__version")
        .defer("watch__linker", *without_lists("watch__latest__version"))
        .annotate(
            waiting=total(waiting),
            waiting_since=Subquery(waiting.values("received_at")[:1]),
            open_alerts=total(Alert.objects.filter(camera=OuterRef("pk"), acknowledged_at=None)),
        )
    )


def lag_s(waiting_since: datetime | None) -> float:
    return max(0.0, (timezone.now() - waiting_since).total_seconds()) if waiting_since else 0.0


def silent_at(camera: Camera) -> datetime | None:
    """When the camera counts as silent, unless a frame comes first. One that never sent any does not."""
    return camera.heard_at and camera.heard_at + timedelta(seconds=camera.silent_after_s)


def state_of(camera: Camera, lag: float) -> CameraState:
    now, limit = timezone.now(), silent_at(camera)
    if limit is None:
        return CameraState.NEW
    if limit <= now:
        return CameraState.SILENT
    if camera.trouble or camera.watch.error:
        return CameraState.FAILING
    if lag > OVERLOADED_AFTER_S:
        return CameraState.OVERLOADED
    if camera.behind_at and now - camera.behind_at < SLOW_FOR:
        return CameraState.SLOW
    return CameraState.LIVE
