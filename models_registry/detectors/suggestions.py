"""Boxes that a detector proposes on a frame. A person accepts one by saving it as a track."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from django.db.models import Exists, OuterRef
from django.dispatch import receiver

from labeling import interactive
from labeling.catalog.frames import check_frames
from labeling.catalog.models import Video
from labeling.events import frames_sampled
from labeling.jobs import services as jobs
from labeling.jobs.models import Queue
from labeling.tracks.classes import accepted
from labeling.tracks.models import Track
from labeling.tracks.sampling import live_samples
from labeling.tracks.selectors import boxes_by_frame, live_classes, live_statements
from models_registry.detectors.models import Suggestions
from models_registry.detectors.selectors import suggesting_detector
from models_registry.events import detector_trained, version_live
from models_registry.versions.models import Version
from workers.boxes import overlap

SUGGEST = jobs.JobKind("suggest_boxes", Queue.BULK, priority=8, cancellable=True)
# The next frames to label, of the sampled ones and of the stills each. Later ones are done when they are opened.
AHEAD = 400
# Two boxes whose intersection over union reaches this are on one object.
SAME_OBJECT = 0.5


class Found(TypedDict):
    object_class: int
    box: list[float]  # x, y, width, height in display pixels
    score: float
    attributes: dict[str, str]


def store(*, version: Version, video_id: int, found: Mapping[int, Sequence[Found]]) -> None:
    """Make what the version found on each of these frames their suggestions."""
    rows = [
        Suggestions(project_id=version.project_id, video_id=video_id, frame=n, version=version, found=boxes)
        for n, boxes in sorted(found.items())
    ]
    Suggestions.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["video", "frame"], update_fields=["version", "found"]
    )


def in_live_classes(found: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Without the classes that have been deleted since the version learned them."""
    classes = live_classes().in_bulk({each["object_class"] for each in found})
    return [
        {**each, "name": own.name, "attributes": accepted(own, each["attributes"])}
        for each in found
        if (own := classes.get(each["object_class"]))
    ]


def on_frame(*, video: Video, frame: int, covered: bool) -> dict[str, Any]:
    """With `covered`, also those that a box on the frame stands for already."""
    check_frames(video, [frame])
    if (version := suggesting_detector(video.project_id)) is None:
        return {"version": None, "results": []}
    held = Suggestions.objects.filter(video=video, frame=frame)
    if not held.filter(version=version).exists():
        found = interactive.call("detect_in_frame", version_id=version.pk, video_id=video.pk, frame=frame)
        store(version=version, video_id=video.pk, found={frame: found})
    row = held.select_related("version").get()
    offered = [each for each in in_live_classes(_keyed(row)) if not _is_dismissed(row, each)]
    if not covered:
        drawn = boxes_by_frame(video_id=video.pk, frames=[frame])[frame]
        keys, boxes = {track.key for track, _ in drawn}, [placed.box for _, placed in drawn]
        offered = [each for each in offered if each["key"] not in keys and not _repeats(each["box"], boxes)]
    return {"version": row.version.number, "results": offered}


def _keyed(row: Suggestions) -> list[dict[str, Any]]:
    """Each with a track's key, so that accepting it twice makes one track. A deleted track's is not used again."""
    prefix = f"found-{row.version_id}-{row.frame}-"
    deleted = Track.objects.filter(video=row.video_id, key__startswith=prefix, deleted=True)
    spent, keyed = set(deleted.values_list("key", flat=True)), []
    for place, each in enumerate(row.found):
        keys = (f"{prefix}{place}-{attempt}" for attempt in range(len(spent) + 1))
        keyed.append(each | {"key": next(key for key in keys if key not in spent)})
    return keyed


def _repeats(box: Sequence[float], others: Sequence[Sequence[float]]) -> bool:
    return bool(others) and bool(overlap(np.array(box), np.array(others)).max() >= SAME_OBJECT)


def _is_dismissed(row: Suggestions, found: Mapping[str, Any]) -> bool:
    alike = [each["box"] for each in row.dismissed if each["object_class"] == found["object_class"]]
    return _repeats(found["box"], alike)


def dismiss(*, video: Video, frame: int, keys: Sequence[str], dismissed: bool) -> None:
    """Or bring them back. The key of a suggestion that another version has replaced does nothing."""
    if row := Suggestions.objects.select_for_update().filter(video=video, frame=frame).first():
        named = {key.rpartition("-")[0] for key in keys}
        chosen = [
            {"object_class": each["object_class"], "box": each["box"]}
            for each in _keyed(row)
            if each["key"].rpartition("-")[0] in named
        ]
        row.dismissed = [each for each in row.dismissed if each not in chosen] + (chosen if dismissed else [])
        row.save(update_fields=["dismissed"])


def due(version: Version, most: int) -> dict[int, list[int]]:
    """By video, frames that people will label next and that this version has not looked at."""
    here = {"video": OuterRef("video"), "frame": OuterRef("frame")}
    unmarked = ~Exists(live_statements().filter(**here))
    seen = Exists(Suggestions.objects.filter(version=version, **here))
    # A camera's queued frames are stills that came with suggestions.
    stills = Suggestions.objects.filter(video__still=True, video__deleted_at=None)
    waiting = [
        (video, frame)
        for rows in (stills, live_samples().filter(kept=True))
        for video, frame, done in rows.filter(unmarked, project=version.project_id)
        .order_by("video", "frame")
        .values_list("video", "frame", seen)[:AHEAD]
        if not done
    ]
    by_video = defaultdict(list)
    for video, frame in list(dict.fromkeys(waiting))[:most]:
        by_video[video].append(frame)
    return by_video


def suggest_soon(project_id: int) -> None:
    if (version := suggesting_detector(project_id)) and due(version, 1):
        jobs.enqueue_once(SUGGEST, project_id=project_id)


@receiver([detector_trained, version_live])
def _after_new_version(version: Version, **_: Any) -> None:
    if not version.deployment.concept_id:
        suggest_soon(version.project_id)


@receiver(frames_sampled)
def _after_sampling(project_id: int, **_: Any) -> None:
    suggest_soon(project_id)
