"""Writing an export of boxes or masks as a zip, with the pictures of its frames."""

import csv
import io
import time
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from shutil import copyfileobj
from typing import IO, Any

import numpy as np
from django.conf import settings
from numpy.typing import NDArray
from PIL import Image

from labeling import storage
from labeling.catalog.models import Video
from labeling.exchange.box_export import Selection
from labeling.exchange.exports import Writing
from labeling.exchange.formats.dataset import Binary, Pictures, Recording, Spool, Text
from labeling.exchange.formats.registry import FRAME_LIST
from labeling.exchange.tables import escaped_cell
from workers import video as reading
from workers.tasks import videos
from workers.video.display import Picture
from workers.video.pictures import read_picture

JPEG: dict[str, Any] = {"format": "JPEG", "quality": 95}
PNG: dict[str, Any] = {"format": "PNG", "compress_level": 1}
FRAME_COLUMNS = ["file", "split", "video", "frame", "time_s", "clock_time", "boxes", "masks"]


def write_boxes(writing: Writing) -> int:
    selection = Selection(writing, _times)
    frame_list = Spool()
    with zipfile.ZipFile(writing.path, "w") as archive:
        for entry in selection.output.write(selection.classes, selection.footage()):
            if isinstance(entry, Text):
                _add_text(archive, entry)
                continue
            if isinstance(entry, Binary):
                with _member(archive, entry.path, large=False) as file:
                    file.write(entry.content)
                selection.writing.report(selection.progress)
                continue
            if isinstance(entry, Pictures):
                frame_list.add(_as_csv(_frame_rows(entry)))
            if writing.export.options["images"]:
                if isinstance(entry, Pictures):
                    _add_pictures(archive, entry, selection)
                else:
                    _add_recording(archive, entry, selection)
        _add_text(archive, Text(FRAME_LIST, chain([_as_csv([FRAME_COLUMNS])], frame_list)))
    writing.export.summary = selection.summary()
    return selection.counts[writing.export.what]


def _member(
    archive: zipfile.ZipFile, path: str, method: int = zipfile.ZIP_STORED, *, large: bool
) -> IO[bytes]:
    member = zipfile.ZipInfo(path, time.gmtime()[:6])
    member.compress_type, member.external_attr = method, 0o100644 << 16
    return archive.open(member, "w", force_zip64=large)


def _add_text(archive: zipfile.ZipFile, text: Text) -> None:
    member = _member(archive, text.path, zipfile.ZIP_DEFLATED, large=not isinstance(text.pieces, list))
    with io.TextIOWrapper(member, "utf-8", newline="") as file:
        file.writelines(text.pieces)


def _times(video: Video) -> NDArray[np.float64]:
    """A still that was imported a moment ago has no index yet, and needs none."""
    return np.arange(2.0) if video.still else videos.index_of(video).times


def _pictures(video: Video, frames: list[int]) -> Iterator[Picture]:
    if video.still:
        yield read_picture(storage.get(video.source_key), max_pixels=settings.VA_MAX_PICTURE_PIXELS)
    else:
        with videos.opened(video) as source:
            yield from reading.read_frames(source, videos.index_of(video), frames, short_side=None)


def _add_pictures(archive: zipfile.ZipFile, entry: Pictures, selection: Selection) -> None:
    pictures = _pictures(selection.videos[entry.footage.key], list(entry.paths))
    for path, picture in zip(entry.paths.values(), pictures, strict=True):
        with _member(archive, path, large=False) as file:
            Image.fromarray(picture).save(file, **(PNG if path.endswith(".png") else JPEG))
        selection.advance()


def _add_recording(archive: zipfile.ZipFile, entry: Recording, selection: Selection) -> None:
    video = selection.videos[entry.footage.key]
    if not video.playable_key:
        selection.notes.append(f"“{video.name}” has no copy for browsers yet, so only its boxes are there.")
    elif entry.path not in archive.NameToInfo:
        stored = storage.client().get_object(**storage.address(video.playable_key))["Body"]
        with _member(archive, entry.path, large=True) as file:
            copyfileobj(stored, file, storage.BLOCK_BYTES)


def _frame_rows(entry: Pictures) -> Iterator[list[object]]:
    footage = entry.footage
    for frame, shown in footage.by_frame():
        moment = footage.wall_clock(frame)
        when = [round(footage.times[frame], 6), moment and moment.isoformat(timespec="milliseconds")]
        held = [sum(box.boxed for _, box in shown), sum(box.mask is not None for _, box in shown)]
        yield [entry.paths[frame], footage.split, escaped_cell(footage.name), frame, *when, *held]


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
