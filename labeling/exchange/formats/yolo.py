"""YOLO's text file for each image, as Darknet and Ultralytics lay them out."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import yaml

from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import (
    POINTS_SKIPPED,
    Box,
    Classes,
    Dataset,
    Entry,
    Footage,
    Pictures,
    Source,
    Text,
    Track,
    outlined,
)
from labeling.exchange.formats.names import frame_name, image_paths
from labeling.exchange.formats.outlines import polygon
from labeling.exchange.formats.rows import class_names, first_row, rows, whole
from labeling.exchange.formats.tracing import one_polygon
from labeling.table_file import BadFile

MAX_YAML_BYTES = 2**20
MAX_YAML_DEPTH = 30
NAME_LISTS = ("classes.txt", "labels.txt")
HEADER = re.compile(r"(class|label)\S* +(x|cx|center)", re.IGNORECASE)
# Boxes overhang the picture a little, but a number beyond this is in pixels.
LARGEST_FRACTION = 2


class Names(NamedTuple):
    names: dict[int, str]
    has_points: bool = False


def recognise(archive: Archive) -> list[str]:
    """Every text file in a folder where some file has YOLO's rows, so that a broken one is not passed over."""
    texts = [path for path in archive.texts if not archive.is_zip or path.lower().endswith(".txt")]
    folders = set()
    for path in texts:
        if (folder := PurePosixPath(path).parent) not in folders and _is_label(archive, path):
            folders.add(folder)
    return [
        path
        for path in texts
        if PurePosixPath(path).parent in folders and not _is_about_dataset(archive, path)
    ]


def _is_label(archive: Archive, path: str) -> bool:
    if row := first_row(archive, path):
        # MOT's rows have a width and a height in pixels as their fifth and sixth numbers.
        return len(row) == 5 or (len(row) > 5 and max(row[1:5]) <= 1 and row[0].is_integer())
    beside = "labels" in PurePosixPath(path).parts or archive.image(PurePosixPath(path).stem, near=path)
    return bool(beside) and not archive.opening(path)


def _is_about_dataset(archive: Archive, path: str) -> bool:
    stem = PurePosixPath(path).stem.lower()
    listing = stem in ("classes", "labels", "train", "val", "valid", "test", "license") or "readme" in stem
    return listing and not first_row(archive, path)


def _names_by_folder(archive: Archive) -> dict[PurePosixPath, Names]:
    found: dict[PurePosixPath, Names] = {}
    for each in map(PurePosixPath, archive.texts if archive.is_zip else []):
        if each.suffix.lower() in (".yaml", ".yml"):
            if names := _from_yaml(archive, str(each)):
                found[each.parent] = names
        elif each.suffix.lower() == ".names" or each.name.lower() in NAME_LISTS:
            found.setdefault(each.parent, Names(dict(enumerate(class_names(archive, str(each))))))
    return found


def _from_yaml(archive: Archive, path: str) -> Names | None:
    if archive.sizes[path] > MAX_YAML_BYTES:
        raise BadFile(f"{path} has over {MAX_YAML_BYTES:,} bytes, too many for a list of classes.")
    text = "".join(archive.lines(path))
    # The parser slows down with the square of the depth.
    if max(accumulate((mark in "[{") - (mark in "]}") for mark in text), default=0) > MAX_YAML_DEPTH:
        raise BadFile(f"{path} is nested too deeply.")
    try:
        # This loader makes only text, lists and mappings, so that a class called “no” stays a word.
        content: Any = yaml.load(text, yaml.BaseLoader)
    except RecursionError:
        raise BadFile(f"{path} is nested too deeply.") from None
    except yaml.YAMLError as error:
        raise BadFile(f"{path} is not valid YAML: {' '.join(str(error).split())[:300]}") from None
    if not isinstance(content, dict) or "names" not in content:
        return None
    names = content["names"]
    if isinstance(names, list):
        names = {str(number): name for number, name in enumerate(names)}
    if not isinstance(names, dict) or not all(
        re.fullmatch(r"\d{1,9}", number) and isinstance(name, str) for number, name in names.items()
    ):
        raise BadFile(f"{path}: “names” must be a list of names, or a name for each class's number.")
    return Names({int(number): name for number, name in names.items()}, "kpt_shape" in content)


def read(archive: Archive, paths: list[str], into: Dataset) -> None:
    known = _names_by_folder(archive)
    only = next(iter(known.values())) if len(known) == 1 else None
    for path in paths:
        classes = next((known[folder] for folder in PurePosixPath(path).parents if folder in known), only)
        if classes is None:
            into.note("No file names the classes, so they are named by their numbers.")
        _read_image(archive, path, classes, into)
    archive.used.update(path for path in archive.texts if _is_about_dataset(archive, path))


def _read_image(archive: Archive, path: str, classes: Names | None, into: Dataset) -> None:
    stem = str(PurePosixPath(path).with_suffix(""))
    image = archive.image(f"{stem}.jpg", near=path)
    name = image or "/".join(part for part in f"{stem}.jpg".split("/") if part != "labels")
    source = Source(path, name, is_video=False, fractions=True, image=image)
    for place, (number, *rest) in rows(archive, path, header=HEADER):
        index, identity = whole(number, "class", place, least=0), None
        if classes and index not in classes.names:
            raise BadFile(f"{place}: the list of classes has no number {index}.")
        if len(rest) < 4:
            raise BadFile(f"{place}: a row needs a class, the centre's x and y, a width and a height.")
        if max(map(abs, rest[:4])) > LARGEST_FRACTION:
            raise BadFile(f"{place}: YOLO's coordinates are fractions of the picture, from 0 to 1.")
        has_points = classes is not None and classes.has_points
        if len(rest) % 2 and not has_points:
            # An id, or else a detector's confidence.
            last = rest.pop()
            identity = f"{last:.0f}" if last.is_integer() and last >= 0 else None
        if len(rest) == 4 or has_points:
            x, y, width, height = rest[:4]
            box = Box(0, x - width / 2, y - height / 2, width, height)
        else:
            box = outlined(0, polygon(rest, place))
        if has_points and len(rest) > 4:
            into.skip(source, POINTS_SKIPPED)
        source.tracks.append(Track(classes.names[index] if classes else f"class {index}", [box], identity))
    into.sources.append(source)


def write(classes: Classes, footage: Iterable[Footage]) -> Iterator[Entry]:
    numbers = {name: number for number, name in enumerate(classes)}
    splits = {}
    for each in footage:
        splits[each.split] = f"images/{each.split}"
        for frame, shown in each.by_frame():
            lines = [f"{numbers[track.object_class]} {_fractions(box, each)}\n" for track, box in shown]
            yield Text(f"labels/{each.split}/{frame_name(each, frame)}.txt", lines)
        yield Pictures(each, image_paths(each))
    described = {**splits, "names": dict(enumerate(classes))}
    yield Text("data.yaml", [yaml.safe_dump(described, allow_unicode=True, sort_keys=False)])


def _fractions(box: Box, footage: Footage) -> str:
    """The mask's polygon, or else the box. Of the part inside the picture: trainers refuse numbers outside 0 to 1."""
    if box.mask:
        return " ".join(
            f"{value:.7f}" for value in (one_polygon(box.mask) / (footage.width, footage.height)).flat
        )
    left, right = (min(max(x / footage.width, 0), 1) for x in (box.x, box.x + box.width))
    top, bottom = (min(max(y / footage.height, 0), 1) for y in (box.y, box.y + box.height))
    return f"{(left + right) / 2:.8f} {(top + bottom) / 2:.8f} {right - left:.8f} {bottom - top:.8f}"
