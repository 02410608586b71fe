"""The formats by name, and telling which one an upload has."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple, get_args

from labeling.exchange.formats import coco, cvat, labelstudio, mot, png, yolo
from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import Dataset, Writer
from labeling.table_file import BadFile

FILES_NAMED = 10
# Files that VA's own exports hold beside the annotations.
FRAME_LIST = "frames.csv"
COMPANIONS = (FRAME_LIST, "labeling_config.xml")


class Reader(NamedTuple):
    recognise: Callable[[Archive], list[str]]  # gives its files
    read: Callable[[Archive, list[str], Dataset], None]


TEXT_READERS = {
    "coco": Reader(coco.recognise, coco.read),
    "yolo": Reader(yolo.recognise, yolo.read),
    "mot": Reader(mot.recognise, mot.read),
    "cvat": Reader(cvat.recognise, cvat.read),
    "labelstudio": Reader(labelstudio.recognise, labelstudio.read),
}
READERS = {
    **TEXT_READERS,
    "png": Reader(png.recognise, png.read),
    **{
        f"png-{each}": Reader(png.recognise, partial(png.read, meaning=each))
        for each in get_args(png.Meaning)
    },
}


class Output(NamedTuple):
    write: Writer
    whole_tracks: bool  # or else single frames
    stills: bool = True


WRITERS = {
    "coco": Output(coco.write, whole_tracks=False),
    "yolo": Output(yolo.write, whole_tracks=False),
    "mot": Output(mot.write, whole_tracks=True),
    "cvat-images": Output(cvat.write_images, whole_tracks=False),
    "cvat-video": Output(cvat.write_video, whole_tracks=True),
    "labelstudio-images": Output(labelstudio.write_images, whole_tracks=False),
    "labelstudio-video": Output(labelstudio.write_video, whole_tracks=True, stills=False),
}
MASK_WRITERS = {
    "coco": Output(coco.write, whole_tracks=False),
    "coco-uncompressed": Output(partial(coco.write, encode=coco.as_runs), whole_tracks=False),
    "coco-polygons": Output(partial(coco.write, encode=coco.as_polygons), whole_tracks=False),
    "yolo": Output(yolo.write, whole_tracks=False),
    "cvat-images": Output(cvat.write_images, whole_tracks=False),
    "cvat-images-polygons": Output(partial(cvat.write_images, draw=cvat.as_polygon), whole_tracks=False),
    "cvat-video": Output(cvat.write_video, whole_tracks=True),
    "cvat-video-polygons": Output(partial(cvat.write_video, draw=cvat.as_polygon), whole_tracks=True),
    "png": Output(png.write_binary, whole_tracks=False),
    "png-voc": Output(png.write_voc, whole_tracks=False),
}


def recognise(archive: Archive) -> str | None:
    found = {name: paths[0] for name, reader in TEXT_READERS.items() if (paths := reader.recognise(archive))}
    if len(found) > 1:
        examples = " and ".join(f"{name} ({path})" for name, path in found.items())
        raise BadFile(f"There are annotations in several formats: {examples}. Name the one to import.")
    return next(iter(found), None) or ("png" if png.recognise(archive) else None)


def read(archive: Archive, format: str) -> Dataset:
    paths = READERS[format].recognise(archive)
    if not paths and (archive.is_zip or format not in ("mot", "yolo")):
        raise BadFile(f"{archive.name} holds no annotations in the format {format}.")
    dataset = Dataset(max_mask_bytes=archive.limits.text_bytes)
    # A lone file of rows is read even so, which names the line that is wrong.
    READERS[format].read(archive, paths or archive.texts, dataset)
    read = archive.used.union(paths)
    unread = [
        path for path in archive.texts if path not in read and PurePosixPath(path).name not in COMPANIONS
    ]
    if unread:
        more = f" and {len(unread) - FILES_NAMED:,} more" if len(unread) > FILES_NAMED else ""
        dataset.note(f"These files were not read: {', '.join(unread[:FILES_NAMED])}{more}.")
    return dataset
