"""Deleting hides at once and purges after the undo period."""

from datetime import timedelta
from typing import Any

import numpy as np
from django.conf import settings
from django.dispatch import receiver
from django.utils import timezone

from labeling.catalog import ingest, job_kinds, usage
from labeling.catalog.models import Project, Video
from labeling.catalog.selectors import live_videos, lock_project
from labeling.catalog.services import unique_name
from labeling.errors import Conflict
from labeling.events import organization_deletion
from labeling.jobs import services as jobs
from labeling.jobs.models import Job
from labeling.organizations import audit, quotas
from labeling.organizations.models import Organization


def undo_period() -> timedelta:
    return timedelta(days=settings.VA_UNDO_DAYS)


def delete_video(*, video: Video) -> None:
    project = lock_project(video.project_id)
    Video.objects.filter(pk=video.pk).update(deleted_at=timezone.now())
    _mark_clips(project, video, alive=False)
    jobs.withdraw(jobs.pending_jobs().filter(video_id=video.pk))
    jobs.enqueue(job_kinds.PURGE_VIDEO, project_id=None, delay=undo_period(), video=video.pk)
    audit.record("video.deleted", f"Deleted the video “{video.name}”", project_id=project.pk)


def restore_video(*, video: Video) -> None:
    if video.deleted_at is None:
        return
    project = lock_project(video.project_id)
    _call_off(job_kinds.PURGE_VIDEO, video, video=video.pk)
    if video.sha256 and live_videos().filter(project=project, sha256=video.sha256).exists():
        raise Conflict("uploaded_again", "The same file has been uploaded again. Delete that video first.")
    video.refresh_from_db()
    video.deleted_at = None
    video.save()
    _mark_clips(project, video, alive=True)
    if video.source_key and not (video.playable_key and video.frames_analysed == video.frame_count):
        ingest.start(video=video)
    quotas.require(usage.stored_bytes, usage.hours, usage.clips)
    audit.record("video.restored", f"Restored the video “{video.name}”", project_id=project.pk)


def delete_project(*, project: Project) -> None:
    Project.objects.filter(pk=project.pk).update(deleted_at=timezone.now())
    jobs.enqueue(job_kinds.PURGE_PROJECT, project_id=None, delay=undo_period(), project=project.pk)
    audit.record("project.deleted", f"Deleted the project “{project.name}”", project_id=project.pk)


def restore_project(*, project: Project) -> None:
    if project.deleted_at is None:
        return
    _call_off(job_kinds.PURGE_PROJECT, project, project=project.pk)
    with unique_name("project", project.name):
        Project.objects.filter(pk=project.pk).update(deleted_at=None)
    quotas.require()
    audit.record("project.restored", f"Restored the project “{project.name}”", project_id=project.pk)


@receiver(organization_deletion)
def _plan_purge(organization: Organization, **_: Any) -> None:
    if organization.deleted_at:
        jobs.enqueue(job_kinds.PURGE_ORGANIZATION, project_id=None, delay=undo_period())
    else:
        _call_off(job_kinds.PURGE_ORGANIZATION, organization)


def _call_off(purge: jobs.JobKind, deleted: Organization | Project | Video, **arguments: int) -> None:
    if not jobs.withdraw_unstarted(Job.objects.filter(kind=purge.name, arguments=arguments)):
        raise Conflict("purged", f"The time to restore “{deleted.name}” has passed.")


def _mark_clips(project: Project, video: Video, *, alive: bool) -> None:
    mask = project.alive(project.next_ordinal)
    mask[list(video.clips.values_list("ordinal", flat=True))] = alive
    project.removed = np.packbits(~mask).tobytes().rstrip(b"\0")
    project.save(update_fields=["removed"])
