import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from labeling.exchange.formats.dataset import (
    Binary,
    Box,
    Classes,
    Entry,
    Footage,
    Pictures,
    Spool,
    Text,
    Track,
)
from labeling.exchange.formats.names import frame_name, image_paths
from labeling.exchange.formats.outlines import cropped
from labeling.exchange.formats.png.labelmap import voc_colours
from labeling.exchange.formats.png.layout import OVERLAPS, class_folders
from labeling.exchange.formats.png.values import WHITE
from labeling.masks.rle import Rle


def write_binary(classes: Classes, footage: Iterable[Footage]) -> Iterator[Entry]:
    """A black and white picture for each mask."""
    folders = class_folders(classes)
    for each in footage:
        for frame, shown in each.by_frame():
            yield from _one_by_one(_masks(shown), folders, f"masks/{each.split}", frame_name(each, frame))
        yield Pictures(each, image_paths(each))
    yield _labelmap(classes)


def write_voc(classes: Classes, footage: Iterable[Footage]) -> Iterator[Entry]:
    """A class mask and an instance mask for each picture, laid out as PASCAL VOC and CVAT have them."""
    folders, numbers = class_folders(classes), {name: number for number, name in enumerate(classes, 1)}
    splits: dict[str, Spool] = defaultdict(Spool)
    for each in footage:
        for frame, shown in each.by_frame():
            stem, masks = frame_name(each, frame), sorted(_masks(shown), key=lambda mask: -mask[1].area)
            instances = np.zeros((each.height, each.width), np.min_scalar_type(len(masks)))
            for number, (_, mask) in enumerate(masks, 1):
                x, y, pixels = cropped(mask)
                instances[y : y + len(pixels), x : x + pixels.shape[1]][pixels] = number
            of_classes = np.array([0, *(numbers[name] for name, _ in masks)])
            yield _coloured(f"SegmentationClass/{stem}.png", instances, of_classes)
            yield _coloured(f"SegmentationObject/{stem}.png", instances, np.arange(len(masks) + 1))
            if np.count_nonzero(instances) < sum(mask.area for _, mask in masks):
                yield from _one_by_one(masks, folders, OVERLAPS, stem)
            splits[each.split].add(f"{stem}\n")
        yield Pictures(each, {frame: f"JPEGImages/{frame_name(each, frame)}.jpg" for frame in each.frames})
    yield from (Text(f"ImageSets/Segmentation/{split}.txt", stems) for split, stems in splits.items())
    yield _labelmap(classes)


def _masks(shown: list[tuple[Track, Box]]) -> list[tuple[str, Rle]]:
    return [(track.object_class, box.mask) for track, box in shown if box.mask]


def _one_by_one(
    masks: list[tuple[str, Rle]], folders: dict[str, str], root: str, stem: str
) -> Iterator[Binary]:
    seen: Counter[str] = Counter()
    for name, mask in masks:
        seen[name] += 1
        further = f"~{seen[name]}" if seen[name] > 1 else ""
        x, y, pixels = cropped(mask)
        image = Image.new("L", (mask.width, mask.height))
        image.paste(Image.fromarray(pixels.view(np.uint8) * np.uint8(WHITE)), (x, y))
        yield _png(f"{root}/{folders[name]}/{stem}{further}.png", image)


def _coloured(path: str, instances: NDArray[np.unsignedinteger], numbers: NDArray[np.int64]) -> Binary:
    """Each instance gets its number: as a place in the palette while those last, and otherwise as its colour."""
    if numbers.max() >= WHITE:
        return _png(path, Image.fromarray(voc_colours(numbers)[instances]))
    image = Image.fromarray(numbers.astype(np.uint8)[instances])
    image.putpalette(voc_colours(np.arange(WHITE)).tobytes())
    return _png(path, image)


def _png(path: str, image: Image.Image) -> Binary:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=4)
    return Binary(path, file.getvalue())


def _labelmap(classes: Classes) -> Text:
    names = ["background", *(" ".join(name.split()) for name in classes)]
    colours = (",".join(map(str, colour)) for colour in voc_colours(np.arange(len(names))))
    lines = [f"{name}:{colour}::\n" for name, colour in zip(names, colours, strict=True)]
    return Text("labelmap.txt", ["# label:color_rgb:parts:actions\n", *lines])
