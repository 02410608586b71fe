"""Saving what the tracker found."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.dispatch import receiver
from numpy.typing import NDArray

from labeling.catalog.models import Video
from labeling.catalog.selectors import lock_video
from labeling.events import job_stopped
from labeling.jobs.models import Job
from labeling.organizations.models import User
from labeling.tracks import checking, job_kinds, services
from labeling.tracks.boxes import ROW
from labeling.tracks.models import Run, Track
from labeling.tracks.state import ABSENT, Part, Span, State, Stretch, clipped


@dataclass(frozen=True)
class Found:
    """The tracker's answer for one stretch."""

    frames: NDArray[np.int64]  # (n,) ascending, inside the stretch
    rows: NDArray[np.floating]  # (n, 5) as in a run
    stop: str  # why it stopped at the stretch's open end, if it has one
    # The object left, so nothing is interpolated towards the keyframe that closes the stretch.
    left: bool


def waiting_tracks(video_id: int) -> QuerySet[Track]:
    return Track.objects.filter(video=video_id, tracking=True)


def waiting_stretches(state: State, frame_count: int) -> list[Stretch]:
    return [each for each in state.stretches(frame_count) if clipped(state.waiting, each.start, each.stop)]


def save_found(
    *, video: Video, job: Job, found: Mapping[str, Mapping[Stretch, Found]], errors: Mapping[int, str]
) -> None:
    """An answer counts only if its stretch still has the same ends and still waits. Errors go by revision."""
    tracks = services.locked_tracks(video=video, keys=list(found))
    by_author: dict[User, dict[str, State]] = defaultdict(dict)
    for key, track in tracks.items():
        waiting = waiting_stretches(track.state, video.frame_count or 0)
        if track.tracking and (not waiting or any(each in found[key] for each in waiting)):
            by_author[track.revision.author][key] = _filled(video, track.state, waiting, found[key])
    for author, states in by_author.items():
        services.store(
            video=video, author=author, source=services.TRACKER, tracks=tracks, states=states, operation=None
        )
    for revision, error in errors.items():
        _give_up(video, waiting_tracks(video.pk).filter(revision=revision), error)
    if waiting_tracks(video.pk).exists():
        services.follow_soon(video, ending=job.pk)


def _filled(
    video: Video, state: State, stretches: Sequence[Stretch], found: Mapping[Stretch, Found]
) -> State:
    parts: list[Part] = []
    waiting = [Span(each.start, each.stop) for each in stretches if each not in found]
    (first_stop, last_stop), done = state.stops, 0
    for stretch in (each for each in stretches if each in found):
        answer = found[stretch]
        parts += clipped(state.parts, done, stretch.start)
        breaks = np.flatnonzero(np.diff(answer.frames) > 1) + 1
        for frames, rows in zip(np.split(answer.frames, breaks), np.split(answer.rows, breaks), strict=True):
            if len(frames):
                run = Run.objects.create(
                    video=video, start=int(frames[0]), rows=rows.astype(ROW.base).tobytes()
                )
                parts.append(Part(run.start, run.start + len(frames), run.pk))
        end = int(answer.frames[-1]) + 1 if len(answer.frames) else stretch.start
        if stretch.closed and answer.left and end < stretch.stop:
            parts.append(Part(end, stretch.stop, ABSENT))
        first_stop = first_stop if stretch.before else answer.stop
        last_stop = last_stop if stretch.after else answer.stop
        done = stretch.stop
    parts += clipped(state.parts, done, video.frame_count or 0)
    return replace(state, parts=tuple(parts), waiting=tuple(waiting), stops=(first_stop, last_stop))


def _give_up(video: Video, tracks: QuerySet[Track], error: str) -> None:
    tracks.update(tracking=False, tracking_error=error)
    checking.check_soon(video)


def try_again(*, track: Track) -> None:
    video = lock_video(track.video_id)
    if Track.objects.filter(pk=track.pk).exclude(tracking_error="").update(tracking=True, tracking_error=""):
        services.follow_soon(video)


@receiver(job_stopped)
def _show_failure(job: Job, **_: Any) -> None:
    if job.kind == job_kinds.FOLLOW.name and Video.objects.filter(pk=job.arguments["video"]).exists():
        video = lock_video(job.arguments["video"])
        _give_up(video, waiting_tracks(video.pk), job.error)
