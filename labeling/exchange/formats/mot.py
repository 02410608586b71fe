"""MOTChallenge's rows: frame, id, left, top, width, height and more. Frames and pixels count from 1."""

import configparser
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import (
    DEFAULT_CLASS,
    Box,
    Classes,
    Dataset,
    Entry,
    Footage,
    Pictures,
    Source,
    Text,
    Track,
    pixels,
)
from labeling.exchange.formats.rows import class_names, first_row, rows, whole
from labeling.table_file import BadFile

HEADER = re.compile(r"frame\S* +\S*id +\S*(left|x)\S* +\S*(top|y)\S* +\S*w\S* +\S*h", re.IGNORECASE)
# The classes of MOT16, MOT17 and MOT20, from 1.
CHALLENGE_CLASSES = [
    *("pedestrian", "person on vehicle", "car", "bicycle", "motorbike", "non motorized vehicle"),
    *(
        "static person",
        "distractor",
        "occluder",
        "occluder on the ground",
        "occluder full",
        "reflection",
        "crowd",
    ),
]
# Rows of ten columns end in a position in the world, where shorter ones have a class and a visibility.
WORLD_COLUMNS = 10
OCCLUDED_UP_TO = 0.5


def recognise(archive: Archive) -> list[str]:
    """Where there is ground truth, the trackers' and detectors' files beside it are left out."""
    texts = [path for path in archive.texts if not archive.is_zip or path.lower().endswith((".txt", ".csv"))]
    truth = [path for path in texts if PurePosixPath(path).name.lower() == "gt.txt"]
    sequences = {_sequence(path) for path in truth}
    others = (path for path in texts if _sequence(path) not in sequences)
    return truth + [path for path in others if len(row := first_row(archive, path)) > 5 and max(row[2:5]) > 1]


def _sequence(path: str) -> PurePosixPath:
    folder = PurePosixPath(path).parent
    return folder.parent if folder.name in ("gt", "det") else folder


def read(archive: Archive, paths: list[str], into: Dataset) -> None:
    for path in paths:
        source = _source(archive, path)
        listed = archive.named(PurePosixPath(path).with_name("labels.txt"))
        names = class_names(archive, listed) if listed and listed != path else None
        tracks: dict[tuple[int, str], Track] = {}
        for place, row in rows(archive, path, header=HEADER):
            if len(row) < 6:
                raise BadFile(f"{place}: a row needs a frame, an id, left, top, width and height.")
            frame = whole(row[0], "frame", place, least=1) - 1
            identity = whole(row[1], "id", place, least=-1)
            if row[6:7] == [0]:
                into.skip(source, "The row is marked to be ignored: its seventh column is 0.")
                continue
            details = row[7:9] if len(row) < WORLD_COLUMNS or names else []
            object_class = _class(details[0] if details else -1, names, place)
            if not names and object_class != DEFAULT_CLASS:
                into.note("With no labels.txt in the upload, classes are named as MOTChallenge numbers them.")
            visibility = details[1] if len(details) > 1 else 1
            if 0 < visibility < 1:
                into.note(f"Visibility was kept only as “occluded”, for {OCCLUDED_UP_TO} or less.")
            box = Box(frame, row[2] - 1, row[3] - 1, row[4], row[5], 0 <= visibility <= OCCLUDED_UP_TO)
            if identity < 0:
                source.tracks.append(Track(object_class, [box]))
            else:
                track = tracks.setdefault((identity, object_class), Track(object_class, [], str(identity)))
                track.boxes.append(box)
        source.tracks += tracks.values()
        into.sources.append(source)


def _class(number: float, names: list[str] | None, place: str) -> str:
    if number == -1:
        return DEFAULT_CLASS
    index = whole(number, "class", place, least=0)
    if 1 <= index <= len(names or CHALLENGE_CLASSES):
        return (names or CHALLENGE_CLASSES)[index - 1]
    if names:
        raise BadFile(f"{place}: labels.txt has no line {index}.")
    return f"class {index}"


def _source(archive: Archive, path: str) -> Source:
    folder = _sequence(path)
    own = [] if PurePosixPath(path).stem.lower() in ("gt", "det") else [PurePosixPath(path).stem]
    names = [
        *own,
        str(folder) if folder.name else archive.name.removesuffix(".zip") if archive.is_zip else "",
    ]
    size = None
    if described := archive.named(folder / "seqinfo.ini"):
        ini = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=";#")
        try:
            ini.read_file(line.strip() for line in archive.lines(described))
            section = next(
                (ini[each] for each in ini.sections() if each.lower() == "sequence"), ini["DEFAULT"]
            )
            width, height = (int(section.get(side, "0").strip('"')) for side in ("imWidth", "imHeight"))
        except (configparser.Error, ValueError) as error:
            raise BadFile(f"{described} cannot be read: {' '.join(str(error).split())[:200]}") from None
        size = (width, height) if 0 < min(width, height) <= max(width, height) < 2**31 else None
        names.insert(len(own), section.get("name", "").strip('"'))
    name, *others = [each for each in names if each] or [""]
    return Source(path, name, is_video=True, size=size, other_names=others)


def write(classes: Classes, footage: Iterable[Footage]) -> Iterator[Entry]:
    numbers = {name: number for number, name in enumerate(classes, 1)}
    for each in footage:
        folder = f"{each.split}/{each.stem}"
        yield Text(f"{folder}/gt/gt.txt", _rows(each, numbers))
        yield Text(f"{folder}/gt/labels.txt", [" ".join(name.split()) + "\n" for name in classes])
        facts = {
            "name": each.stem,
            "imDir": "img1",
            "frameRate": max(1, round(each.frame_count / each.times[-1])),
            "seqLength": each.frame_count,
            "imWidth": each.width,
            "imHeight": each.height,
            "imExt": ".jpg",
        }
        yield Text(f"{folder}/seqinfo.ini", ["[Sequence]\n", *(f"{k}={v}\n" for k, v in facts.items())])
        yield Pictures(each, {frame: f"{folder}/img1/{frame + 1:06d}.jpg" for frame in each.frames})


def _rows(footage: Footage, numbers: dict[str, int]) -> Iterator[str]:
    identities = {id(track): number for number, track in enumerate(footage.tracks, 1)}
    for frame, shown in footage.by_frame():
        for track, box in shown:
            place = ",".join(str(pixels(value)) for value in (box.x + 1, box.y + 1, box.width, box.height))
            visible = int(not box.occluded)
            yield f"{frame + 1},{identities[id(track)]},{place},1,{numbers[track.object_class]},{visible}\n"
