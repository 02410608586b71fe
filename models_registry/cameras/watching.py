"""Saving what a worker has seen. All of one batch goes into the transaction that holds the camera's watch."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils import timezone

from models_registry.cameras import alerts, selectors
from models_registry.cameras.models import Alert, AlertKind, AlertRule, Frame, Watch
from models_registry.versions.models import Version

if TYPE_CHECKING:
    from workers.detection.linking import Thing

# A concept must be absent for this long before it can raise another alert.
EPISODE_GAP_S = 10


def take(camera_id: int) -> Watch | None:
    """None if another worker has the camera. A worker that dies loses the lock with its connection."""
    watches = Watch.objects.filter(camera=camera_id, camera__deleted_at=None).select_related("camera")
    return watches.select_for_update(no_key=True, skip_locked=True, of=["self"]).first()


def next_frames(*, watch: Watch, limit: int) -> list[Frame]:
    """The oldest that wait. Giving up those that have waited too long bounds the lag."""
    waiting = selectors.waiting_frames(watch.camera_id, watch.through)
    frames = list(waiting[:limit])
    too_old = timezone.now() - timedelta(seconds=settings.VA_CAMERA_MAX_LAG_SECONDS)
    if frames and frames[0].received_at < too_old:
        skip(
            watch=watch, frame_ids=list(waiting.filter(received_at__lt=too_old).values_list("pk", flat=True))
        )
        return next_frames(watch=watch, limit=limit)
    return frames


def skip(*, watch: Watch, frame_ids: Sequence[int]) -> None:
    watch.through = frame_ids[-1]
    watch.skipped += len(frame_ids)
    watch.save(update_fields=["through", "skipped"])


def matches(rule: AlertRule, thing: "Thing") -> bool:
    return (
        thing.name == str(rule.object_class_id)
        and (not rule.attribute or thing.attributes.get(rule.attribute) == rule.value)
        and (rule.zone is None or rule.pk in thing.zones)
    )


def see_object(
    *, watch: Watch, rules: Sequence[AlertRule], thing: "Thing", frame: Frame, version: Version
) -> None:
    """The alert shows the object's clearest frame, unless retention has taken that."""
    for rule in rules:
        if matches(rule, thing) and not Alert.objects.filter(rule=rule.pk, object=thing.id).exists():
            best = watch.camera.frames.filter(pk=thing.best.frame).first()
            alerts.raise_alert(
                camera=watch.camera,
                kind=AlertKind.OBJECT,
                title=rule.title,
                rule=rule.pk,
                object=thing.id,
                frame=best or frame,
                time=(best or frame).captured_at,
                box=list(thing.best.box) if best else None,
                score=thing.best.score,
                version=version,
            )


def see_concept(*, watch: Watch, rule: AlertRule, score: float, frame: Frame, version: Version) -> None:
    assert frame.time_s is not None and version.threshold is not None
    last_seen_s = watch.episodes.get(key := str(rule.pk))
    if score < version.threshold:
        if last_seen_s is not None and frame.time_s - last_seen_s >= EPISODE_GAP_S:
            del watch.episodes[key]
        return
    watch.episodes[key] = frame.time_s
    if last_seen_s is None:
        alerts.raise_alert(
            camera=watch.camera,
            kind=AlertKind.CONCEPT,
            title=rule.title,
            rule=rule.pk,
            frame=frame,
            time=frame.captured_at,
            box=zone_box(rule, frame),
            score=score,
            version=version,
        )


def zone_box(rule: AlertRule, frame: Frame) -> list[float] | None:
    """In the frame's pixels."""
    sides = (frame.width, frame.height) * 2
    return [share * side for share, side in zip(rule.zone, sides, strict=True)] if rule.zone else None
