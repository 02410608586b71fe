"""Tracking the stretches that edits have left waiting, all of a video's in one pass."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from django.conf import settings

from labeling.catalog.models import Video
from labeling.jobs.claims import Claim
from labeling.tracks import following, job_kinds
from labeling.tracks.following import Found
from labeling.tracks.models import Track
from labeling.tracks.state import State, Stretch
from workers import tracking
from workers.tasks import frames
from workers.tasks.runner import job
from workers.tasks.videos import index_of
from workers.tracking import Drawn, Followed, Stop

# The job that follows takes the rest.
TRACKS_A_JOB = 64
# On each side of the frames to fill. An imported track may have a keyframe on every frame.
KEYFRAMES_SHOWN = 32
LEAVING = (Stop.EXIT, Stop.CUT, Stop.CHANGEOVER)


def _legs(stretch: Stretch) -> Iterator[tuple[int, int]]:
    """The first and last frames to fill, with the keyframes that they start from."""
    reach, before, after = settings.VA_MAX_TRACKED_FRAMES, stretch.start - 1, stretch.stop
    ends_in_box = stretch.after and not stretch.closed
    if stretch.before and ends_in_box and after - before <= 2 * reach:
        yield before, after
        return
    if stretch.before:
        yield before, min(before + reach, after - 1)
    if ends_in_box:
        yield max(after - reach, stretch.start), after


def _objects(state: State, stretches: Sequence[Stretch]) -> list[Drawn]:
    """Stretches that meet at a keyframe are followed together."""
    joined: list[tuple[int, int]] = []
    for first, last in (leg for stretch in stretches for leg in _legs(stretch)):
        joined.append((joined.pop()[0] if joined and joined[-1][1] == first else first, last))
    keys, objects = state.keyframes, []
    at = [key.frame for key in keys]
    # The places in `keys` that begin an unbroken time in view.
    breaks = [0] + [
        n
        for n in range(1, len(keys))
        if keys[n].outside or keys[n - 1].outside or at[n] - at[n - 1] > 2 * settings.VA_MAX_TRACKED_FRAMES
    ]
    for first, last in joined:
        low, high = bisect_left(at, first), bisect_left(at, last + 1)
        start = max([low - KEYFRAMES_SHOWN, *(n for n in breaks if n <= low)])
        shown = keys[start : min([high + KEYFRAMES_SHOWN, *(n for n in breaks if n >= high)])]
        objects.append(
            Drawn(np.array([k.frame for k in shown]), np.array([k.box for k in shown]), first, last)
        )
    return objects


def _found(stretch: Stretch, objects: Sequence[Drawn], results: Sequence[Followed]) -> Found:
    own = [
        r for o, r in zip(objects, results, strict=True) if o.first < stretch.stop and o.last >= stretch.start
    ]
    at = np.concatenate([each.frames for each in own])
    rows = np.concatenate([np.column_stack([each.boxes, each.confidence]) for each in own])
    inside = (stretch.start <= at) & (at < stretch.stop)
    stop = own[-1].stop_after if stretch.before else own[0].stop_before
    return Found(at[inside], rows[inside], str(stop), left=stop in LEAVING)


def _follow(
    footage: tracking.Footage, tracks: Sequence[Track], progress: Callable[[float], None]
) -> dict[str, dict[Stretch, Found]]:
    stretches = [following.waiting_stretches(track.state, len(footage.times)) for track in tracks]
    objects = [_objects(track.state, own) for track, own in zip(tracks, stretches, strict=True)]
    results = iter(tracking.follow(footage, [each for own in objects for each in own], progress=progress))
    found = {}
    for track, waiting, own in zip(tracks, stretches, objects, strict=True):
        followed = [next(results) for _ in own]
        found[track.key] = {stretch: _found(stretch, own, followed) for stretch in waiting}
    return found


@job(job_kinds.FOLLOW)
def follow_tracks(claim: Claim, video: int) -> None:
    with claim.scope():
        tracks = list(
            following.waiting_tracks(video).select_related("revision").order_by("edited")[:TRACKS_A_JOB]
        )
        source_video = Video.objects.filter(pk=video).first()
        if source_video is None:
            with claim.finishing():
                return
        changes_s = list(
            source_video.events.filter(name__icontains="changeover").values_list("start_s", flat=True)
        )
    footage = frames.footage_of(source_video, sorted(map(index_of(source_video).frame_at, changes_s)))
    found, errors = {}, {}
    try:
        found = _follow(footage, tracks, claim.report)
    except ValueError:
        # One box that cannot be followed must not hold up the others.
        for track in tracks:
            try:
                found |= _follow(footage, [track], claim.report)
            except ValueError as error:
                errors[track.revision_id] = str(error)
    with claim.finishing():
        following.save_found(video=source_video, job=claim.job, found=found, errors=errors)
