"""The file that names the values of class masks."""

import io
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import Dataset
from labeling.exchange.formats.rows import numbers
from labeling.table_file import BadFile, Layout, read_table

FILE_NAME = re.compile(
    r"_?(label_?map|label_?colou?rs\w*|colou?r_?map|class_?(dict|names)\w*|classes|labels)\.(txt|csv|tsv)",
    re.IGNORECASE,
)
MAX_BYTES = 2**20
LONGEST_LINE = 400
GAP = " ?[ ,;|] ?"
RGB = GAP.join(rf"(?P<{channel}>\d{{1,3}}(?:\.0+)?)" for channel in ("red", "green", "blue"))
# As CVAT and Datumaro, CamVid, spreadsheets and Roboflow write a line.
LINES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<name>.+?) ?: ?(?:{RGB})? ?:[^:]*:[^:]*",
        rf"{RGB}{GAP}(?P<name>.+)",
        rf"(?P<name>.+?)(?: ?: ?|{GAP}){RGB}",
        rf"(?P<number>\d{{1,9}})(?: ?: ?|{GAP})(?P<name>.+)",
        r"(?P<name>.+?) ?[:,;] ?(?P<number>\d{1,9})",
    )
]
HEADINGS = {
    "name": ["name", "class", "classname", "classnames", "label", "labelname", "category"],
    "number": ["id", "index", "value", "pixelvalue", "classid", "labelid", "number"],
    **{channel: [channel, channel[0]] for channel in ("red", "green", "blue")},
}
TABLE = Layout(
    HEADINGS, lambda _, columns: "name" in columns and len(columns) > 1, "a name and a colour or a value"
)
NOTHING = {"background", "bg", "void", "unlabeled", "unlabelled", "ignore", "none"}


@dataclass
class Labelmap:
    """A name of None stands for no object. A colour is 0xRRGGBB."""

    by_number: dict[int, str | None] = field(default_factory=dict)
    by_colour: dict[int, str | None] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [*self.by_number.values(), *self.by_colour.values()])))

    @cached_property
    def by_voc_colour(self) -> dict[int, str | None]:
        """Where a list gives no colours, tools paint its classes from VOC's palette."""
        colours = voc_colours(np.array(list(self.by_number), np.int64))
        return {int.from_bytes(rgb): name for rgb, name in zip(colours, self.by_number.values(), strict=True)}


def voc_colours(numbers: NDArray[np.int64]) -> NDArray[np.uint8]:
    """(n, 3) from VOC's palette, which deals a number's bits out to the channels. Its 255 means “void”."""
    bits = (numbers + (numbers >= 255))[:, None, None] >> np.arange(24).reshape(8, 3) & 1
    return np.packbits(bits, axis=1)[:, 0]


def by_folder(archive: Archive, into: Dataset) -> dict[PurePosixPath, Labelmap]:
    paths = [PurePosixPath(path) for path in archive.texts if FILE_NAME.fullmatch(PurePosixPath(path).name)]
    # Of two in one folder, the plain list of names says less.
    paths.sort(key=lambda path: path.stem.lower() not in ("classes", "labels"))
    return {folder: _read(archive, str(path), into) for folder, path in {p.parent: p for p in paths}.items()}


def _read(archive: Archive, path: str, into: Dataset) -> Labelmap:
    if archive.sizes[path] > MAX_BYTES:
        raise BadFile(f"{path} has over {MAX_BYTES:,} bytes, too many for a list of classes.")
    lines = list(archive.lines(path))
    if not (entries := _table(lines, path) or _listed(lines, path)):
        raise BadFile(f"{path} names no class.")
    first = int(not any(_is_nothing(each["name"]) for each in entries))
    if first and all(each.keys() == {"name"} for each in entries):
        into.note(f"{path} names no background, so its first class was taken to have the value 1.")
    labelmap, seen = Labelmap(), set()
    for position, entry in enumerate(entries, first - (entries[:1] == [{"name": "__ignore__"}])):
        name, colour = entry["name"], _colour(entry, path)
        value = _whole(entry["number"], path) if entry.get("number") else position
        background = "background" in name.lower() or value in (-1, 0, 255) or colour == 0
        meant = None if _is_nothing(name) and background and name not in seen else name
        labelmap.by_number[value] = meant
        if colour is not None:
            labelmap.by_colour[colour] = meant
        seen.add(name)
    return labelmap


def _table(lines: list[str], path: str) -> list[dict[str, str]]:
    """Empty unless a header names the columns."""
    if not any(
        TABLE.is_header(0, set(filter(None, TABLE.columns(re.split("[,;|\t]", line))))) for line in lines[:9]
    ):
        return []
    try:
        rows = read_table(
            io.BytesIO("".join(lines).encode(errors="replace")), TABLE, encoding="utf-8", max_rows=MAX_BYTES
        )
    except BadFile as fault:
        raise BadFile(f"{path}: {fault}") from None
    if nameless := next((line for line, name, *_ in rows if not name), None) or (not rows and len(lines)):
        raise BadFile(f"{path}, line {nameless} names no class.")
    return [dict(zip(HEADINGS, cells, strict=True)) for _, *cells in rows]


def _listed(lines: list[str], path: str) -> list[dict[str, str]]:
    entries, plain = [], []
    for number, given in enumerate(lines, 1):
        if len(line := " ".join(given.split())) > LONGEST_LINE:
            raise BadFile(f"{path}, line {number} is too long for a class.")
        if not LINES[0].fullmatch(line):
            line = line.partition("#")[0].replace('"', "").strip(" ,;")
        if found := next(filter(None, (pattern.fullmatch(line) for pattern in LINES)), None):
            entries.append(found.groupdict())
        elif line and entries:
            raise BadFile(f"{path}, line {number}: {line[:60]!r} is not a class with its colour or number.")
        elif line:
            plain.append({"name": line})
    # Above lines with colours or numbers, others are titles.
    return entries or plain


def _whole(cell: str, path: str) -> int:
    if (row := numbers(cell.replace(",", "."))) and row[0].is_integer() and row[0] >= -1:
        return int(row[0])
    raise BadFile(f"{path}: {cell[:40]!r} stands where a whole number should.")


def _is_nothing(name: str) -> bool:
    return name.lower().strip("_") in NOTHING


def _colour(entry: dict[str, str], path: str) -> int | None:
    if not entry.get("red"):
        return None
    channels = [_whole(entry[channel], path) for channel in ("red", "green", "blue")]
    if not 0 <= min(channels) <= max(channels) <= 255:
        raise BadFile(f"{path}: the colour of “{entry['name'][:60]}” needs three numbers from 0 to 255.")
    return int.from_bytes(channels)
