"""CVAT says that several shapes are one object by giving them a group and the same label."""

from collections import defaultdict

from labeling.exchange.formats.dataset import Box, Track, outlined

Group = tuple[str | None, Track]


def merged(groups: list[Group]) -> list[Track]:
    """A group with several boxes is several objects."""
    members = defaultdict(list)
    for number, (group, track) in enumerate(groups):
        members[number if group in (None, "", "0") else group, track.object_class].append(track)
    found = []
    for tracks in members.values():
        boxed = [track for track in tracks if not track.boxes[0].parts]
        found += tracks if len(tracks) == 1 or len(boxed) > 1 else [_as_one(tracks, *boxed)]
    return found


def _as_one(tracks: list[Track], boxed: Track | None = None) -> Track:
    outlines: dict[int, list[Box]] = defaultdict(list)
    for track in tracks:
        for box in track.boxes if track is not boxed else ():
            outlines[box.frame].append(box)
    held = {box.frame: box for box in boxed.boxes} if boxed else {}
    for frame, (first, *others) in outlines.items():
        parts = tuple(part for box in (first, *others) for part in box.parts)
        if frame in held:
            held[frame] = held[frame]._replace(parts=parts)
        elif parts:
            held[frame] = Box._make((*outlined(frame, *parts)[:5], *first[5:]))._replace(
                parts=parts, boxed=not boxed
            )
    return Track(
        tracks[0].object_class, [held[frame] for frame in sorted(held)], (boxed or tracks[0]).identity
    )
