from typing import Annotated, Any

from pydantic import Field

from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import (
    LARGEST,
    POINTS_SKIPPED,
    Box,
    Dataset,
    Source,
    Track,
    is_true,
    outlined,
    plain_attributes,
)
from labeling.exchange.formats.geometry import turned_about_centre
from labeling.exchange.formats.outlines import Part, polygon, reading_runs
from labeling.exchange.formats.records import Amount, Number, Record, checked
from labeling.masks.rle import Rle
from labeling.table_file import BadFile

Count = Annotated[int, Field(ge=0, le=LARGEST)]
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


class Polygons(Record):
    segmentation: list[list[Number]]


class Encoded(Record):
    size: tuple[Count, Count]
    counts: Any


class Runs(Record):
    counts: list[Count]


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
        elif (box := _box(annotation, place, archive.limits.picture_pixels)) is None:
            into.skip(source, "An annotation has no box and no mask.")
        elif (object_class := classes.get(str(annotation.category_id))) is None:
            into.skip(source, "An annotation has a category that the file does not list.")
        else:
            if box.parts and isinstance(mask := box.parts[0], Rle):
                source.size = source.size or (mask.width, mask.height)
            source.tracks.append(_track(annotation, box, object_class, source, into))
    into.sources += sources.values()


def _parts(given: Any, place: str, max_pixels: int) -> tuple[Part, ...]:
    if not given:
        return ()
    if isinstance(given, dict):
        (height, width), counts = (encoded := checked(Encoded, given, place)).size, encoded.counts
        with reading_runs(place, width, height, max_pixels=max_pixels):
            if isinstance(counts, str):
                return (Rle.parse(counts, height=height, width=width),)
            return (Rle.from_runs(checked(Runs, given, place).counts, height=height, width=width),)
    # Some tools leave out the outer list where there is one polygon.
    nested = given if not isinstance(given, list) or isinstance(given[0], list) else [given]
    listed = checked(Polygons, {"segmentation": nested}, place).segmentation
    return tuple(polygon(numbers, place) for numbers in listed if numbers)


def _box(annotation: Annotation, place: str, max_pixels: int) -> Box | None:
    parts = _parts(annotation.segmentation, place, max_pixels)
    if annotation.bbox and len(annotation.bbox) != 4:
        raise BadFile(f"{place}: a bbox has four numbers: x, y, width and height.")
    if not annotation.bbox or (parts and not all(annotation.bbox[2:])):
        return outlined(0, *parts) if parts else None
    x, y, width, height = annotation.bbox
    box = Box(0, x, y, width, height, parts=parts)
    if rotation := (annotation.attributes or {}).get("rotation"):
        return turned_about_centre(box, checked(Turn, {"rotation": rotation}, place).rotation)
    return box


def _track(annotation: Annotation, box: Box, object_class: str, source: Source, into: Dataset) -> Track:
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
