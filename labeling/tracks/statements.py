"""Saying that a frame is complete or empty, and what undoes that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.dispatch import receiver

from labeling.catalog.frames import check_frames
from labeling.catalog.models import Video
from labeling.catalog.selectors import lock_video
from labeling.errors import Conflict, Refusal
from labeling.events import frames_marked, signed_off
from labeling.organizations.models import User
from labeling.review import services as review
from labeling.review.models import Revision, Verdict
from labeling.tracks.boxes import boxes_of
from labeling.tracks.models import FrameStatement, Statement
from labeling.tracks.selectors import boxes_by_frame, in_full, live_statements
from labeling.tracks.state import State


@dataclass(frozen=True)
class Said:
    frame: int
    statement: str | None
    revision: int | None = None


def save_statements(*, video: Video, author: User, source: str, said: Sequence[Said]) -> list[FrameStatement]:
    """Save all or none. A complete frame without boxes is an empty one. Repeating a call changes nothing."""
    lock_video(video.pk)
    frames = [each.frame for each in said]
    check_frames(video, frames)
    held = {
        each.frame: each for each in in_full(FrameStatement.objects.filter(video=video, frame__in=frames))
    }
    boxes = boxes_by_frame(video_id=video.pk, frames=frames)
    changed = []
    for each in said:
        if each.statement == Statement.EMPTY and boxes[each.frame]:
            raise Conflict("has_boxes", f"Frame {each.frame} has boxes, so it cannot be marked as empty.")
        statement = each.statement and (Statement.COMPLETE if boxes[each.frame] else Statement.EMPTY)
        row = held.get(each.frame) or FrameStatement(
            project_id=video.project_id, video=video, frame=each.frame
        )
        seen = row.pk and each.revision == row.revision_id
        if statement == row.statement and not (seen and row.verdict == Verdict.REJECTED):
            continue
        if row.statement and not seen:
            raise Conflict("stale", f"Frame {each.frame} has changed since you saw it.")
        row.statement, held[each.frame] = statement, row
        changed.append(row)
    _save(changed, author=author, source=source)
    return [held[frame] for frame in frames if frame in held]


def _save(rows: Sequence[FrameStatement], *, author: User, source: str) -> None:
    edits = [review.Edit(row, row.video_id, {"frame": row.frame, "statement": row.statement}) for row in rows]
    review.revise(edits=edits, author=author, source=source)
    FrameStatement.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["video", "frame"],
        update_fields=["revision", "statement"],
        batch_size=2000,
    )
    if rows:
        frames_marked.send(FrameStatement, project_id=rows[0].project_id)


def void(*, video: Video, author: User, before: Mapping[str, State], after: Mapping[str, State]) -> None:
    """Tracks have been saved. A frame whose boxes changed needs a new sign-off, or no longer has its statement."""
    spans = [span for state in [*before.values(), *after.values()] for span in state.spans]
    extent = min(span.start for span in spans), max(span.stop for span in spans) - 1
    among = live_statements().filter(video=video, frame__range=extent)
    if not (frames := sorted(among.values_list("frame", flat=True))):
        return
    touched = {frame for _, frame, *_ in _looks(before, frames) ^ _looks(after, frames)}
    boxes = boxes_by_frame(video_id=video.pk, frames=touched)
    rows = list(among.filter(frame__in=touched).select_related("revision"))
    for row in rows:
        row.statement = (
            Statement.COMPLETE if boxes[row.frame] and row.statement == Statement.COMPLETE else None
        )
    _save(rows, author=author, source="boxes-changed")


def _looks(states: Mapping[str, State], frames: list[int]) -> set[tuple[Any, ...]]:
    """What a reviewer of these frames sees. Which track a box belongs to is part of the track's own check."""
    shown = [state for state in states.values() if not state.deleted]
    seen: dict[tuple[Any, ...], int] = defaultdict(int)
    for boxes in boxes_of(shown, frames):
        for placed in boxes:
            place = tuple(round(value, 3) for value in placed.box)
            details = boxes.state.object_class, placed.occluded, frozenset(placed.attributes.items())
            seen[placed.frame, place, details] += 1
    return {(count, *look) for look, count in seen.items()}


@receiver(signed_off)
def _refuse_own_boxes(revisions: list[Revision], **_: Any) -> None:
    """Nobody approves a frame with their own boxes on it before someone else has approved those."""
    rows = in_full(
        FrameStatement.objects.filter(revision__in=revisions, revision__sign_off__verdict=Verdict.APPROVED)
    )
    by_video: dict[int, dict[int, int]] = defaultdict(dict)
    for row in rows:
        by_video[row.video_id][row.frame] = row.revision.sign_off.reviewer_id
    for video_id, reviewers in by_video.items():
        for frame, found in boxes_by_frame(video_id=video_id, frames=reviewers).items():
            if any(
                t.revision.author_id == reviewers[frame] and t.verdict != Verdict.APPROVED for t, _ in found
            ):
                raise Refusal(
                    "own_work", f"Frame {frame} has boxes of yours that nobody else has approved yet."
                )
