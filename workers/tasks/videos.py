"""The jobs that need a video's file but no model."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from labeling import storage
from labeling.catalog import ingest, job_kinds, recording
from labeling.catalog.models import Video
from labeling.jobs.claims import Claim, JobFailed
from workers import video as reading
from workers.tasks import stills
from workers.tasks.memory import Latest
from workers.tasks.runner import job

FRAMES_AN_IMPORTED_CLIP = 3
THUMBNAIL_SIDE = 256
# A 12-hour video's index takes about 45 MB.
_indexes = Latest[reading.FrameIndex](8)


def video_of(claim: Claim) -> Video:
    with claim.scope():
        return Video.objects.get(pk=claim.job.video_id or 0)


@contextmanager
def opened(video: Video) -> Iterator[BinaryIO]:
    try:
        source = storage.open_object(video.source_key, video.size)
        yield stills.footage(source) if video.still else source
    except reading.UnreadableVideo as error:
        raise JobFailed(str(error)) from error


def index_of(video: Video) -> reading.FrameIndex:
    return _indexes.get(
        video.pk, video.source_key, lambda: reading.FrameIndex.from_bytes(storage.get(video.index_key))
    )


def spread(start: int, stop: int, count: int) -> list[int]:
    """The middle frames of `count` equal parts of a range. They repeat if it has fewer frames than that."""
    return [start + (2 * part + 1) * (stop - start) // (2 * count) for part in range(count)]


@job(job_kinds.INSPECT)
def inspect_video(claim: Claim) -> None:
    video = video_of(claim)
    with opened(video) as source:
        if video.sha256 is None and video.size:
            sha256 = hashlib.file_digest(source, "sha256").hexdigest()  # type: ignore[call-overload]
            with claim.scope():
                if ingest.merge_if_duplicate(video_id=video.pk, sha256=sha256):
                    with claim.finishing():
                        return
        found, still, start = stills.inspect(source, known=video.still)
    storage.put(video.index_key, found.index.to_bytes())
    facts = {
        name: getattr(found, name) for name in ("width", "height", "frame_count", "duration_s", "warning")
    }
    with claim.finishing():
        ingest.plan(
            video_id=video.pk, segments=reading.plan_segments(found.index), playable=found.playable, **facts
        )
        recording.save_found(video_id=video.pk, still=still, start=start)


@job(job_kinds.MAKE_PLAYABLE)
def make_playable(claim: Claim) -> None:
    video = video_of(claim)
    key = f"{video.folder}playable.mp4"
    with opened(video) as source, tempfile.TemporaryDirectory(prefix="va-") as folder:
        copy = Path(folder) / "playable.mp4"
        reading.write_playable_copy(source, index_of(video), copy, claim.report)
        storage.put_file(key, copy, "video/mp4")
    with claim.finishing():
        Video.objects.filter(pk=video.pk).update(playable_key=key)


@job(job_kinds.ATTACH)
def attach_video(claim: Claim) -> None:
    """Give frames and thumbnails to clips that came from imported embeddings."""
    video = video_of(claim)
    index = index_of(video)
    with claim.scope():
        clips = list(video.clips.order_by("start_s"))
    for clip in clips:
        if clip.start_s >= index.duration_s:
            raise JobFailed(
                f"An imported clip starts at {clip.start_s:g} s, but this file ends at {index.duration_s:g} s."
            )
        start = index.frame_at(clip.start_s)
        stop = (
            index.frame_count
            if clip.end_s >= index.duration_s
            else max(start + 1, index.frame_at(clip.end_s))
        )
        clip.start_frame, clip.end_frame = start, stop
        clip.frames = sorted(set(spread(start, stop, FRAMES_AN_IMPORTED_CLIP)))
    with opened(video) as source:
        starts = sorted({clip.start_frame or 0 for clip in clips})
        pictures = reading.read_frames(source, index, starts, short_side=THUMBNAIL_SIDE)
        for done, (start, picture) in enumerate(zip(starts, pictures, strict=True)):
            storage.put(video.thumbnail_key(start), reading.thumbnail(picture), "image/jpeg")
            claim.report(done / len(starts))
    with claim.finishing():
        ingest.save_attachment(video=video, clips=clips)
