"""An uploaded file or zip, as a set of named files. Nothing is ever unpacked to disk."""

import io
import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, BinaryIO

from labeling.exchange.formats.endings import IMAGE_ENDINGS, TEXT_ENDINGS
from labeling.table_file import BadFile

SPLIT = re.compile(r"(?:^|(?<=/))(train|val|test)[a-z0-9]{0,8}/")
MAX_NAMESAKES = 1000
OPENING_BYTES = 4096
INDEX_BYTES_A_FILE = 400


@dataclass(frozen=True)
class Limits:
    files: int
    text_bytes: int  # all annotation files together, unpacked
    unpacked_bytes: int
    rows: int
    picture_bytes: int
    picture_pixels: int


class _Bounded(io.BufferedReader):
    """zipfile reads a zip's whole index in one call, before its files can be counted."""

    most: int | None = None

    def read(self, size: int | None = -1) -> bytes:
        if self.most and size and size > self.most:
            raise BadFile("The zip lists too many files. Split it.")
        return super().read(size)


class Archive:
    def __init__(self, file: BinaryIO, *, name: str, encoding: str, limits: Limits) -> None:
        self.name, self.limits = name, limits
        self.encoding = "utf-8-sig" if encoding == "utf-8" else encoding
        self.used: set[str] = set()
        self.rows_read = 0
        # Called now and then while reading takes long. It may raise, to stop it.
        self.on_progress: Callable[[], None] = lambda: None
        self._file = file
        self._zip: zipfile.ZipFile | None = None
        self._members: dict[str, zipfile.ZipInfo] = {}
        self._parsed: dict[str, Any] = {}
        if not file.seek(0, io.SEEK_END):
            raise BadFile(f"{name} is empty.")
        file.seek(0)
        if file.read(4) in (b"PK\x03\x04", b"PK\x05\x06"):
            self._open_zip()
            self.sizes = {path: self._members[path].file_size for path in sorted(self._members)}
        else:
            self.sizes = {name: file.seek(0, io.SEEK_END)}
        self.texts = [path for path in self.sizes if not self._zip or path.lower().endswith(TEXT_ENDINGS)]
        self.images = [path for path in self._members if path.lower().endswith(IMAGE_ENDINGS)]
        if (size := sum(self.sizes[path] for path in self.texts)) > limits.text_bytes:
            raise BadFile(f"The annotations have {size:,} bytes; the limit is {limits.text_bytes:,}.")
        self._by_path = {path.casefold(): path for path in self.texts}
        self.set_aside(())

    def set_aside(self, masks: Iterable[str]) -> None:
        """These images are annotations, and not pictures that could be annotated."""
        self.images = sorted(set(self.images).difference(masks))
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for path in self.images:
            self._by_stem[PurePosixPath(path).stem.casefold()].append(path)

    @property
    def is_zip(self) -> bool:
        return self._zip is not None

    def _open_zip(self) -> None:
        bounded = _Bounded(self._file)  # type: ignore[arg-type]
        bounded.most = self.limits.files * INDEX_BYTES_A_FILE + 2**16
        with self._unpacking(self.name):
            names_in = "utf-8" if self.encoding.startswith("utf") else self.encoding
            self._zip = zipfile.ZipFile(bounded, metadata_encoding=names_in)
        bounded.most = None
        members = [member for member in self._zip.infolist() if not member.filename.endswith(("/", "\\"))]
        if len(members) > self.limits.files:
            raise BadFile(f"The zip has {len(members):,} files; the limit is {self.limits.files:,}.")
        if (size := sum(member.file_size for member in members)) > self.limits.unpacked_bytes:
            raise BadFile(f"The zip unpacks to {size:,} bytes; the limit is {self.limits.unpacked_bytes:,}.")
        for member in members:
            path = PurePosixPath(member.filename.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts:
                raise BadFile(f"The zip's file “{member.filename[:200]}” points outside it.")
            # Python unpacks the other methods with no bound on memory.
            if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadFile("The zip has a password or an unusual compression. Make an ordinary zip.")
            if not any(part.startswith(".") or part == "__MACOSX" for part in path.parts):
                if str(path) in self._members:
                    raise BadFile(f"The zip holds “{str(path)[:200]}” twice.")
                self._members[str(path)] = member

    @contextmanager
    def _unpacking(self, path: str) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise BadFile("The zip's file names are not UTF-8. Name their encoding, such as cp850.") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError) as error:
            raise BadFile(f"{path}: the zip is damaged or cut short.") from error

    def _bytes(self, path: str, count: int) -> bytes:
        if self._zip is None:
            self._file.seek(0)
            return self._file.read(count)
        with self._unpacking(path), self._zip.open(self._members[path]) as file:
            return file.read(count)

    def content(self, path: str) -> bytes:
        self.used.add(path)
        return self._bytes(path, self.sizes[path])

    def opening(self, path: str) -> str:
        """The start of a file, without what is not ASCII, for telling formats apart in any encoding."""
        return self._bytes(path, OPENING_BYTES).replace(b"\0", b"").decode("ascii", "ignore").lstrip()

    def lines(self, path: str) -> Iterator[str]:
        try:
            yield from io.TextIOWrapper(io.BytesIO(self.content(path)), self.encoding)
        except UnicodeError:
            raise BadFile(
                f"{path} is not {self.encoding.removesuffix('-sig')} text. "
                "Save it as UTF-8, or name its encoding, such as cp1252 or utf-16."
            ) from None

    def of_kind(self, ending: str, *starts: str) -> list[str]:
        """The files with this ending. A lone file is also judged by how it starts."""
        if self._zip:
            return [path for path in self.texts if path.lower().endswith(ending)]
        return [p for p in self.texts if p.lower().endswith(ending) or self.opening(p).startswith(starts)]

    def named(self, path: PurePosixPath) -> str | None:
        """The file of annotations at this path, in any case."""
        return self._by_path.get(str(path).casefold())

    def documents(self) -> dict[str, Any]:
        """The content of each JSON file."""
        for path in self.of_kind(".json", "{", "["):
            if path not in self._parsed:
                try:
                    self._parsed[path] = json.loads("".join(self.lines(path)))
                except RecursionError:
                    raise BadFile(f"{path} is nested too deeply to be annotations.") from None
                except ValueError as error:
                    raise BadFile(f"{path} is not valid JSON: {error}.") from None
                self.used.discard(path)
        return self._parsed

    def image(self, name: str, *, near: str) -> str | None:
        """The image that the file `near` means by this name: the one whose path has most in common with both."""
        wanted = PurePosixPath(name.replace("\\", "/").casefold())
        found = self._by_stem.get(wanted.stem if wanted.suffix in IMAGE_ENDINGS else wanted.name, [])
        if len(found) > MAX_NAMESAKES:
            raise BadFile(f"The zip has over {MAX_NAMESAKES:,} images named like {found[0]}. Split it.")
        # train/1.jpg is not val/1.jpg, even if that is the only one.
        if splits := set(SPLIT.findall(str(wanted))):
            found = [path for path in found if splits.intersection(SPLIT.findall(path.casefold()) or splits)]
        # COCO's instances_val.json goes with the folder val.
        hints = {*wanted.parts, *PurePosixPath(near.casefold()).parts}
        hints.add(PurePosixPath(near.casefold()).stem.rpartition("_")[2])
        ranked = sorted((len(hints.intersection(path.casefold().split("/"))), path) for path in found)
        return ranked[-1][1] if ranked and (len(ranked) == 1 or ranked[-1][0] > ranked[-2][0]) else None
