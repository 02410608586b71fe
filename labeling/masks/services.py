"""Saving masks. A person's changes are saved whole or not at all, and are safe to repeat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from labeling.catalog.frames import check_frames
from labeling.catalog.models import Video
from labeling.catalog.selectors import lock_video
from labeling.errors import Refusal
from labeling.masks.models import Mask
from labeling.masks.rle import BadMask, Rle
from labeling.masks.state import MaskState
from labeling.organizations.models import User
from labeling.review import services as review
from labeling.review.models import Verdict
from labeling.tracks.classes import check_values
from labeling.tracks.models import ObjectClass, Track
from labeling.tracks.selectors import in_full

COLUMNS = ["revision", "frame", "object_class", "track", "box", "area", "deleted"]


@dataclass(frozen=True)
class Change:
    """Sets a state or, with none, deletes. `revision` is the mask's, as the person last saw it."""

    key: str
    revision: int | None = None
    state: MaskState | None = None


class StaleMasks(Exception):
    def __init__(self, masks: list[Mask]) -> None:
        self.masks = masks


def add_masks(*, video: Video, author: User, source: str, states: Mapping[str, MaskState]) -> list[Mask]:
    """Add masks by key. A key that the video has is skipped, unless its mask was deleted."""
    held = _locked(video, list(states))
    new = {key: state for key, state in states.items() if key not in held or held[key].deleted}
    _check(video, list(new.values()))
    _store(video, author, source, held, new)
    return [held[key] for key in new]


def save_changes(*, video: Video, author: User, source: str, changes: Sequence[Change]) -> list[Mask]:
    masks = _locked(video, [change.key for change in changes])
    _check(video, [change.state for change in changes if change.state])
    states, stale = {}, []
    for change in changes:
        if (mask := masks.get(change.key)) is None:
            if change.state:
                states[change.key] = change.state
            continue
        state = change.state or replace(mask.state, deleted=True)
        seen = change.revision == mask.revision_id
        # Saving a rejected mask again, having seen the rejection, sends it back for another look.
        if state != mask.state or (seen and mask.verdict == Verdict.REJECTED):
            states[change.key] = state
            if not seen:
                stale.append(mask)
    if stale:
        raise StaleMasks(stale)
    _store(video, author, source, masks, states)
    return [masks[change.key] for change in changes if change.key in masks]


def check_size(video: Video, rle: Rle) -> None:
    if (rle.width, rle.height) != (video.width, video.height):
        raise BadMask(
            f"A mask is {rle.width} x {rle.height} pixels, but “{video.name}” is {video.width} x {video.height}."
        )


def _locked(video: Video, keys: list[str]) -> dict[str, Mask]:
    """Deleted ones too. The video's lock covers all of its masks."""
    lock_video(video.pk)
    return {mask.key: mask for mask in in_full(Mask.objects.filter(video=video, key__in=keys))}


def _check(video: Video, states: list[MaskState]) -> None:
    check_frames(video, [state.frame for state in states])
    classes = ObjectClass.objects.filter(project=video.project_id).in_bulk({s.object_class for s in states})
    named = {state.track for state in states if state.track}
    if unknown := named - set(Track.objects.filter(video=video, pk__in=named).values_list("pk", flat=True)):
        raise Refusal("unknown_track", f"This video has no track {min(unknown)}.")
    for state in states:
        if state.object_class not in classes:
            raise Refusal("unknown_class", f"This project has no class {state.object_class}.")
        check_values(classes[state.object_class], state.attributes)
        check_size(video, state.rle)
        if not state.rle.area:
            raise BadMask("A mask needs at least one pixel. Delete it instead.")


def _store(
    video: Video, author: User, source: str, masks: dict[str, Mask], states: Mapping[str, MaskState]
) -> None:
    """Give each key its state, adding new masks to `masks`."""
    rows = [masks.setdefault(key, Mask(project_id=video.project_id, video=video, key=key)) for key in states]
    edits = [review.Edit(row, video.pk, states[row.key].to_content()) for row in rows]
    review.revise(edits=edits, author=author, source=source)
    for row in rows:
        state = states[row.key]
        row.frame, row.object_class_id, row.track_id = state.frame, state.object_class, state.track
        row.box, row.area, row.deleted = state.rle.box, state.rle.area, state.deleted
    Mask.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["video", "key"], update_fields=COLUMNS, batch_size=2000
    )
