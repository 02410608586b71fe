from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from labeling.exchange.formats.dataset import Box, Classes, Entry, Footage, Pictures, Spool, Text, pixels
from labeling.exchange.formats.markup import as_text, element
from labeling.exchange.formats.names import image_paths

OPENING = '<?xml version="1.0" encoding="utf-8"?>\n<annotations>\n<version>1.1</version>\n'
CLOSING = "</annotations>\n"


def write_video(classes: Classes, footage: Iterable[Footage]) -> Iterator[Entry]:
    for each in footage:
        folder = f"{each.split}/{each.stem}"
        meta = _meta(classes, each.stem, each.frame_count, "interpolation")
        size = element(meta[0], "original_size")
        element(size, "width", each.width)
        element(size, "height", each.height)
        element(meta[0], "source", each.name)
        # Datumaro tells videos apart by this file's name, and looks only for PNG frames.
        yield Text(
            f"{folder}/{each.split}-{each.stem}.xml",
            chain([OPENING, as_text(meta)], _tracks(each), [CLOSING]),
        )
        yield Pictures(each, {frame: f"{folder}/images/frame_{frame:06d}.png" for frame in each.frames})


def _tracks(footage: Footage) -> Iterator[str]:
    for number, track in enumerate(footage.tracks):
        made = element(None, "track", id=number, label=track.object_class, source="manual")
        for box, after in zip(track.boxes, [*track.boxes[1:], None], strict=True):
            # CVAT takes only keyframes from a file, and draws straight lines between them.
            _box(made, box, frame=box.frame, outside=0, keyframe=1, source=_source(box))
            if box.frame + 1 < (after.frame if after else footage.frame_count):
                _box(made, box, frame=box.frame + 1, outside=1, keyframe=1)
        yield as_text(made)


def write_images(classes: Classes, footage: Iterable[Footage]) -> Iterator[Entry]:
    splits: dict[str, Spool] = defaultdict(Spool)
    track_ids = count(1)
    for each in footage:
        images, paths = splits[each.split], image_paths(each)
        identities = {id(track): str(next(track_ids)) for track in each.tracks}
        for frame, shown in each.by_frame():
            name = PurePosixPath(paths[frame]).name
            image = element(None, "image", id=images.count, name=name, width=each.width, height=each.height)
            for track, box in shown:
                box = box._replace(attributes={**box.attributes, "track_id": identities[id(track)]})
                _box(image, box, label=track.object_class, source=_source(box))
            images.add(as_text(image))
        yield Pictures(each, paths)
    with_identity = {name: {**attributes, "track_id": []} for name, attributes in classes.items()}
    for split, images in splits.items():
        meta = _meta(with_identity, split, images.count, "annotation")
        yield Text(f"{split}.xml", chain([OPENING, as_text(meta)], images, [CLOSING]))


def _source(box: Box) -> str:
    return "manual" if box.drawn else "auto"


def _box(parent: Element, box: Box, **more: object) -> None:
    corners = {"xtl": box.x, "ytl": box.y, "xbr": box.x + box.width, "ybr": box.y + box.height}
    place = {name: pixels(value) for name, value in corners.items()}
    made = element(parent, "box", **more, occluded=int(box.occluded), **place, z_order=0)
    for name, value in box.attributes.items():
        element(made, "attribute", value, name=name)


def _meta(classes: Classes, name: str, size: int, mode: str) -> Element:
    meta = element(None, "meta")
    task = element(meta, "task")
    for tag, text in {
        "name": name,
        "size": size,
        "mode": mode,
        "start_frame": 0,
        "stop_frame": size - 1,
    }.items():
        element(task, tag, text)
    labels = element(task, "labels")
    for object_class, attributes in classes.items():
        label = element(labels, "label")
        element(label, "name", object_class)
        listed = element(label, "attributes")
        for attribute, values in attributes.items():
            facts = {
                "name": attribute,
                "mutable": "True",
                "input_type": "select" if values else "text",
                "default_value": values[0] if values else "",
                "values": "\n".join(values),
            }
            made = element(listed, "attribute")
            for tag, text in facts.items():
                element(made, tag, text)
    return meta
