"""A project's way from footage to sampled frames. Workers compute; these functions save."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from labeling.catalog import frames
from labeling.catalog.models import Project, Video
from labeling.catalog.selectors import live_videos, lock_project
from labeling.errors import Conflict
from labeling.events import frames_sampled, job_stopped
from labeling.jobs import services as jobs
from labeling.jobs.models import Job
from labeling.organizations import audit
from labeling.tracks import job_kinds
from labeling.tracks.models import Sample, Sampling
from labeling.tracks.selectors import live_statements, live_tracks

KINDS = [job_kinds.PLAN_SURVEY.name, job_kinds.SURVEY.name, job_kinds.CHOOSE.name]
BY_HAND = "by_hand"
# The selectors of annotations that have a video and a frame. Apps above this one add theirs.
ON_FRAMES: list[Callable[[], QuerySet[Any]]] = [live_statements]


def sampling_of(project_id: int) -> Sampling:
    return Sampling.objects.filter(project=project_id).first() or Sampling(project_id=project_id)


def running_jobs(project_id: int) -> QuerySet[Job]:
    return jobs.pending_jobs().filter(project_id=project_id, kind__in=KINDS)


def live_samples() -> QuerySet[Sample]:
    return Sample.objects.filter(video__deleted_at=None)


def _update(project_id: int, **fields: Any) -> None:
    Sampling.objects.update_or_create(project_id=project_id, defaults=fields)


def change_settings(*, project: Project, **settings: Any) -> None:
    lock_project(project.pk)
    _update(project.pk, **settings)
    told = ", ".join(f"{name} {value:g}" for name, value in settings.items())
    audit.record("sampling.changed", f"Set the sampling of “{project.name}”: {told}", project_id=project.pk)


def start(*, project: Project) -> None:
    """Sample the videos that have their frames indexed by now. A run that is under way goes on."""
    lock_project(project.pk)
    if running_jobs(project.pk).exists():
        return
    indexed = live_videos().filter(project=project, frame_count__isnull=False)
    if not (stills := dict(indexed.values_list("pk", "still"))):
        raise Conflict("no_videos", "This project has no video to sample yet. Upload one.")
    _update(project.pk, videos=list(stills), started_at=timezone.now(), error="")
    plans = [{"video": video} for video, still in stills.items() if not still]
    if not jobs.enqueue_many(job_kinds.PLAN_SURVEY, plans, project_id=project.pk):
        jobs.enqueue(job_kinds.CHOOSE, project_id=project.pk)
    audit.record("sampling.started", f"Started sampling “{project.name}”", project_id=project.pk)


def step_done(*, job: Job, surveys: Sequence[dict[str, Any]] = ()) -> None:
    """Add the surveys that a plan calls for. The last job to end starts the choice."""
    project = lock_project(job.project_id or 0)
    jobs.enqueue_many(job_kinds.SURVEY, surveys, project_id=project.pk)
    if not running_jobs(project.pk).exclude(pk=job.pk).exists():
        jobs.enqueue(job_kinds.CHOOSE, project_id=project.pk)


def settled(project_id: int) -> QuerySet[Sample]:
    """The samples that a new run leaves alone: a person dropped or restored them, or has worked on them."""
    video, frame = OuterRef("video"), OuterRef("frame")
    worked_on = Q(Exists(live_tracks().filter(video=video, first_frame__lte=frame, last_frame__gte=frame)))
    for annotations in ON_FRAMES:
        worked_on |= Q(Exists(annotations().filter(video=video, frame=frame)))
    samples = Sample.objects.filter(project=project_id)
    return samples.filter(decided=True) | samples.filter(worked_on, kept=True)


def save_choice(*, project_id: int, samples: Sequence[Sample]) -> None:
    lock_project(project_id)
    videos = set(live_videos().filter(project=project_id).values_list("pk", flat=True))
    Sample.objects.filter(video__in=videos).exclude(pk__in=settled(project_id)).delete()
    new = [sample for sample in samples if sample.video_id in videos]
    Sample.objects.bulk_create(new, ignore_conflicts=True, batch_size=2000)
    _update(project_id, videos=[], sampled_at=timezone.now())
    frames_sampled.send(Sample, project_id=project_id)


def decide(*, video: Video, chosen: list[int], kept: bool) -> None:
    """Drop or restore frames, or add ones that sampling never listed."""
    times = frames.times_of(video=video, frames=chosen)
    lock_project(video.project_id)
    new = (
        Sample(
            project_id=video.project_id,
            video=video,
            frame=frame,
            time_s=time_s,
            kept=kept,
            reason=BY_HAND,
            decided=True,
        )
        for frame, time_s in zip(chosen, times, strict=True)
    )
    Sample.objects.bulk_create(
        new, update_conflicts=True, unique_fields=["video", "frame"], update_fields=["kept", "decided"]
    )


@receiver(job_stopped)
def _show_failure(job: Job, **_: Any) -> None:
    if job.kind in KINDS and job.project_id:
        jobs.withdraw(running_jobs(job.project_id))
        _update(job.project_id, videos=[], error=job.error)
