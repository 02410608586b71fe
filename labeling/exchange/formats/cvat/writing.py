from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

import numpy as np

from labeling.exchange.formats.dataset import Box, Classes, Entry, Footage, Pictures, Spool, Text, pixels
from labeling.exchange.formats.markup import as_text, element
from labeling.exchange.formats.names import image_paths
from labeling.exchange.formats.outlines import cropped
from labeling.exchange.formats.placing import only_surrounds_its_mask
from labeling.exchange.formats.tracing import one_polygon
from labeling.masks.rle import Rle

OPENING = '<?xml version="1.0" encoding="utf-8"?>\n<annotations>\n<version>1.1</version>\n'
CLOSING = "</annotations>\n"

# An element's tag, and the attributes that place it.
Shape = tuple[str, dict[str, object]]
Draw = Callable[[Rle], Shape]


def as_runs(mask: Rle) -> Shape:
    """Along the rows of the box around the mask, background first."""
    left, top, inside = cropped(mask)
    runs = np.diff(np.flatnonzero(np.diff(inside.ravel(), prepend=False)), prepend=0, append=inside.size)
    place = {"left": left, "top": top, "width": inside.shape[1], "height": len(inside)}
    return "mask", {"rle": ", ".join(map(str, runs.tolist())), **place}


def as_polygon(mask: Rle) -> Shape:
    return "polygon", {"points": ";".join(f"{x},{y}" for x, y in one_polygon(mask).tolist())}


def _rectangle(box: Box) -> Shape:
    corners = {"xtl": box.x, "ytl": box.y, "xbr": box.x + box.width, "ybr": box.y + box.height}
    return "box", {name: pixels(value) for name, value in corners.items()}


def _layers(boxes: list[Box], draw: Draw) -> list[Iterator[tuple[Box, Shape]]]:
    """An object's boxes and its masks, which CVAT joins as a group. Boxes that only surround masks are left out."""
    layers: list[Iterator[tuple[Box, Shape]]] = []
    if not all(map(only_surrounds_its_mask, boxes)):
        layers.append((box, _rectangle(box)) for box in boxes if box.boxed)
    if any(box.mask for box in boxes):
        layers.append((box, draw(box.mask)) for box in boxes if box.mask)
    return layers


def write_video(classes: Classes, footage: Iterable[Footage], draw: Draw = as_runs) -> Iterator[Entry]:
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
            chain([OPENING, as_text(meta)], _tracks(each, draw), [CLOSING]),
        )
        yield Pictures(each, {frame: f"{folder}/images/frame_{frame:06d}.png" for frame in each.frames})


def _tracks(footage: Footage, draw: Draw) -> Iterator[str]:
    numbers = count()
    for identity, track in enumerate(footage.tracks, 1):
        layers = _layers(track.boxes, draw)
        group = {"group_id": identity} if len(layers) > 1 else {}
        for layer in layers:
            made = element(
                None, "track", id=next(numbers), label=track.object_class, source="manual", **group
            )
            shapes = list(layer)
            stops = [*(box.frame for box, _ in shapes[1:]), footage.frame_count]
            for (box, shape), stop in zip(shapes, stops, strict=True):
                # CVAT takes only keyframes from a file, and draws straight lines between them.
                _add(made, box, shape, frame=box.frame, outside=0, keyframe=1, source=_source(box))
                if box.frame + 1 < stop:
                    _add(made, box, shape, frame=box.frame + 1, outside=1, keyframe=1)
            yield as_text(made)


def write_images(classes: Classes, footage: Iterable[Footage], draw: Draw = as_runs) -> Iterator[Entry]:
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
                layers = _layers([box], draw)
                group = {"group_id": identities[id(track)]} if len(layers) > 1 else {}
                for _, shape in chain(*layers):
                    _add(image, box, shape, label=track.object_class, source=_source(box), **group)
            images.add(as_text(image))
        yield Pictures(each, paths)
    with_identity = {name: {**attributes, "track_id": []} for name, attributes in classes.items()}
    for split, images in splits.items():
        meta = _meta(with_identity, split, images.count, "annotation")
        yield Text(f"{split}.xml", chain([OPENING, as_text(meta)], images, [CLOSING]))


def _source(box: Box) -> str:
    return "manual" if box.drawn else "auto"


def _add(parent: Element, box: Box, shape: Shape, **more: object) -> None:
    tag, place = shape
    made = element(parent, tag, **more, occluded=int(box.occluded), **place, z_order=0)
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
