"""Asking for an import of annotations. Its job reads the whole file before it saves anything."""

from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.dispatch import receiver
from rest_framework.exceptions import NotFound

from labeling.catalog.job_kinds import DELETE_OBJECTS
from labeling.catalog.models import Project, Purpose, Upload, Video
from labeling.catalog.selectors import live_videos
from labeling.errors import Conflict, TooLarge
from labeling.events import job_stopped
from labeling.exchange import job_kinds
from labeling.jobs import services as jobs
from labeling.jobs.claims import LEASE
from labeling.jobs.models import PENDING, Job, JobStatus
from labeling.organizations.models import User

SKIPS_NAMED = 1000
SOURCE = "import"


@dataclass(frozen=True)
class Destination:
    project: Project
    author: User
    # For annotations that name no video.
    video: Video | None
    # The number that images' names give to a video's first frame.
    first_frame: int | None
    # For boxes and masks that name no class.
    object_class: str | None


@dataclass
class Outcome:
    labels: int = 0
    tracks: int = 0
    boxes: int = 0
    masks: int = 0
    skipped: int = 0
    replaced: int = 0
    concepts_made: list[str] = field(default_factory=list)
    boxes_present: int = 0
    masks_present: int = 0
    empty_frames: int = 0
    stills_added: int = 0
    classes_made: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skips: list[dict[str, Any]] = field(default_factory=list)

    def skip(self, name: str, message: str, count: int = 1) -> None:
        self.skipped += count
        if len(self.skips) < SKIPS_NAMED:
            self.skips.append({"name": name, "message": message, "count": count})


def storable(text: str) -> str:
    """JSON can spell a null and half a character, which PostgreSQL refuses."""
    return text.replace("\0", "").encode(errors="replace").decode()


def stills_folder(job: Job) -> str:
    return f"projects/{job.project_id}/stills/{job.pk}/"


@receiver(job_stopped)
def _remove_stills(job: Job, **_: Any) -> None:
    """They are stored before the transaction that would have given them rows."""
    if job.kind == job_kinds.IMPORT.name:
        jobs.enqueue(DELETE_OBJECTS, project_id=None, delay=LEASE, prefix=stills_folder(job))


def check_video(*, project_id: int, video_id: int | None) -> None:
    if video_id and not live_videos().filter(project=project_id, pk=video_id).exists():
        raise NotFound(f"This project has no video {video_id}.")


def start_import(*, upload: Upload, user: User, video: int | None, **options: Any) -> Job:
    """The caller has locked the upload. After a failure it can be tried again, with other options."""
    if upload.purpose != Purpose.ANNOTATIONS or not upload.complete:
        raise Conflict(
            "not_importable", "Only a complete upload with the purpose “annotations” can be imported."
        )
    zipped = upload.name.lower().endswith(".zip")
    limit = settings.VA_MAX_IMPORT_ZIP_BYTES if zipped else settings.VA_MAX_IMPORT_BYTES
    if upload.size > limit:
        raise TooLarge("too_large", f"The file has {upload.size:,} bytes; the limit is {limit:,}.")
    check_video(project_id=upload.project_id, video_id=video)
    if earlier := Job.objects.filter(pk=upload.job_id or 0, status__in=[*PENDING, JobStatus.DONE]).first():
        return earlier
    job = jobs.enqueue(
        job_kinds.IMPORT,
        project_id=upload.project_id,
        upload=upload.pk,
        author=user.pk,
        video=video,
        **options,
    )
    upload.job_id = job.pk
    upload.save(update_fields=["job_id"])
    return job
