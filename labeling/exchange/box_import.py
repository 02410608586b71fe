"""Saving the boxes and masks of a file, once they have been fitted to the project's footage."""

import hashlib
import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from labeling.catalog import ingest, usage
from labeling.catalog.models import Video
from labeling.catalog.selectors import live_videos
from labeling.exchange.clip_finder import spellings
from labeling.exchange.formats.dataset import Box, Dataset, Track
from labeling.exchange.formats.placing import keyframes, only_surrounds_its_mask, same_place
from labeling.exchange.imports import SOURCE, Destination, Outcome, storable
from labeling.exchange.mask_import import MaskImport
from labeling.organizations import quotas
from labeling.table_file import BadFile
from labeling.tracks import classes, services, statements
from labeling.tracks.boxes import boxes_of
from labeling.tracks.models import ObjectClass, Statement
from labeling.tracks.selectors import boxes_by_frame, in_full, live_classes, live_statements, live_tracks
from labeling.tracks.serializers import MAX_KEYFRAMES
from labeling.tracks.state import Keyframe, State

MAX_CLASSES = 2000
LONGEST_NAME = 200
LONGEST_VALUE = 1000


@dataclass
class Arrival:
    """What a file brings to one video."""

    video: Video
    tracks: list[Track] = field(default_factory=list)
    # The frames that came as images, with every object on them; and those that came with none.
    complete: set[int] = field(default_factory=set)
    empty: set[int] = field(default_factory=set)


def save_boxes(dataset: Dataset, arrivals: list[Arrival], into: Destination) -> Outcome:
    outcome = Outcome()
    found = _classes(dataset, [track for each in arrivals for track in each.tracks], into, outcome)
    outcome.stills_added = _add_stills([each for each in arrivals if each.video.pk is None], into)
    # In one order, so that two imports cannot each wait for a video that the other has locked.
    for arrival in sorted(arrivals, key=lambda each: each.video.pk):
        _save(arrival, found, dataset, into, outcome)
        outcome.empty_frames += _mark_frames(arrival, into)
    if outcome.stills_added:
        quotas.require(usage.stored_bytes)
    _report(dataset, outcome)
    return outcome


def _save(
    arrival: Arrival, found: dict[str, ObjectClass], dataset: Dataset, into: Destination, outcome: Outcome
) -> None:
    video, held, masks = arrival.video, _held_boxes(arrival), MaskImport(arrival.video)
    masks.look_up(box for track in arrival.tracks for box in track.boxes)

    def holder(kind: int, box: Box) -> int | None:
        return next((pk for pk, old in held.get((kind, box.frame), ()) if same_place(box, old)), None)

    sizes: dict[str, int] = {}
    new: dict[str, State] = {}
    keys: dict[int, str] = {}
    for track in arrival.tracks:
        if not (boxes := [box for box in track.boxes if box.boxed]):
            continue
        state = _state(boxes, found[track.object_class], video)
        key = "import-" + hashlib.sha256(json.dumps(_looks(state)).encode()).hexdigest()[:32]
        if key in sizes:
            if bare := sum(box.mask is None for box in boxes):
                dataset.skips[video.name, "The box repeats another in the file."] += bare
            continue
        if len(state.keyframes) > MAX_KEYFRAMES:
            dataset.note(
                f"A track of “{video.name}” has over {MAX_KEYFRAMES:,} keyframes. Split it to edit it."
            )
        outcome.tracks += track.identity is not None
        sizes[key], keys[id(track)] = len(boxes), key
        lacking = [box for box in boxes if not holder(state.object_class, box)]
        if all(masks.has(state.object_class, box) and only_surrounds_its_mask(box) for box in lacking):
            arrival.complete.difference_update(box.frame for box in lacking)
        else:
            new[key] = state
    added = {
        each.key for each in services.add_tracks(video=video, author=into.author, source=SOURCE, states=new)
    }
    outcome.boxes += sum(sizes.values())
    outcome.boxes_present += sum(size for key, size in sizes.items() if key not in added)

    masked = [track for track in arrival.tracks if any(box.mask for box in track.boxes)]
    own = live_tracks().filter(video=video, key__in=[keys.get(id(track), "") for track in masked])
    by_key = dict(own.values_list("key", "pk"))
    for track in masked:
        kind, pk = found[track.object_class].pk, by_key.get(keys.get(id(track), ""))
        for box in track.boxes:
            masks.add(kind, box, pk or (holder(kind, box) if box.boxed else None))
    masks.save(dataset, into, outcome)


def _add_stills(arrivals: list[Arrival], into: Destination) -> int:
    """The project is locked by now. Another import may have added the same pictures meanwhile."""
    same = live_videos().filter(project=into.project, sha256__in=[each.video.sha256 for each in arrivals])
    there = {each.sha256: each for each in same}
    for arrival in arrivals:
        if arrival.video.sha256 in there:
            arrival.video = there[arrival.video.sha256]
        else:
            ingest.start(video=arrival.video)
    return len(arrivals) - len(there)


