"""Removing a camera's old frames. Rows go first; then every picture without a row goes, whatever left it."""

from datetime import timedelta
from pathlib import PurePosixPath

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.db.models.functions import Least, Now

from labeling import storage
from models_registry.cameras import counts
from models_registry.cameras.models import Alert, Camera


def expire(*, camera: Camera) -> int:
    """Delete the rows that are past the limits. Gives the id up to which only alerts have their frames."""
    counts.drop_old_minutes(camera=camera)
    _trim_alerts(camera)
    through = camera.watch.through
    ids = camera.frames.filter(pk__lte=through).values_list("pk", flat=True)
    young = ids.filter(received_at__gt=Now() - timedelta(hours=camera.keep_hours)).order_by("pk").first()
    surplus = ids.order_by("-pk")[camera.keep_frames : camera.keep_frames + 1]
    last = max([young - 1 if young else through, *surplus])
    expired = camera.frames.filter(~Exists(Alert.objects.filter(frame=OuterRef("pk"))), pk__lte=last)
    if first := expired.order_by("pk").values_list("pk", flat=True).first():
        expired.delete()
        # A frame that had an alert until now lies before the place where the sweep stands.
        Camera.objects.filter(pk=camera.pk).update(swept_through=Least("swept_through", first - 1))
        camera.swept_through = min(camera.swept_through, first - 1)
    return last


def _trim_alerts(camera: Camera) -> None:
    """A tenth at a time, since the sweep then has to pass the pictures of all the others."""
    limit = settings.VA_CAMERA_MAX_ALERTS
    ids = camera.alerts.order_by("-pk").values_list("pk", flat=True)
    if ids[limit + limit // 10 :].exists():
        camera.alerts.filter(pk__lte=ids[limit]).delete()


def sweep(*, camera: Camera, last: int) -> bool:
    """Delete a page of the pictures up to the id `last` that have no frame. Says whether more may be left."""
    if camera.swept_through >= last:
        return False
    listed = storage.keys_after(camera.folder, camera.frame_key(camera.swept_through))
    ids = [number for key in listed if (number := int(PurePosixPath(key).stem)) <= last]
    held = camera.frames.filter(pk__in=ids).values_list("pk", flat=True)
    storage.delete([camera.frame_key(each) for each in set(ids) - set(held)])
    camera.swept_through = ids[-1] if listed and len(ids) == len(listed) else last
    camera.save(update_fields=["swept_through"])
    return camera.swept_through < last
