import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import PurePosixPath
from typing import Any

from labeling.exchange.formats.dataset import (
    Box,
    Classes,
    Entry,
    Footage,
    Pictures,
    Spool,
    Text,
    is_true,
    pixels,
)
from labeling.exchange.formats.names import image_paths
from labeling.exchange.formats.tracing import polygons
from labeling.masks.rle import Rle

Encode = Callable[[Rle], Any]


def as_runs(mask: Rle) -> dict[str, Any]:
    return mask.to_coco() | {"counts": mask.runs.tolist()}


def as_polygons(mask: Rle) -> list[list[int]]:
    return [each.ravel().tolist() for each in polygons(mask)]


def write(classes: Classes, footage: Iterable[Footage], encode: Encode = Rle.to_coco) -> Iterator[Entry]:
    category_ids = {name: number for number, name in enumerate(classes, 1)}
    splits: dict[str, tuple[Spool, Spool]] = defaultdict(lambda: (Spool(",\n"), Spool(",\n")))
    image_ids, annotation_ids, track_ids = count(1), count(1), count(1)
    for each in footage:
        images, annotations = splits[each.split]
        paths = image_paths(each)
        identities = {id(track): next(track_ids) for track in each.tracks}
        for frame, shown in each.by_frame():
            image = {"id": next(image_ids), "file_name": PurePosixPath(paths[frame]).name}
            images.add(json.dumps(image | _whereabouts(each, frame)))
            for track, box in shown:
                ids = {
                    "id": next(annotation_ids),
                    "image_id": image["id"],
                    "category_id": category_ids[track.object_class],
                }
                annotations.add(json.dumps(ids | _shape(box, identities[id(track)], encode)))
        yield Pictures(each, paths)
    categories = [{"id": number, "name": name, "supercategory": ""} for name, number in category_ids.items()]
    for split, (images, annotations) in splits.items():
        opening = f'{{"info": {{}}, "licenses": [],\n"categories": {json.dumps(categories)},\n"images": [\n'
        yield Text(
            f"annotations/instances_{split}.json",
            chain([opening], images, ['\n],\n"annotations": [\n'], annotations, ["\n]}\n"]),
        )


def _whereabouts(footage: Footage, frame: int) -> dict[str, Any]:
    moment = footage.wall_clock(frame)
    return {
        "width": footage.width,
        "height": footage.height,
        "video": footage.name,
        "frame": frame,
        "time_s": round(float(footage.times[frame]), 6),
        "date_captured": moment.isoformat(timespec="milliseconds") if moment else "",
    }


def _shape(box: Box, track_id: int, encode: Encode) -> dict[str, Any]:
    attributes = {**box.attributes, "track_id": track_id, "occluded": box.occluded, "keyframe": box.drawn}
    crowd = is_true(attributes.pop("iscrowd", False))
    return {
        "bbox": [pixels(value) for value in (box.x, box.y, box.width, box.height)],
        "area": box.mask.area if box.mask else pixels(box.width * box.height),
        # COCO gives a crowd as plain runs.
        "segmentation": (as_runs if crowd else encode)(box.mask) if box.mask else [],
        "iscrowd": int(crowd),
        "attributes": attributes,
    }
