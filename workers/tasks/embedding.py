"""Finding and embedding clips. The next batch is decoded while the encoder works on this one."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labeling import storage
from labeling.catalog import ingest, job_kinds, spaces
from labeling.catalog.models import Clip, Project, Space, Video
from labeling.catalog.selectors import lock_project
from labeling.jobs.claims import Claim, JobFailed
from workers import video as reading
from workers.encoders import Encoder, with_context
from workers.tasks import memory, videos
from workers.tasks.batching import ahead, in_batches
from workers.tasks.runner import Batch, batch_job, job, settling

# After this a worker looks at the queue afresh. More urgent work, or another organization's, ends it sooner.
BATCH_SECONDS = 30
PICTURE_SIDE = 256


def _pictures(
    video: Video, index: reading.FrameIndex, clips: list[Clip], encoder: Encoder
) -> list[NDArray[np.uint8]]:
    """Read what the encoder is to see of each clip."""
    count = encoder.frames_per_clip
    wanted = [
        videos.spread(c.start_frame or 0, c.end_frame or 0, count) if count else c.frames for c in clips
    ]
    frames = sorted({frame for each in wanted for frame in each})
    with videos.opened(video) as source:
        read = dict(
            zip(frames, reading.read_frames(source, index, frames, short_side=PICTURE_SIDE), strict=True)
        )
    return [np.stack([read[frame] for frame in each]) for each in wanted]


@dataclass
class Segment:
    claim: Claim
    video: Video
    frames: range
    clips: list[Clip]
    pictures: list[NDArray[np.uint8]]
    # For each clip, the entry of `pictures` that stands for it: an unchanged picture is embedded once.
    rows: list[int]


def _decode(claim: Claim, encoder: Encoder) -> Segment:
    video = videos.video_of(claim)
    index = videos.index_of(video)
    segment = Segment(
        claim, video, range(claim.job.arguments["start"], claim.job.arguments["stop"]), [], [], []
    )
    with videos.opened(video) as source:
        for found in reading.analyse(source, index, segment.frames):
            storage.put(video.thumbnail_key(found.start_frame), found.thumbnail, "image/jpeg")
            extent = {
                name: getattr(found, name)
                for name in ("start_frame", "end_frame", "start_s", "end_s", "frames")
            }
            segment.clips.append(Clip(video=video, **extent))
            if not found.same_as_previous:
                segment.pictures.append(found.pictures)
            segment.rows.append(len(segment.pictures) - 1)
            claim.report((found.end_frame - segment.frames.start) / len(segment.frames))
    if encoder.frames_per_clip:
        segment.pictures = _pictures(video, index, segment.clips, encoder)
        segment.rows = list(range(len(segment.clips)))
    return segment


@batch_job(job_kinds.ANALYSE)
def find_clips(batch: Batch) -> None:
    with batch.first.scope():
        space = Project.objects.get(pk=batch.first.job.project_id or 0).current_space
        encoder = memory.encoder_of(space)

    def decoded() -> Iterator[tuple[Segment, int]]:
        for claim in batch.claims(for_seconds=BATCH_SECONDS):
            with settling(claim):
                segment = _decode(claim, encoder)
                yield segment, sum(map(len, segment.pictures))

    for segments in ahead(in_batches(decoded(), encoder.batch_frames)):
        with settling(*(segment.claim for segment in segments)):
            vectors = _embed(encoder, [pictures for segment in segments for pictures in segment.pictures])
            for segment in segments:
                own, vectors = np.split(vectors, [len(segment.pictures)])
                with settling(segment.claim), segment.claim.finishing():
                    ingest.save_segment(
                        video=segment.video,
                        segment=segment.frames,
                        space_id=space.pk,
                        clips=segment.clips,
                        clip_vectors=_in_context(segment.clips, own[segment.rows]),
                    )


def _embed(encoder: Encoder, clips: list[NDArray[np.uint8]]) -> NDArray[Any]:
    return encoder.embed_clips(clips) if clips else np.empty((0, encoder.dimension), np.float32)


def _in_context(clips: list[Clip], vectors: NDArray[Any]) -> NDArray[Any]:
    return with_context(vectors, *np.reshape([(c.video_id, c.start_s, c.end_s) for c in clips], (-1, 3)).T)


@job(job_kinds.EMBED)
def embed_clips(claim: Claim, space: int, start: int, stop: int) -> None:
    """Embed existing clips with another encoder than the one that found them."""
    with claim.scope():
        target = Space.objects.get(pk=space)
        encoder = memory.encoder_of(target)
        missing = spaces.unembedded(target).filter(ordinal__gte=start, ordinal__lt=stop)
        clips = list(missing.select_related("video").order_by("video", "start_s"))
    if unseen := next((clip for clip in clips if clip.start_frame is None), None):
        raise JobFailed(f"“{unseen.video.name}” has only imported embeddings. Upload its file.")

    def read() -> Iterator[tuple[NDArray[np.uint8], int]]:
        for video, group in groupby(clips, lambda clip: clip.video):
            index = videos.index_of(video)
            for some in in_batches(((clip, 1) for clip in group), 32):
                yield from ((each, len(each)) for each in _pictures(video, index, some, encoder))

    vectors = _embed(encoder, [])
    for pictures in ahead(in_batches(read(), encoder.batch_frames)):
        vectors = np.concatenate([vectors, _embed(encoder, pictures)])
        claim.report(len(vectors) / len(clips))
    with claim.finishing():
        spaces.add_vectors(
            project=lock_project(target.project_id),
            space_id=space,
            clips=clips,
            clip_vectors=_in_context(clips, vectors),
        )
