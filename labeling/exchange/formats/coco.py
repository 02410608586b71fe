"""COCO's JSON for object detection. Identity and occlusion are attributes, as CVAT and Datumaro have them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import PurePosixPath
from typing import Any

from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import (
    MASK_SKIPPED,
    POINTS_SKIPPED,
    Box,
    Classes,
    Dataset,
    Entry,
    Footage,
    Pictures,
    Source,
    Spool,
    Text,
    Track,
    box_around,
    is_true,
    pixels,
    plain_attributes,
)
from labeling.exchange.formats.geometry import turned_about_centre
from labeling.exchange.formats.names import image_paths
from labeling.exchange.formats.records import Amount, Number, Record, checked
from labeling.table_file import BadFile

Id = int | str


class Category(Record):
    id: Id
    name: str


class Image(Record):
    id: Id
    file_name: str
    width: Amount | None = None
    height: Amount | None = None


class Annotation(Record):
    image_id: Id
    category_id: Id | None = None
    bbox: list[Number] | None = None
    segmentation: Any = None
    keypoints: Any = None
    iscrowd: bool | None = None
    track_id: str | None = None
    instance_id: str | None = None
    attributes: dict[str, Any] | None = None


class Document(Record):
    images: list[Image]
    categories: list[Category] = []
    annotations: list[Any] = []


class Outline(Record):
    segmentation: list[list[Number]]


class Turn(Record):
    rotation: Number


def recognise(archive: Archive) -> list[str]:
    documents = archive.documents().items()
    return [path for path, content in documents if isinstance(content, dict) and "images" in content]


def read(archive: Archive, paths: list[str], into: Dataset) -> None:
    for path in paths:
        _read_file(archive, path, into)


def _read_file(archive: Archive, path: str, into: Dataset) -> None:
    document = checked(Document, archive.documents()[path], path)
    classes = {str(category.id): category.name for category in document.categories}
    sources: dict[str, Source] = {}
    for image in document.images:
        size = (image.width, image.height) if image.width and image.height else None
        found = archive.image(image.file_name, near=path)
        sources[str(image.id)] = Source(path, image.file_name, is_video=False, size=size, image=found)
    if len(sources) < len(document.images) or len(classes) < len(document.categories):
        raise BadFile(f"{path}: two images or two categories have the same id.")
    for number, content in enumerate(document.annotations):
        place = f"{path}, annotations.{number}"
        annotation = checked(Annotation, content, place)
        if (source := sources.get(str(annotation.image_id))) is None:
            into.skips[path, "An annotation is for an image that the file does not list."] += 1
        elif (box := _box(annotation, place)) is None:
            into.skip(source, "An annotation has no box.")
        elif (object_class := classes.get(str(annotation.category_id))) is None:
            into.skip(source, "An annotation has a category that the file does not list.")
        else:
            source.tracks.append(_track(annotation, box, object_class, source, into))
    into.sources += sources.values()


def _box(annotation: Annotation, place: str) -> Box | None:
    if annotation.bbox:
        if len(annotation.bbox) != 4:
            raise BadFile(f"{place}: a bbox has four numbers: x, y, width and height.")
        x, y, width, height = annotation.bbox
        if rotation := (annotation.attributes or {}).get("rotation"):
            degrees = checked(Turn, {"rotation": rotation}, place).rotation
            return turned_about_centre(Box(0, x, y, width, height), degrees)
        return Box(0, x, y, width, height)
    if isinstance(annotation.segmentation, list):
        outlines = checked(Outline, {"segmentation": annotation.segmentation}, place).segmentation
        if len(points := list(chain.from_iterable(outlines))) > 2:
            return box_around(0, points)
    return None


def _track(annotation: Annotation, box: Box, object_class: str, source: Source, into: Dataset) -> Track:
    if annotation.segmentation:
        into.skip(source, MASK_SKIPPED)
    if annotation.keypoints:
        into.skip(source, POINTS_SKIPPED)
    attributes = plain_attributes(annotation.attributes or {}, source, into)
    identity = attributes.pop("track_id", annotation.track_id or annotation.instance_id)
    occluded, drawn = is_true(attributes.pop("occluded", False)), is_true(attributes.pop("keyframe", True))
    attributes.pop("rotation", None)
    if annotation.iscrowd:
        attributes["iscrowd"] = "true"
    box = box._replace(occluded=occluded, drawn=drawn, attributes=attributes)
    return Track(object_class, [box], None if identity == "-1" else identity)


def write(classes: Classes, footage: Iterable[Footage]) -> Iterator[Entry]:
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
                annotations.add(json.dumps(ids | _shape(box, identities[id(track)])))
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


def _shape(box: Box, track_id: int) -> dict[str, Any]:
    attributes = {**box.attributes, "track_id": track_id, "occluded": box.occluded, "keyframe": box.drawn}
    crowd = is_true(attributes.pop("iscrowd", False))
    return {
        "bbox": [pixels(value) for value in (box.x, box.y, box.width, box.height)],
        "area": pixels(box.width * box.height),
        "segmentation": [],
        "iscrowd": int(crowd),
        "attributes": attributes,
    }
