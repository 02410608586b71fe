"""Asking a worker to look for likely mistakes in tracks, and saving its flags."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet

from labeling.catalog.models import Video
from labeling.catalog.selectors import lock_video
from labeling.jobs import services as jobs
from labeling.tracks import job_kinds
from labeling.tracks.models import ObjectClass, Track

# Lets a run of autosaves share one check.
CHECK_AFTER = timedelta(seconds=2)
# {frame, kind, strength, other}
Flag = dict[str, Any]


def check_soon(video: Video) -> None:
    jobs.enqueue_once(job_kinds.CHECK, project_id=video.project_id, delay=CHECK_AFTER, video=video.pk)


def check_again(*, object_class: ObjectClass) -> None:
    videos = Video.objects.filter(pk__in=object_class.tracks.values("video")).order_by("pk")
    for video in videos.select_for_update(no_key=True):
        object_class.tracks.filter(video=video).update(flags=None)
        check_soon(video)


def unchecked(video_id: int) -> QuerySet[Track]:
    """Deleted ones too, since other tracks' flags may name them."""
    return Track.objects.filter(video=video_id, flags__isnull=True, tracking=False)


def save_flags(*, video: Video, checked: Sequence[Track], flags: Mapping[int, list[Flag]]) -> None:
    """`flags` goes by track id, and for a neighbour of the checked tracks holds its swaps with them."""
    lock_video(video.pk)
    seen = {track.pk: track.revision_id for track in checked}
    rows = list(Track.objects.filter(Q(pk__in=[*seen, *flags]) | Q(suspicion__gt=0), video=video))
    fresh = {row.pk for row in rows if seen.get(row.pk) == row.revision_id}
    changed = []
    for row in rows:
        found = flags.get(row.pk, [])
        if row.pk not in fresh:
            found = [flag for flag in row.flags or [] if flag["other"] not in fresh] + [
                flag for flag in found if flag["other"] in fresh
            ]
        found = sorted(found, key=lambda flag: flag["frame"])
        if row.pk in fresh or row.flags not in (None, found):
            row.flags, row.suspicion = found, max((flag["strength"] for flag in found), default=0)
            changed.append(row)
    Track.objects.bulk_update(changed, ["flags", "suspicion"], batch_size=200)
    if unchecked(video.pk).exists():
        jobs.enqueue_once(job_kinds.CHECK, project_id=video.project_id, video=video.pk)
