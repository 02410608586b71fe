"""Saving tracks. Every change, whether a person's, an import's or the tracker's, ends in `store`."""

from collections.abc import Mapping

import numpy as np

from labeling.catalog.frames import check_frames
from labeling.catalog.models import Video
from labeling.catalog.selectors import lock_video
from labeling.errors import Refusal
from labeling.jobs import services as jobs
from labeling.organizations.models import User
from labeling.review import services as review
from labeling.tracks import checking, job_kinds, statements
from labeling.tracks.boxes import ROW
from labeling.tracks.classes import check_attributes
from labeling.tracks.models import ObjectClass, Run, Track
from labeling.tracks.selectors import in_full
from labeling.tracks.state import ABSENT, State

TRACKER = "tracker"
COLUMNS = [
    *("revision", "object_class", "first_frame", "last_frame", "deleted", "edited", "operation"),
    *("tracking", "tracking_error", "least_trusted_frame", "flags", "suspicion"),
]


def locked_tracks(*, video: Video, keys: list[str]) -> dict[str, Track]:
    """Deleted ones too. The video's lock covers all of its tracks and statements."""
    lock_video(video.pk)
    return {track.key: track for track in in_full(Track.objects.filter(video=video, key__in=keys))}


def add_tracks(*, video: Video, author: User, source: str, states: Mapping[str, State]) -> list[Track]:
    """Add tracks as they are, without tracking. A key that the video has is skipped, unless its track was deleted."""
    held = locked_tracks(video=video, keys=list(states))
    new = {key: state for key, state in states.items() if key not in held or held[key].deleted}
    check_states(video=video, states=list(new.values()))
    store(video=video, author=author, source=source, tracks=held, states=new)
    return [held[key] for key in new]


def check_states(*, video: Video, states: list[State]) -> None:
    classes = ObjectClass.objects.filter(project=video.project_id).in_bulk({s.object_class for s in states})
    for state in states:
        if state.object_class not in classes:
            raise Refusal("unknown_class", f"This project has no class {state.object_class}.")
        frames = [keyframe.frame for keyframe in state.keyframes]
        if frames != sorted(set(frames)):
            raise Refusal(
                "bad_keyframes", "A track has two keyframes on one frame, or they are out of order."
            )
        if all(keyframe.outside for keyframe in state.keyframes):
            raise Refusal("bad_keyframes", "A track needs a keyframe that is not outside. Delete it instead.")
        check_frames(video, frames)
        check_attributes(object_class=classes[state.object_class], state=state)


def store(
    *,
    video: Video,
    author: User,
    source: str,
    tracks: dict[str, Track],
    states: Mapping[str, State],
    operation: str | None = "",
) -> None:
    """Give each key its state, adding new tracks to `tracks`. The tracker's own saves have no `operation`."""
    if not states:
        return
    before = {key: tracks[key].state for key in states if key in tracks}
    rows = [
        tracks.setdefault(key, Track(project_id=video.project_id, video=video, key=key)) for key in states
    ]
    edits = [review.Edit(row, video.pk, states[row.key].to_content()) for row in rows]
    review.revise(edits=edits, author=author, source=source)
    runs = Run.objects.in_bulk({part.run for state in states.values() for part in state.parts})
    for row in rows:
        state = states[row.key]
        row.object_class_id, row.deleted = state.object_class, state.deleted
        row.first_frame, row.last_frame = state.spans[0].start, state.spans[-1].stop - 1
        row.tracking, row.tracking_error = bool(state.waiting) and not state.deleted, ""
        row.least_trusted_frame, row.flags, row.suspicion = _least_trusted(state, runs), None, 0
        if operation is not None:
            row.edited, row.operation = row.revision_id, operation
    Track.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["video", "key"], update_fields=COLUMNS, batch_size=2000
    )
    statements.void(video=video, author=author, before=before, after=states)
    if any(row.tracking for row in rows):
        follow_soon(video)
    if not all(row.tracking for row in rows):
        checking.check_soon(video)


def _least_trusted(state: State, runs: Mapping[int, Run]) -> int | None:
    lows = []
    for start, stop, run in state.parts:
        if run != ABSENT:
            trust = np.frombuffer(runs[run].rows, ROW)[start - runs[run].start : stop - runs[run].start, 4]
            lows.append((trust.min(), start + int(trust.argmin())))
    return min(lows)[1] if lows else None


def follow_soon(video: Video, *, ending: int = 0) -> None:
    """One job at a time tracks a video. As it ends, under the video's lock, it looks for what has come since."""
    same = jobs.pending_jobs().filter(
        project_id=video.project_id, kind=job_kinds.FOLLOW.name, arguments={"video": video.pk}
    )
    if not same.exclude(pk=ending).exists():
        jobs.enqueue(job_kinds.FOLLOW, project_id=video.project_id, video=video.pk)
