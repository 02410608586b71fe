"""What a reviewer is shown of a track: its flags, its speed and its crops."""

from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from django.db.models import F

from labeling.catalog.models import Video
from labeling.jobs.claims import Claim
from labeling.tracks import checking, job_kinds
from labeling.tracks.boxes import Boxes, boxes_of
from labeling.tracks.models import ObjectClass, Track
from labeling.tracks.selectors import live_tracks, tracks_between
from labeling.tracks.state import Span, clipped
from workers import tracking
from workers.tasks import frames
from workers.tasks.runner import call, job
from workers.tasks.videos import index_of
from workers.video.display import Picture

TRACKS_A_JOB = 200
# Neighbours are looked at this many frames beyond the tracks being checked.
MARGIN = 60
TRACKS_TO_LEARN_FROM = 100
FRAMES_TO_LEARN_FROM = 600
MAX_FLAGS = 100
MAX_POINTS = 1000
CROPS, FLAGS_CROPPED = 12, 6
CROP_SIDE = 160
CROP_MARGIN = 0.15
MOVING = {"last_frame__gt": F("first_frame")}


def _speed_limit(object_class: ObjectClass, video: Video) -> float | None:
    """Learned in this video, since another's camera may stand nearer."""
    if object_class.speed_limit:
        return object_class.speed_limit
    among = live_tracks().filter(video=video, object_class=object_class, tracking=False, **MOVING)
    tracks = list(among.select_related("revision").order_by("-pk")[:TRACKS_TO_LEARN_FROM])
    openings = np.unique([track.first_frame + np.arange(FRAMES_TO_LEARN_FROM) for track in tracks])
    times = index_of(video).times
    seen = boxes_of([track.state for track in tracks], openings)
    return tracking.learn_speed_limit(tracking.speeds(each.frames, each.boxes, times) for each in seen)


def _around(tracks: Sequence[Track]) -> list[Span]:
    spans: list[Span] = []
    for track in sorted(tracks, key=lambda each: each.first_frame):
        start, stop = max(0, track.first_frame - MARGIN), track.last_frame + 1 + MARGIN
        if spans and start <= spans[-1].stop:
            start, stop = spans[-1].start, max(stop, spans.pop().stop)
        spans.append(Span(start, stop))
    return spans


@job(job_kinds.CHECK)
def check_tracks(claim: Claim, video: int) -> None:
    with claim.scope():
        source_video = Video.objects.filter(pk=video).first()
        if source_video is None:
            with claim.finishing():
                return
        checked = list(
            checking.unchecked(video).select_related("revision").order_by("first_frame")[:TRACKS_A_JOB]
        )
        tracks = [each for each in checked if not each.deleted and each.last_frame > each.first_frame]
        spans, own = _around(tracks), {track.pk for track in tracks}
        if spans:
            others = tracks_between(video_id=video, start=spans[0].start, stop=spans[-1].stop).filter(
                **MOVING
            )
            extents = others.exclude(pk__in=own).values_list("pk", "first_frame", "last_frame")
            near = [pk for pk, first, last in extents if clipped(spans, first, last + 1)]
            tracks += others.filter(pk__in=near, tracking=False).select_related("revision")
        watched = np.concatenate([np.empty(0, np.int64), *(np.arange(*span) for span in spans)])
        pairs = [
            pair for pair in zip(tracks, boxes_of([t.state for t in tracks], watched), strict=True) if pair[1]
        ]
        classes = ObjectClass.objects.filter(pk__in={track.object_class_id for track in tracks})
        limits = {each.pk: limit for each in classes if (limit := _speed_limit(each, source_video))}
    flags = _flags(source_video, pairs, limits) if pairs else {}
    with claim.finishing():
        checking.save_flags(video=source_video, checked=checked, flags=flags)


def _flags(
    video: Video, pairs: Sequence[tuple[Track, Boxes]], limits: dict[Any, float]
) -> dict[int, list[checking.Flag]]:
    plain = [tracking.Track(boxes.frames, boxes.boxes, track.object_class_id) for track, boxes in pairs]
    found = tracking.check_tracks(frames.footage_of(video), plain, speed_limits=limits)
    return {
        track.pk: [
            {
                "frame": int(flag.frame),
                "kind": str(flag.kind),
                "strength": round(min(float(flag.strength), 1000), 3),
                "other": None if flag.other is None else pairs[flag.other][0].pk,
            }
            for flag in sorted(flags, key=lambda flag: -flag.strength)[:MAX_FLAGS]
        ]
        for (track, _), flags in zip(pairs, found, strict=True)
    }


def _track(track_id: int) -> Track:
    return Track.objects.select_related("revision", "video", "object_class").get(pk=track_id)


@call
def track_speeds(track_id: int) -> dict[str, Any]:
    track = _track(track_id)
    [boxes] = boxes_of([track.state])
    speeds = tracking.speeds(boxes.frames, boxes.boxes, index_of(track.video).times)
    parts = np.array_split(np.arange(len(speeds)), min(len(speeds), MAX_POINTS))
    shown = [part[speeds[part].argmax()] for part in parts]
    return {
        "frames": boxes.frames[shown].tolist(),
        "speeds": np.nan_to_num(speeds[shown], posinf=0).round(2).tolist(),
        "limit": _speed_limit(track.object_class, track.video),
    }


@call
def track_strip(track_id: int, folder: str) -> list[dict[str, Any]]:
    track = _track(track_id)
    shown = np.concatenate([np.arange(*span) for span in track.state.spans])
    flagged = [
        flag["frame"] for flag in sorted(track.flags or [], key=lambda f: -f["strength"])[:FLAGS_CROPPED]
    ]
    after = shown.searchsorted(flagged)
    places = np.concatenate([np.linspace(0, len(shown) - 1, CROPS).round().astype(int), after - 1, after])
    [boxes] = boxes_of([track.state], np.unique(shown[places.clip(0, len(shown) - 1)]))
    keys = {frame: f"{folder}strips/{track.revision_id}/{frame}.jpg" for frame in boxes.frames.tolist()}
    frames.store(folder, zip(keys.values(), _crops(track.video, boxes), strict=True))
    return [{"frame": frame, "key": key} for frame, key in keys.items()]


def _crops(video: Video, boxes: Boxes) -> Iterator[Picture]:
    """Each box with a margin, black where it lies beyond the picture."""
    for picture, (x, y, width, height) in zip(
        frames.read(video, boxes.frames.tolist(), short_side=None), boxes.boxes, strict=True
    ):
        size = np.array([width, height]) * (1 + 2 * CROP_MARGIN)
        scale = CROP_SIDE / size.max()
        move = [
            [scale, 0, -scale * (x - width * CROP_MARGIN)],
            [0, scale, -scale * (y - height * CROP_MARGIN)],
        ]
        shape = np.ceil(size * scale).astype(int).clip(1, CROP_SIDE).tolist()
        yield np.asarray(cv2.warpAffine(picture, np.array(move), shape), np.uint8)