def _classes(
    dataset: Dataset, tracks: list[Track], into: Destination, outcome: Outcome
) -> dict[str, ObjectClass]:
    """By the file's spelling. Only classes that have a box or a mask are made."""
    present = {each.name: each for each in live_classes().filter(project=into.project)}
    typed = {track.object_class: " ".join(storable(track.object_class).split()) for track in tracks}
    if len(typed) > MAX_CLASSES:
        raise BadFile(f"The file has more than {MAX_CLASSES:,} classes.")
    meant = spellings(typed.values(), present)
    wanted: dict[str, dict[str, classes.Attribute]] = {name: {} for name in meant.values()}
    for track in tracks:
        name = meant[typed[track.object_class]]
        track.boxes = [
            box._replace(attributes={storable(k): storable(v) for k, v in box.attributes.items() if v})
            for box in track.boxes
        ]
        for (attribute, value), count in Counter(
            pair for b in track.boxes for pair in b.attributes.items()
        ).items():
            if attribute not in wanted[name]:
                listed = dataset.choices.get((track.object_class, attribute), [])
                values = dict.fromkeys(map(storable, listed))
                wanted[name][attribute] = {
                    "name": attribute,
                    "values": values,
                    "per_frame": False,
                    "listed": listed,
                }
            wanted[name][attribute]["values"][value] = None
            wanted[name][attribute]["per_frame"] |= count < len(track.boxes)
    for name, attributes in wanted.items():
        _check_lengths(name, attributes)
        choosing = (
            {each["name"] for each in present[name].attributes if each["values"]} if name in present else ()
        )
        for each in attributes.values():
            each["values"] = list(each["values"]) if each.pop("listed") or each["name"] in choosing else []
    made, outcome.classes_made = classes.ensure_classes(
        project=into.project, wanted={name: list(attributes.values()) for name, attributes in wanted.items()}
    )
    return {given: made[meant[name]] for given, name in typed.items()}


def _check_lengths(name: str, attributes: dict[str, classes.Attribute]) -> None:
    if wrong := [each for each in (name, *attributes) if not 0 < len(each) <= LONGEST_NAME]:
        raise BadFile(
            f"The name of a class or an attribute needs 1 to {LONGEST_NAME} characters: {wrong[0][:60]!r}."
        )
    if len(attributes) > classes.MAX_ATTRIBUTES:
        raise BadFile(f"The class “{name}” has more than {classes.MAX_ATTRIBUTES} attributes.")
    for each in attributes.values():
        if max(map(len, each["values"])) > LONGEST_VALUE:
            raise BadFile(f"The attribute “{each['name']}” has a value of over {LONGEST_VALUE:,} characters.")


def _state(boxes: list[Box], object_class: ObjectClass, video: Video) -> State:
    per_frame = {each["name"] for each in object_class.attributes if each["per_frame"]}
    stored = tuple(
        Keyframe(
            frame=box.frame,
            box=(box.x, box.y, box.width, box.height),
            outside=outside,
            occluded=box.occluded,
            drawn=box.drawn,
            attributes={name: value for name, value in box.attributes.items() if name in per_frame},
        )
        for box, outside in keyframes(boxes, video.frame_count or 0)
    )
    steady = {name: value for name, value in boxes[0].attributes.items() if name not in per_frame}
    return State(object_class.pk, stored, steady, follow=len(stored) > 1)


def _looks(state: State) -> list[object]:
    """What makes an imported track the same one next time, even after it has been corrected."""
    return [state.object_class, *((each.frame, each.box, each.outside) for each in state.keyframes)]


def _held_boxes(arrival: Arrival) -> dict[tuple[int, int], list[tuple[int, Box]]]:
    """The project's boxes on the file's frames with their tracks, by class and frame."""
    rows = list(in_full(live_tracks().filter(video=arrival.video)))
    frames = sorted({box.frame for track in arrival.tracks for box in track.boxes})
    held = defaultdict(list)
    for row, boxes in zip(rows, boxes_of([row.state for row in rows], frames), strict=True):
        for each in boxes:
            held[boxes.state.object_class, each.frame].append((row.pk, Box(each.frame, *each.box)))
    return held


def _mark_frames(arrival: Arrival, into: Destination) -> int:
    """What someone has said of a frame already stands. Gives the number of empty frames."""
    if not (arrival.complete or arrival.empty):
        return 0
    video = arrival.video
    empty = {
        frame for frame, shown in boxes_by_frame(video_id=video.pk, frames=arrival.empty).items() if not shown
    }
    stated = set(live_statements().filter(video=video).values_list("frame", flat=True))
    said = [
        statements.Said(frame, Statement.COMPLETE) for frame in sorted((arrival.complete | empty) - stated)
    ]
    statements.save_statements(video=video, author=into.author, source=SOURCE, said=said)
    return len(empty)


def _report(dataset: Dataset, outcome: Outcome) -> None:
    """The causes take turns, so that a common one cannot keep a rare one from being named."""
    seen: Counter[str] = Counter()
    turns = []
    for (name, cause), count in dataset.skips.items():
        seen[cause] += 1
        turns.append((seen[cause], cause, name, count))
    for _, cause, name, count in sorted(turns):
        outcome.skip(storable(name)[-300:], storable(cause), count)
    outcome.skips.sort(key=lambda skip: skip["message"])
    outcome.notes = [storable(note) for note in dataset.notes]
