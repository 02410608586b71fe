"""Finding a mask's pixels. Nothing is saved, and each call names all the work so far, so any worker can answer."""

from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.db.models import F
from django.db.models.functions import Abs

from labeling import interactive
from labeling.catalog.frames import check_frames
from labeling.catalog.models import Video
from labeling.errors import Refusal
from labeling.jobs import services as jobs
from labeling.masks import job_kinds
from labeling.masks.selectors import live_masks
from labeling.masks.services import check_size
from labeling.review.models import REJECTED
from labeling.tracks.boxes import boxes_of
from labeling.tracks.models import Track

ASKED_AHEAD_S = 600


@dataclass(frozen=True)
class TrackStart:
    start: dict[str, Any]
    carried_from: int | None = None


def prepare(*, video: Video, frame: int, wait: bool) -> None:
    check_frames(video, [frame])
    if wait:
        interactive.call("open_for_masks", video_id=video.pk, frame=frame)
    elif cache.add(f"masks:{video.organization_id}:{video.source_key}:{frame}", True, ASKED_AHEAD_S):
        jobs.enqueue(job_kinds.PREPARE, project_id=None, video=video.pk, frame=frame)


def refine(*, video: Video, frame: int, start: dict[str, Any], **work: Any) -> dict[str, Any]:
    check_frames(video, [frame])
    if mask := start.get("mask"):
        check_size(video, mask)
        start = start | {"mask": mask.to_coco()}
    return interactive.call("refine_mask", video_id=video.pk, frame=frame, start=start, **work)


def track_start(*, track: Track, frame: int) -> TrackStart:
    """The track's box on the frame and, to be carried into it, its nearest mask that no reviewer rejected."""
    others = live_masks().filter(track=track).exclude(frame=frame).exclude(REJECTED)
    nearest = others.select_related("revision").order_by(Abs(F("frame") - frame), "frame", "-pk").first()
    frames = sorted([frame, nearest.frame]) if nearest else [frame]
    boxes = {placed.frame: placed.box for placed in boxes_of([track.state], frames)[0]}
    if frame not in boxes:
        raise Refusal("no_box", f"This track has no box on frame {frame}.")
    if nearest is None:
        return TrackStart({"box": boxes[frame]})
    source = boxes.get(nearest.frame, nearest.box)
    return TrackStart(
        {"box": boxes[frame], "mask": nearest.state.rle.to_coco(), "mask_box": source}, nearest.frame
    )
