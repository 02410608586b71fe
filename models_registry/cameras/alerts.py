"""Raising alerts, and what people do about them."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.dispatch import receiver
from django.utils import timezone

from labeling import storage
from labeling.catalog.models import Clip, Project
from labeling.errors import Conflict, Refusal
from labeling.events import announce, clips_added
from labeling.organizations import audit
from labeling.organizations.models import User
from models_registry.cameras import queue, selectors
from models_registry.cameras.models import Alert, AlertKind, Camera, QueueReason
from models_registry.monitoring import queue as concept_queue


def raise_alert(*, camera: Camera, kind: AlertKind, **fields: Any) -> None:
    alert = Alert.objects.create(project_id=camera.project_id, camera=camera, kind=kind, **fields)
    endpoint = storage.endpoint_on(urlsplit(settings.VA_PUBLIC_URL).hostname or camera.host)
    _announce(
        "camera.silent" if kind == AlertKind.SILENT else "camera.alert",
        camera,
        alert_id=alert.pk,
        kind=kind,
        title=alert.title,
        rule_id=alert.rule,
        object=alert.object,
        time=alert.time.isoformat(),
        box=alert.box,
        score=alert.score,
        version=alert.version and alert.version.number,
        picture_url=alert.frame_id and storage.signed_url(endpoint, camera.frame_key(alert.frame_id)),
    )


def _announce(type: str, camera: Camera, **data: Any) -> None:
    announce(type, camera.project_id, camera_id=camera.pk, camera=camera.name, **data)


def notice_silence(*, camera: Camera) -> None:
    """The caller holds the camera's lock."""
    limit = selectors.silent_at(camera)
    if camera.silent or limit is None or limit > timezone.now():
        return
    camera.silent = True
    camera.save(update_fields=["silent"])
    title = f"Silent: {camera.trouble}" if camera.trouble else "Silent"
    last = camera.frames.order_by("pk").last()
    raise_alert(camera=camera, kind=AlertKind.SILENT, title=title, time=camera.heard_at, frame=last)


def end_silence(*, camera: Camera) -> None:
    """The caller holds the camera's lock, and saves it."""
    camera.silent = False
    camera.alerts.filter(kind=AlertKind.SILENT, ended_at=None).update(ended_at=camera.heard_at)
    _announce("camera.recovered", camera)


def acknowledge(*, camera: Camera, user: User, **which: Any) -> None:
    waiting = camera.alerts.filter(acknowledged_at=None, **which)
    if count := waiting.update(acknowledged_at=timezone.now(), acknowledged_by=user):
        summary = f"Acknowledged {count} alert{'s' * (count > 1)} of the camera “{camera.name}”"
        audit.record("camera.acknowledged", summary, project_id=camera.project_id)


def call_wrong(*, alert: Alert, user: User) -> None:
    """Send the alert's frame to those who label for the model that raised it."""
    if alert.kind == AlertKind.SILENT or alert.frame is None:
        raise Refusal("no_model", "No model raised this alert, so there is nothing to correct.")
    if alert.kind == AlertKind.OBJECT:
        alert.video = queue.ask_for(
            camera=alert.camera, frame=alert.frame, reason=QueueReason.WRONG_ALERT
        ).video
    else:
        alert.video, alert.report_due = queue.still_of(camera=alert.camera, frame=alert.frame), True
    alert.save(update_fields=["video", "report_due"])
    acknowledge(camera=alert.camera, user=user, pk=alert.pk)
    _report_clips(project=alert.project)


@receiver(clips_added)
def _report_clips(project: Project, **_: Any) -> None:
    """A concept's queue holds clips, and a still gets its clip a moment after it is made."""
    for alert in Alert.objects.filter(project=project, report_due=True):
        if alert.version and (clip := Clip.objects.filter(video=alert.video_id).first()):
            with suppress(Conflict, Refusal):
                concept_queue.report(
                    deployment=alert.version.deployment,
                    clip=clip.pk,
                    answer="no",
                    note="A wrong alert",
                    reporter=alert.camera.name,
                )
            Alert.objects.filter(pk=alert.pk).update(report_due=False)
