"""People's changes to tracks. Each is saved whole or not at all, and is safe to repeat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from labeling.catalog.frames import check_frames
from labeling.catalog.models import Video
from labeling.errors import Refusal
from labeling.organizations.models import User
from labeling.review.models import Revision, Verdict
from labeling.tracks import services
from labeling.tracks.classes import accepted
from labeling.tracks.models import ObjectClass, Track
from labeling.tracks.reshaping import merged, refitted, spliced
from labeling.tracks.state import State


@dataclass(frozen=True)
class Seen:
    """A track, and its revision as the person last saw it."""

    key: str
    revision: int | None = None


@dataclass(frozen=True)
class Change(Seen):
    """Sets a state, goes back to an earlier revision or, with neither, deletes."""

    state: State | None = None
    restore: int | None = None


class StaleTracks(Exception):
    def __init__(self, tracks: list[Track]) -> None:
        self.tracks = tracks


def _refuse_stale(seen: Sequence[Seen], tracks: dict[str, Track]) -> None:
    pairs = [(each.revision or 0, tracks[each.key]) for each in seen if each.key in tracks]
    if stale := [track for revision, track in pairs if not track.edited <= revision <= track.revision_id]:
        raise StaleTracks(stale)


def save_changes(*, video: Video, author: User, source: str, changes: Sequence[Change]) -> list[Track]:
    tracks = services.locked_tracks(video=video, keys=[change.key for change in changes])
    frame_count = check_frames(video, [])
    services.check_states(video=video, states=[change.state for change in changes if change.state])
    earlier = Revision.objects.in_bulk([change.restore for change in changes if change.restore])
    states = {}
    for change in changes:
        track = tracks.get(change.key)
        if change.state:
            state = refitted(change.state, [track.state] if track else [], frame_count)
        elif change.restore:
            if not track or change.restore not in earlier or earlier[change.restore].subject != track.subject:
                raise Refusal("unknown_revision", f"The track {change.key} has no revision {change.restore}.")
            state = State.from_content(earlier[change.restore].content)
        elif track:
            state = replace(track.state, deleted=True)
        else:
            continue
        # Saving a rejected track again, having seen the rejection, sends it back for another look.
        insists = track and track.verdict == Verdict.REJECTED and change.revision == track.revision_id
        if not track or insists or state.authored != track.state.authored:
            states[change.key] = state
    _refuse_stale([change for change in changes if change.key in states], tracks)
    services.store(video=video, author=author, source=source, tracks=tracks, states=states)
    return [tracks[change.key] for change in changes if change.key in tracks]


def split(*, video: Video, author: User, track: Seen, frame: int, new_key: str) -> list[Track]:
    """From this frame on, the boxes become a new track."""

    def halves(count: int, whole: State) -> list[State]:
        return [spliced(whole, None, frame, count), spliced(None, whole, frame, count)]

    return _operate(video, author, f"split {frame} {new_key}", [track], halves, new_key)


def merge(*, video: Video, author: User, track: Seen, other: Seen) -> list[Track]:
    """The other's boxes join the track, and the other is deleted."""

    def joined(count: int, kept: State, added: State) -> list[State]:
        return [merged(kept, added, count), replace(added, deleted=True)]

    return _operate(video, author, "merge", [track, other], joined)


def swap(*, video: Video, author: User, track: Seen, other: Seen, frame: int) -> list[Track]:
    """From this frame on, each track has the other's boxes."""

    def swapped(count: int, one: State, two: State) -> list[State]:
        return [spliced(one, two, frame, count), spliced(two, one, frame, count)]

    return _operate(video, author, f"swap {frame}", [track, other], swapped)


def _operate(
    video: Video, author: User, name: str, seen: list[Seen], make: Callable[..., list[State]], *new_keys: str
) -> list[Track]:
    keys = [*(each.key for each in seen), *new_keys]
    if len(set(keys)) < len(keys):
        raise Refusal("same_track", "This needs two different tracks.")
    tracks = services.locked_tracks(video=video, keys=keys)
    operation = " ".join([name, *(f"{each.key}@{each.revision}" for each in seen)])
    if not all(key in tracks and tracks[key].operation == operation for key in keys):
        _refuse_stale([*seen, *map(Seen, new_keys)], tracks)
        if missing := [each.key for each in seen if each.key not in tracks or tracks[each.key].deleted]:
            raise Refusal("unknown_track", f"This video has no track {missing[0]}.")
        made = make(check_frames(video, []), *(tracks[each.key].state for each in seen))
        states = dict(zip(keys, map(_within_class, made), strict=True))
        services.store(
            video=video,
            author=author,
            source=name.split()[0],
            tracks=tracks,
            states=states,
            operation=operation,
        )
    return [tracks[key] for key in keys]


def _within_class(state: State) -> State:
    """Boxes that come from a track of another class leave its attributes behind."""
    own = ObjectClass.objects.get(pk=state.object_class)
    keyframes = tuple(replace(key, attributes=accepted(own, key.attributes)) for key in state.keyframes)
    return replace(state, keyframes=keyframes, attributes=accepted(own, state.attributes))
