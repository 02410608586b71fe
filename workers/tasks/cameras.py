"""Watching cameras. Their stored frames are the list of work, so a frame costs no job."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from labeling import storage
from labeling.errors import Refusal
from labeling.jobs.claims import Claim, JobFailed
from labeling.organizations.tenancy import scope
from labeling.outages import OUTAGES
from models_registry.cameras import alerts, pushing, queue, retention, selectors, services, watching
from models_registry.cameras.models import Camera, Frame, Watch
from workers.tasks import camera_frames, stopping
from workers.tasks.runner import job

logger = logging.getLogger(__name__)

# After so many frames the next camera has its turn.
BATCH = 8
STOPPED_AFTER = timedelta(seconds=10)
UNEXPECTED = "An unexpected error stopped a frame. The worker's log has the details."

# Threads of their own, so that cameras wait for no job and take none of those that answer people.
_threads = ThreadPoolExecutor(settings.VA_CAMERA_THREADS, "camera")
_in_line: set[int] = set()
_line_lock = threading.Lock()


@shared_task(name="watch_camera", ignore_result=True)
def watch_camera(organization_id: int, camera_id: int) -> None:
    with _line_lock:
        if camera_id not in _in_line and not stopping.begun():
            _in_line.add(camera_id)
            _threads.submit(_turn, organization_id, camera_id)


def _turn(organization_id: int, camera_id: int) -> None:
    with _line_lock:
        _in_line.remove(camera_id)
    try:
        if watch_batch(organization_id, camera_id):
            # A frame that came meanwhile found the camera taken.
            watch_camera.run(organization_id, camera_id)
    except Exception:
        logger.exception("Camera %s could not be watched", camera_id)
    finally:
        connection.close()


def watch_batch(organization_id: int, camera_id: int) -> bool:
    """Watch the oldest frames that wait. Says whether to look again at once."""
    with scope(organization_id):
        if (watch := watching.take(camera_id)) is None:
            return False
        if not (frames := watching.next_frames(watch=watch, limit=1 if watch.error else BATCH)):
            if (heard_at := watch.camera.heard_at) and heard_at < timezone.now() - STOPPED_AFTER:
                camera_frames.conclude(watch)
            return False
        failed_before = watch.error == UNEXPECTED
        try:
            with transaction.atomic():
                offers = camera_frames.watch_frames(watch, frames)
        except tuple(OUTAGES):
            raise
        except Exception as error:
            _note_failure(watch, frames, error, again=failed_before)
            return watch.error == UNEXPECTED
    # Apart from the counts, which must not wait for the project's lock or fail with a quota.
    for candidate in offers:
        with suppress(Refusal), scope(organization_id):
            queue.offer(camera=watch.camera, candidate=candidate)
    return True


def _note_failure(watch: Watch, frames: list[Frame], error: Exception, *, again: bool) -> None:
    """Frames wait for a model that cannot be loaded. One that fails twice for another cause is given up."""
    watch.refresh_from_db()
    watch.error = str(error) if isinstance(error, JobFailed) else UNEXPECTED
    watch.save(update_fields=["error"])
    if watch.error == UNEXPECTED:
        logger.error("Camera %s failed on frame %s", watch.camera_id, frames[0].pk, exc_info=error)
        if again:
            watching.skip(watch=watch, frame_ids=[frames[0].pk])


@job(services.CHECK)
def check_camera(claim: Claim, camera: int) -> None:
    """Notices silence, makes up for lost messages and applies retention. It ends only with its camera."""
    with claim.scope():
        found = services.lock_camera(camera) if Camera.objects.filter(pk=camera).exists() else None
        live = selectors.live_cameras().filter(pk=camera).exists()
        if found and live:
            alerts.notice_silence(camera=found)
    if found is None or found.deleted_at:
        _purge(claim, found)
        return
    pushing.wake(found)
    with claim.scope():
        last = retention.expire(camera=found)
    more = True
    while more:
        with claim.scope():
            more = retention.sweep(camera=found, last=last)
    delay = services.check_delay(found)
    if live and not found.silent and (limit := selectors.silent_at(found)):
        delay = min(delay, limit - timezone.now())
    claim.put_back(delay=delay, counts=False)


def _purge(claim: Claim, camera: Camera | None) -> None:
    if camera:
        storage.delete_folder(camera.folder)
    with claim.finishing():
        if camera:
            # Waits for a worker that is still adding counts or alerts.
            Watch.objects.filter(camera=camera).delete()
            camera.delete()
