"""Turning the tracks that a scan found into a person's own."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from labeling.catalog.selectors import lock_video
from labeling.errors import Refusal
from labeling.organizations.models import User
from labeling.tracks import services as tracks
from labeling.tracks.boxes import boxes_of
from labeling.tracks.classes import accepted
from labeling.tracks.selectors import live_statements, tracks_between
from labeling.tracks.serializers import MAX_KEYFRAMES
from labeling.tracks.state import Keyframe, State
from models_registry.detectors.models import FoundTrack, Scan
from models_registry.detectors.scans import found_tracks
from models_registry.detectors.suggestions import SAME_OBJECT
from workers.boxes import Floats, interpolated, overlap


def accept(*, scan: Scan, author: User, ids: Sequence[int]) -> dict[str, int]:
    """One that has its track already is skipped, so a repeat changes nothing."""
    video = lock_video(scan.video_id)
    chosen = list(found_tracks().filter(scan=scan, pk__in=ids).select_related("object_class").order_by("pk"))
    if len(chosen) < len(set(ids)):
        raise Refusal("unknown_track", "This scan found no such track.")
    states = {f"{scan.track_prefix}{each.pk}": state for each in chosen if (state := _state(scan, each))}
    added = tracks.add_tracks(
        video=video, author=author, source=f"detector-v{scan.version.number}", states=states
    )
    return {"accepted": len(added), "skipped": len(chosen) - len(added)}


def _state(scan: Scan, found: FoundTrack) -> State | None:
    """It is outside on the frames that people have dealt with. None if that is most of them."""
    rows = np.array(found.sightings, float)
    frames = np.arange(int(rows[0, 0]), int(rows[-1, 0]) + 1)
    boxes = interpolated(frames.astype(float), rows[:, 0], rows[:, 1:]).round(1)
    taken = _dealt_with(scan, frames, boxes)
    if taken.mean() > 0.5:
        return None
    free = ~taken
    free_before, free_after = np.r_[False, free[:-1]], np.r_[free[1:], False]
    seen = np.isin(frames, rows[:: 1 + 2 * len(rows) // MAX_KEYFRAMES, 0])
    keyed = np.where(free, seen | ~free_before | ~free_after, free_before)
    values = accepted(found.object_class, found.attributes)
    changing = [each["name"] for each in found.object_class.attributes if each["per_frame"]]
    on_frames = {name: values.pop(name) for name in changing if name in values}
    keyframes = tuple(
        Keyframe(int(frames[n]), tuple(boxes[n].tolist()), bool(taken[n]), drawn=False, attributes=on_frames)
        for n in np.flatnonzero(keyed)
    )
    return State(found.object_class_id, keyframes, values)


def _dealt_with(scan: Scan, frames: NDArray[np.int64], boxes: Floats) -> NDArray[np.bool_]:
    """The frames that are marked as complete or empty, or that have a box on this object."""
    start, stop = int(frames[0]), int(frames[-1]) + 1
    marked = live_statements().filter(video=scan.video_id, frame__gte=start, frame__lt=stop)
    taken = np.isin(frames, list(marked.values_list("frame", flat=True)))
    # The scan's own tracks are other objects, however close they pass.
    others = tracks_between(video_id=scan.video_id, start=start, stop=stop).exclude(
        key__startswith=scan.track_prefix
    )
    for other in boxes_of([track.state for track in others.select_related("revision")], frames):
        places = other.frames - start
        taken[places] |= overlap(boxes[places], other.boxes) >= SAME_OBJECT
    return taken
