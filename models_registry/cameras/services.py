"""Making and changing cameras and their rules."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.dispatch import receiver
from django.utils import timezone

from labeling.catalog.models import Project
from labeling.catalog.selectors import lock_project
from labeling.catalog.services import unique_name
from labeling.errors import Conflict
from labeling.events import job_stopped
from labeling.jobs import services as jobs
from labeling.jobs.models import Job, Queue
from labeling.organizations import audit, quotas
from models_registry.cameras.models import AlertRule, Camera, Watch
from models_registry.cameras.selectors import live_cameras, live_rules
from models_registry.cameras.tokens import make_token

# One for each camera, for as long as that lives. It names no project, to stay out of its pending jobs.
CHECK = jobs.JobKind("check_camera", Queue.INTERACTIVE, priority=4)
CHECK_EVERY = timedelta(seconds=30)
MAX_RULES = 20


def _record(camera: Camera, action: str, done: str) -> None:
    audit.record(f"camera.{action}", f"{done} the camera “{camera.name}”", project_id=camera.project_id)


def lock_camera(camera_id: int) -> Camera:
    return Camera.objects.select_for_update(no_key=True).get(pk=camera_id)


def check_delay(camera: Camera) -> timedelta:
    return min(CHECK_EVERY, timedelta(seconds=camera.silent_after_s))


@quotas.meter("cameras", "cameras")
def camera_count() -> float:
    return live_cameras().count()


def create_camera(*, project: Project, **fields: Any) -> Camera:
    lock_project(project.pk)
    if live_cameras().filter(project=project).count() >= settings.VA_MAX_CAMERAS:
        raise Conflict("too_many", f"A project may have at most {settings.VA_MAX_CAMERAS} cameras.")
    camera = Camera(project=project, **fields)
    make_token(camera)
    with unique_name("camera", camera.name):
        camera.save()
    Watch.objects.create(camera=camera)
    jobs.enqueue(CHECK, project_id=None, delay=check_delay(camera), camera=camera.pk)
    quotas.require(camera_count)
    _record(camera, "made", "Made")
    return camera


def update_camera(*, camera: Camera, **fields: Any) -> None:
    with unique_name("camera", fields.get("name", camera.name)):
        Camera.objects.filter(pk=camera.pk).update(**fields)
    _record(camera, "changed", f"Changed {', '.join(fields)} of")


def replace_token(*, camera: Camera, host: str) -> None:
    make_token(camera)
    camera.host = host
    camera.save(update_fields=["token_hash", "host"])
    _record(camera, "token_replaced", "Replaced the token of")


def delete_camera(*, camera: Camera) -> None:
    """Its next check removes its frames, counts and alerts. The stills that it gave stay."""
    Camera.objects.filter(pk=camera.pk).update(deleted_at=timezone.now())
    _record(camera, "deleted", "Deleted")


def add_rule(*, camera: Camera, **fields: Any) -> AlertRule:
    lock_camera(camera.pk)
    rule = AlertRule(project_id=camera.project_id, camera=camera, **fields)
    held = live_rules().filter(camera=camera)
    if _meaning(rule) in map(_meaning, held):
        raise Conflict("same_rule", "This camera has that rule already.")
    if len(held) >= MAX_RULES:
        raise Conflict("too_many", f"A camera may have at most {MAX_RULES} rules.")
    rule.save()
    _record(camera, "rule_made", f"Added the rule “{rule.title}” to")
    return rule


def _meaning(rule: AlertRule) -> tuple[Any, ...]:
    return rule.object_class_id, rule.attribute, rule.value, rule.concept_id, rule.zone


def delete_rule(*, rule: AlertRule) -> None:
    _record(rule.camera, "rule_deleted", f"Removed the rule “{rule.title}” from")
    rule.delete()


@receiver(job_stopped)
def _keep_checking(job: Job, **_: Any) -> None:
    if job.kind == CHECK.name:
        jobs.enqueue(CHECK, project_id=None, delay=CHECK_EVERY, **job.arguments)
