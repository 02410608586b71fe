"""A video's way from an uploaded file to clips. Workers compute; these functions save."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver
from numpy.typing import NDArray

from labeling.catalog import job_kinds, spaces, usage
from labeling.catalog.models import Clip, Space, Upload, Video, VideoStatus
from labeling.catalog.selectors import live_videos, lock_project
from labeling.events import announce, clips_added, job_stopped
from labeling.jobs import services as jobs
from labeling.jobs.models import Job
from labeling.organizations import quotas


def add_video(*, project_id: int, name: str, key: str, size: int) -> Video:
    """A new video, unless imported embeddings of that name are waiting for their file."""
    waiting = (
        live_videos().filter(project=project_id, name=name, source_key="").select_for_update(no_key=True)
    )
    video = waiting.first() or Video(project_id=project_id, name=name)
    video.source_key, video.size = key, size
    start(video=video)
    quotas.require(usage.stored_bytes)
    return video


def start(*, video: Video) -> None:
    """Do whatever is not yet done for this video."""
    video.status, video.error = VideoStatus.QUEUED, ""
    video.save()
    jobs.withdraw(jobs.pending_jobs().filter(video_id=video.pk))
    jobs.enqueue(job_kinds.INSPECT, project_id=video.project_id, video_id=video.pk)


def retry_if_failed(*, video: Video) -> None:
    if video.status == VideoStatus.FAILED:
        lock_project(video.project_id)
        video.refresh_from_db()
        start(video=video)


def merge_if_duplicate(*, video_id: int, sha256: str) -> bool:
    """Record the file's hash. If the project has that file already, this video gives way to it."""
    video = Video.objects.get(pk=video_id)
    lock_project(video.project_id)
    original = live_videos().filter(project=video.project_id, sha256=sha256).exclude(pk=video_id).first()
    # A video with imported clips is kept, since those may have labels.
    if original is None or video.clip_count:
        Video.objects.filter(pk=video_id).update(sha256=None if original else sha256)
        return False
    Upload.objects.filter(video=video).update(video=original, duplicate=True)
    jobs.enqueue(job_kinds.DELETE_OBJECTS, project_id=None, prefix=video.source_key)
    video.delete()
    retry_if_failed(video=original)
    return True


def plan(*, video_id: int, segments: Sequence[range], playable: bool, **facts: Any) -> None:
    """Save what inspection found, and add a job for each piece of work that is left."""
    video = Video.objects.select_for_update(no_key=True).get(pk=video_id)
    subject: Any = {"project_id": video.project_id, "video_id": video_id}
    starts = set(video.clips.values_list("start_frame", flat=True))
    if None in starts:
        left = list(segments)
        jobs.enqueue(job_kinds.ATTACH, **subject)
    else:
        left = (
            []
            if video.frames_analysed == facts["frame_count"]
            else [s for s in segments if s.start not in starts]
        )
        ranges = [{"start": segment.start, "stop": segment.stop} for segment in left]
        jobs.enqueue_many(job_kinds.ANALYSE_OPENING, ranges[:1], **subject)
        jobs.enqueue_many(job_kinds.ANALYSE, ranges[1:], **subject)
    if not playable and not video.playable_key:
        jobs.enqueue(job_kinds.MAKE_PLAYABLE, **subject)
    Video.objects.filter(pk=video_id).update(
        **facts,
        status=VideoStatus.PROCESSING if left else VideoStatus.READY,
        frames_analysed=facts["frame_count"] - sum(map(len, left)),
        playable_key=video.source_key if playable else video.playable_key,
    )
    quotas.require(usage.hours)


def save_segment(
    *, video: Video, segment: range, space_id: int, clips: list[Clip], clip_vectors: NDArray[Any]
) -> None:
    project = lock_project(video.project_id)
    spaces.add_clips(project=project, space_id=space_id, clips=clips, clip_vectors=clip_vectors)
    _count(video, frames=len(segment), clips=clips, added=len(clips))
    quotas.require(usage.clips)


def add_imported(
    *,
    project_id: int,
    space_id: int,
    names: list[str],
    spans: list[tuple[float, float]],
    clip_vectors: NDArray[Any],
) -> int:
    """Add clips of videos that have no file yet. A video that the project has is skipped. Gives the clips added."""
    project = lock_project(project_id)
    present = set(live_videos().filter(project=project, name__in=set(names)).values_list("name", flat=True))
    new = [row for row, name in enumerate(names) if name not in present]
    videos = {
        name: Video(project=project, name=name, status=VideoStatus.READY, clip_count=count)
        for name, count in Counter(names[row] for row in new).items()
    }
    Video.objects.bulk_create(videos.values())
    clips = [Clip(video_id=videos[names[row]].pk, start_s=spans[row][0], end_s=spans[row][1]) for row in new]
    spaces.add_clips(project=project, space_id=space_id, clips=clips, clip_vectors=clip_vectors[new])
    if clips:
        quotas.require(usage.clips)
    return len(clips)


def save_attachment(*, video: Video, clips: list[Clip]) -> None:
    """Imported clips have been found in their video's file."""
    project = lock_project(video.project_id)
    Clip.objects.bulk_update(clips, ["start_frame", "end_frame", "frames"], batch_size=500)
    _count(video, frames=video.frame_count or 0, clips=clips, added=0)
    clips_added.send(type(project), project=project)


def _count(video: Video, *, frames: int, clips: list[Clip], added: int) -> None:
    video = Video.objects.select_for_update(no_key=True).get(pk=video.pk)
    video.frames_analysed += frames
    video.clip_count += added
    if clips and video.poster_frame is None:
        video.poster_frame = clips[len(clips) // 2].start_frame
    if video.status == VideoStatus.PROCESSING and video.frames_analysed == video.frame_count:
        video.status = VideoStatus.READY
        announce("video.ready", video.project_id, video_id=video.pk, video=video.name, clips=video.clip_count)
    video.save(update_fields=["frames_analysed", "clip_count", "poster_frame", "status"])


@receiver(job_stopped)
def _show_failure(job: Job, **_: Any) -> None:
    if job.kind == job_kinds.EMBED.name:
        Space.objects.filter(pk=job.arguments["space"]).update(error=job.error)
    elif job.video_id:
        Video.objects.filter(pk=job.video_id).update(status=VideoStatus.FAILED, error=job.error)
        jobs.withdraw(jobs.pending_jobs().filter(video_id=job.video_id))
        video = Video.objects.get(pk=job.video_id)
        announce("video.failed", video.project_id, video_id=video.pk, video=video.name, error=job.error)
