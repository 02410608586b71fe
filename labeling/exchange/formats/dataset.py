"""The description of boxes and masks that every format reads into and writes from."""

import json
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeling.exchange.formats.outlines import Part, extent
from labeling.masks.rle import Rle
from labeling.table_file import BadFile

# Each class's attributes, with the values to choose from. None of those means any text.
Classes = Mapping[str, Mapping[str, list[str]]]

# No frame number, id or coordinate is larger. It keeps the arithmetic on them finite.
LARGEST = 1e15
MAX_NOTES = 50
DEFAULT_CLASS = "object"
POINTS_SKIPPED = "VA cannot hold points."


class Box(NamedTuple):
    """An object on one frame. `x` and `y` give the top left corner, from 0. Frames count from 0."""

    frame: int
    x: float
    y: float
    width: float
    height: float
    occluded: bool = False
    attributes: Mapping[str, str] = MappingProxyType({})
    # False for a box that a tool worked out from others.
    drawn: bool = True
    # The object stays in view until the track's next box or, after the last, until the video ends.
    continues: bool = False
    # Degrees clockwise about (x, y).
    rotation: float = 0
    # Its mask: as a file describes it, and on the pixels of the footage.
    parts: tuple[Part, ...] = ()
    mask: Rle | None = None
    # False where there is only a mask, and the box is merely the one around it.
    boxed: bool = True


@dataclass
class Track:
    object_class: str
    boxes: list[Box]
    # Images of one video that give the same identity show the same object.
    identity: str | None = None


class Clock(NamedTuple):
    """A tool that numbers ticks of its own in place of the video's frames."""

    ticks_a_second: float
    duration_s: float | None


@dataclass
class Source:
    """An image or a video, as an imported file describes it."""

    origin: str  # the file of annotations
    name: str  # empty if the file names none
    is_video: bool
    size: tuple[float, float] | None = None
    fractions: bool = False  # coordinates run from 0 to 1, and are not pixels
    tracks: list[Track] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)
    image: str | None = None  # its path in the archive
    clock: Clock | None = None
    # False once something in it has been left out, so that it is not taken to show nothing.
    whole: bool = True
    has_boxes: bool = True  # its format has

    @property
    def title(self) -> str:
        return self.name or self.origin

    @property
    def weight(self) -> int:
        """What it counts for when all of it is skipped."""
        return max(1, sum(len(track.boxes) for track in self.tracks))


@dataclass
class Dataset:
    sources: list[Source] = field(default_factory=list)
    skips: Counter[tuple[str, str]] = field(default_factory=Counter)  # by name and cause
    notes: list[str] = field(default_factory=list)
    choices: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # by class and attribute
    mask_bytes: int = 0
    max_mask_bytes: int = sys.maxsize

    def hold(self, mask: Rle) -> None:
        """A small file can describe masks that take much more room."""
        self.mask_bytes += len(mask.counts)
        if self.mask_bytes > self.max_mask_bytes:
            raise BadFile(
                f"The masks take over {self.max_mask_bytes:,} bytes as runs of pixels. Split the upload."
            )

    def skip(self, source: Source, cause: str, count: int = 1) -> None:
        source.whole = False
        self.skips[source.title, cause] += count

    def note(self, text: str) -> None:
        if len(self.notes) < MAX_NOTES and text not in self.notes:
            self.notes.append(text)


@dataclass(eq=False)
class Footage:
    """What is exported of one video to one split. A track has a box on each of `frames` that shows it."""

    key: int
    name: str
    stem: str  # safe as a file name, and no other video's
    width: int
    height: int
    times: NDArray[np.float64]  # (frames + 1,) seconds; the last is the end of the video
    clock: Callable[[float], datetime | None]  # the time on the wall at so many seconds
    split: str
    frames: list[int]
    tracks: list[Track]

    @property
    def frame_count(self) -> int:
        return len(self.times) - 1

    def wall_clock(self, frame: int) -> datetime | None:
        return self.clock(round(float(self.times[frame]), 3))

    def by_frame(self) -> Iterator[tuple[int, list[tuple[Track, Box]]]]:
        shown = defaultdict(list)
        for track in self.tracks:
            for box in track.boxes:
                shown[box.frame].append((track, box))
        return ((frame, shown[frame]) for frame in self.frames)


class Text(NamedTuple):
    path: str
    pieces: Iterable[str]


class Binary(NamedTuple):
    path: str
    content: bytes


class Pictures(NamedTuple):
    footage: Footage
    paths: dict[int, str]  # by frame, ascending


class Recording(NamedTuple):
    """The video itself, as browsers play it."""

    footage: Footage
    path: str


Entry = Text | Binary | Pictures | Recording
# Gives the files of a zip, without holding all of the footage at once.
Writer = Callable[[Classes, Iterable[Footage]], Iterator[Entry]]


class Spool:
    """Text that is gathered over many videos, and kept on disk meanwhile."""

    def __init__(self, separator: str = "") -> None:
        self._file = tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
        self._separator = separator
        self.count = 0

    def add(self, text: str) -> None:
        self._file.write(self._separator + text if self.count else text)
        self.count += 1

    def __iter__(self) -> Iterator[str]:
        with self._file as file:
            file.seek(0)
            yield from iter(lambda: file.read(2**20), "")


def box_around(frame: int, points: list[float]) -> Box:
    """`points` is x, y, x, y and so on."""
    xs, ys = points[::2], points[1::2]
    return Box(frame, min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def outlined(frame: int, *parts: Part) -> Box:
    return Box(frame, *extent(parts), parts=parts)


def pixels(value: float) -> float:
    return round(value, 3)


def plain_attributes(given: Mapping[str, Any], source: Source, into: Dataset) -> dict[str, str]:
    """JSON's values as text."""
    kept = {
        name: value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
        for name, value in given.items()
        if isinstance(value, str | int | float)
    }
    if nested := sum(isinstance(value, list | dict) and bool(value) for value in given.values()):
        into.skip(source, "VA cannot hold an attribute whose value is a list or an object.", nested)
    return kept


def is_true(value: object) -> bool:
    return str(value).strip().lower() in ("1", "1.0", "true", "yes")
