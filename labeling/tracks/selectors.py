from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from django.db.models import BigIntegerField, Count, ExpressionWrapper, F, Q, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.functions import Cast, Least

from labeling.catalog.models import Project, Video
from labeling.review.models import APPROVED, REJECTED, UNSIGNED, Annotation
from labeling.tracks.boxes import Placed, boxes_of
from labeling.tracks.models import FrameStatement, ObjectClass, Statement, Track
from labeling.tracks.state import State

A = TypeVar("A", bound=Annotation)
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


def tracks_on(*, video_id: int, frames: Sequence[int]) -> QuerySet[Track]:
    """Those whose extent takes in one of these ascending frames."""
    around = tracks_between(video_id=video_id, start=frames[0], stop=frames[-1] + 1)
    if frames[-1] - frames[0] < len(frames):
        return around
    # Between scattered frames lie many tracks whose revisions need not be read.
    extents = around.values_list("pk", "first_frame", "last_frame")
    return live_tracks().filter(
        pk__in=[pk for pk, first, last in extents if bisect_left(frames, first) < bisect_right(frames, last)]
    )


def by_frame(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Adds `place`, one number that orders by video and frame, as a page's cursor needs."""
    return rows.select_related("video").annotate(place=_place(F("video_id") * 2**31 + F("frame")))


def by_suspicion(tracks: QuerySet[Track]) -> QuerySet[Any]:
    """Adds `place`, which orders likely mistakes first and then by age."""
    rank = Cast(Least(F("suspicion"), 1000.0) * 1000, BigIntegerField())
    return tracks.select_related("video").annotate(place=_place(F("pk") - rank * 2**42))


def _place(number: Combinable) -> ExpressionWrapper:
    return ExpressionWrapper(number, BigIntegerField())


def trusted(project: Project) -> Q:
    return (APPROVED | UNSIGNED) if project.solo else APPROVED


def signed_tracks(*, project: Project) -> QuerySet[Track]:
    """Those whose own check is done. Their boxes count on the frames of `training_frames`."""
    return live_tracks().filter(trusted(project), project=project, tracking=False)


def signed_statements(*, project: Project) -> QuerySet[FrameStatement]:
    return live_statements().filter(trusted(project), project=project)


def boxes_by_frame(*, video_id: int, frames: Iterable[int]) -> dict[int, list[tuple[Track, Placed]]]:
    """Every box on each of these frames, signed or not, by ascending frame."""
    found: dict[int, list[tuple[Track, Placed]]] = {frame: [] for frame in sorted(frames)}
    if wanted := list(found):
        tracks = list(in_full(tracks_on(video_id=video_id, frames=wanted)).order_by("pk"))
        for track, boxes in zip(tracks, boxes_of([each.state for each in tracks], wanted), strict=True):
            for placed in boxes:
                found[placed.frame].append((track, placed))
    return found


class Present(NamedTuple):
    """A track that has a box on some frame."""

    revision_id: int
    object_class_id: int
    signed: bool


def signed_frames(*, project: Project, **which: Any) -> dict[FrameStatement, list[Present]]:
    """The frames that a version may learn from, empty ones included: signed, as is every track on them."""
    statements = signed_statements(project=project).filter(**which)
    rows = list(statements.order_by("video", "frame"))
    places = [(row.video_id, row.frame) for row in rows]

    def between(video: int, start: int, stop: int) -> range:
        return range(bisect_left(places, (video, start)), bisect_left(places, (video, stop)))

    # Matched here: PostgreSQL would compare every track of a video with every one of its statements.
    tracks = live_tracks().filter(project=project, video__in=statements.values("video"))
    extents = tracks.values_list("pk", "video", "first_frame", "last_frame")
    near = [pk for pk, video, first, last in extents if between(video, first, last + 1)]
    signed = set(signed_tracks(project=project).filter(**which).values_list("pk", flat=True))
    present: list[list[Present]] = [[] for _ in rows]
    read = Track.objects.filter(pk__in=near).order_by("pk")
    for pk, video, revision, content in read.values_list("pk", "video", "revision", "revision__content"):
        state = State.from_content(content)
        track = Present(revision, state.object_class, pk in signed)
        for place in chain.from_iterable(between(video, *span) for span in state.spans):
            present[place].append(track)
    return {
        row: found
        for row, found in zip(rows, present, strict=True)
        if all(track.signed for track in found)
        # Restoring a class can bring boxes back to a frame that was called empty without them.
        and not (found and row.statement == Statement.EMPTY)
    }


def training_frames(*, project: Project, video: Video) -> dict[int, list[tuple[Track, Placed]]]:
    """The boxes on one video's `signed_frames`."""
    signed = signed_frames(project=project, video=video)
    return boxes_by_frame(video_id=video.pk, frames=[row.frame for row in signed])


def backlog(projects: Sequence[Project]) -> Counter[int]:
    """The unsigned tracks and frames of each project."""
    counts: Counter[int] = Counter()
    for rows in (live_tracks(), live_statements()):
        counts.update(
            dict(rows.filter(UNSIGNED, project__in=projects).values_list("project").annotate(Count("pk")))
        )
    return counts
