from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from django.db.models import Count, Q, QuerySet

from labeling.catalog.models import Project, Video
from labeling.review.models import APPROVED, REJECTED, UNSIGNED
from labeling.tracks.boxes import Placed, boxes_of
from labeling.tracks.models import FrameStatement, ObjectClass, Statement, Track

A = TypeVar("A", Track, FrameStatement)
STATUSES = {"unsigned": UNSIGNED, "approved": APPROVED, "rejected": REJECTED}


def live_classes() -> QuerySet[ObjectClass]:
    return ObjectClass.objects.filter(deleted_at=None)


def live_tracks() -> QuerySet[Track]:
    return Track.objects.filter(deleted=False, video__deleted_at=None, object_class__deleted_at=None)


def live_statements() -> QuerySet[FrameStatement]:
    return FrameStatement.objects.filter(statement__isnull=False, video__deleted_at=None)


def in_full(annotations: QuerySet[A]) -> QuerySet[A]:
    return annotations.select_related("revision__author", "revision__sign_off__reviewer")


def tracks_between(*, video_id: int, start: int, stop: int) -> QuerySet[Track]:
    return live_tracks().filter(video=video_id, first_frame__lt=stop, last_frame__gte=start)


def _trusted(project: Project) -> Q:
    return (APPROVED | UNSIGNED) if project.solo else APPROVED


def signed_tracks(*, project: Project) -> QuerySet[Track]:
    """Those whose own check is done. Their boxes count on the frames of `training_frames`."""
    return live_tracks().filter(_trusted(project), project=project, tracking=False)


def signed_statements(*, project: Project) -> QuerySet[FrameStatement]:
    return live_statements().filter(_trusted(project), project=project)


def boxes_by_frame(*, video_id: int, frames: Iterable[int]) -> dict[int, list[tuple[Track, Placed]]]:
    """Every box on each of these frames, signed or not, by ascending frame."""
    found: dict[int, list[tuple[Track, Placed]]] = {frame: [] for frame in sorted(frames)}
    if wanted := list(found):
        around = tracks_between(video_id=video_id, start=wanted[0], stop=wanted[-1] + 1)
        tracks = list(in_full(around).order_by("pk"))
        for track, boxes in zip(tracks, boxes_of([each.state for each in tracks], wanted), strict=True):
            for placed in boxes:
                found[placed.frame].append((track, placed))
    return found


def training_frames(*, project: Project, video: Video) -> dict[int, list[tuple[Track, Placed]]]:
    """The frames that a version may learn from, empty ones included: signed, as is every track on them."""
    statements = dict(
        signed_statements(project=project).filter(video=video).values_list("frame", "statement")
    )
    signed = set(signed_tracks(project=project).filter(video=video).values_list("pk", flat=True))
    return {
        frame: found
        for frame, found in boxes_by_frame(video_id=video.pk, frames=statements).items()
        if all(track.pk in signed for track, _ in found)
        # Restoring a class can bring boxes back to a frame that was called empty without them.
        and not (found and statements[frame] == Statement.EMPTY)
    }


def backlog(projects: Sequence[Project]) -> Counter[int]:
    """The unsigned tracks and frames of each project."""
    counts: Counter[int] = Counter()
    for rows in (live_tracks(), live_statements()):
        counts.update(
            dict(rows.filter(UNSIGNED, project__in=projects).values_list("project").annotate(Count("pk")))
        )
    return counts
