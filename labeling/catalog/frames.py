"""Exact pictures of single frames. A worker decodes each once, and S3 keeps it for a day or two."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.core.cache import cache
from django.db.models import TextChoices
from django.utils import timezone

from labeling import interactive
from labeling.catalog import job_kinds
from labeling.catalog.models import Video
from labeling.errors import Conflict, Refusal
from labeling.jobs import services as jobs

MAX_FRAMES = 64
REMEMBERED_S = 24 * 3600
# A picture is handed out until its day ends, and its URL then works for another.
KEPT = timedelta(days=2)


class Size(TextChoices):
    SMALL = "small"
    EDITOR = "editor"
    FULL = "full"


@dataclass(frozen=True)
class Moment:
    video: Video
    frame: int
    time_s: float


@dataclass(frozen=True)
class Frame(Moment):
    key: str


def check_frames(video: Video, frames: Sequence[int]) -> int:
    """Gives the number of frames that the video has."""
    if video.frame_count is None:
        raise Conflict("not_indexed", f"“{video.name}” has no frames yet. {video.error}".strip())
    if frames and not 0 <= min(frames) <= max(frames) < video.frame_count:
        missing = max(frames) if min(frames) >= 0 else min(frames)
        raise Refusal(
            "no_such_frame", f"“{video.name}” has frames 0 to {video.frame_count - 1}, not {missing}."
        )
    return video.frame_count


def cache_folder(video: Video) -> str:
    return f"{video.folder}frames/{timezone.now():%F}/"


def picture_key(folder: str, size: str, frame: int) -> str:
    return f"{folder}{size}/{frame}.jpg"


def expire_later(folder: str) -> None:
    jobs.enqueue_once(job_kinds.DELETE_OBJECTS, project_id=None, delay=KEPT, prefix=folder)


def pictures(*, video: Video, frames: Sequence[int], size: str) -> list[Frame]:
    """These ascending frames as JPEGs."""
    check_frames(video, frames)
    folder = cache_folder(video)
    keys = {frame: picture_key(folder, size, frame) for frame in frames}
    # Ids repeat between databases; the file's key does not.
    names = {frame: f"frame:{video.organization_id}:{video.source_key}:{key}" for frame, key in keys.items()}
    times = cache.get_many(names.values())
    if missing := [frame for frame in frames if names[frame] not in times]:
        made = interactive.call("cache_frames", video_id=video.pk, frames=missing, size=size, folder=folder)
        news = {names[frame]: time_s for frame, time_s in zip(missing, made, strict=True)}
        cache.set_many(news, REMEMBERED_S)
        times |= news
    return [Frame(video, frame, times[names[frame]], keys[frame]) for frame in frames]


def frame_at(*, video: Video, time_s: float) -> Moment:
    """The frame on screen at that time, and when it appeared."""
    check_frames(video, [])
    return Moment(video, *interactive.call("frame_at", video_id=video.pk, time_s=time_s))


def times_of(*, video: Video, frames: Sequence[int]) -> list[float]:
    check_frames(video, frames)
    return interactive.call("frame_times", video_id=video.pk, frames=list(frames))
