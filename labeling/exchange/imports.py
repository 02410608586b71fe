"""Asking for an import of annotations. Its job reads the whole file before it saves anything."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import BinaryIO

from django.conf import settings
from rest_framework.exceptions import NotFound

from labeling.catalog.models import Project, Purpose, Upload, Video
from labeling.catalog.selectors import live_videos
from labeling.errors import Conflict, TooLarge
from labeling.exchange import job_kinds
from labeling.jobs import services as jobs
from labeling.jobs.models import PENDING, Job, JobStatus
from labeling.organizations.models import User

SKIPS_NAMED = 1000


@dataclass(frozen=True)
class Destination:
    project: Project
    author: User
    # For annotations that name no video.
    video: Video | None


@dataclass
class Outcome:
    labels: int = 0
    tracks: int = 0
    boxes: int = 0
    masks: int = 0
    skipped: int = 0
    replaced: int = 0
    concepts_made: list[str] = field(default_factory=list)
    skips: list[dict[str, str]] = field(default_factory=list)

    def skip(self, name: str, message: str) -> None:
        self.skipped += 1
        if len(self.skips) < SKIPS_NAMED:
            self.skips.append({"name": name, "message": message})


# Checks a file in the given text encoding, raising JobFailed if it is bad.
# The function that it gives saves the content, and is called in one transaction.
Reader = Callable[[BinaryIO, str], Callable[[Destination], Outcome]]


def start_import(*, upload: Upload, user: User, format: str, encoding: str, video: int | None) -> Job:
    """The caller has locked the upload. After a failure it can be tried again, with other options."""
    if upload.purpose != Purpose.ANNOTATIONS or not upload.complete:
        raise Conflict(
            "not_importable", "Only a complete upload with the purpose “annotations” can be imported."
        )
    if upload.size > settings.VA_MAX_IMPORT_BYTES:
        raise TooLarge(
            "too_large", f"The file has {upload.size:,} bytes; the limit is {settings.VA_MAX_IMPORT_BYTES:,}."
        )
    if video and not live_videos().filter(project=upload.project_id, pk=video).exists():
        raise NotFound(f"This project has no video {video}.")
    if earlier := Job.objects.filter(pk=upload.job_id or 0, status__in=[*PENDING, JobStatus.DONE]).first():
        return earlier
    job = jobs.enqueue(
        job_kinds.IMPORT,
        project_id=upload.project_id,
        upload=upload.pk,
        author=user.pk,
        format=format,
        encoding=encoding,
        video=video,
    )
    upload.job_id = job.pk
    upload.save(update_fields=["job_id"])
    return job
