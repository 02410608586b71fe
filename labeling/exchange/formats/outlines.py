"""The ways in which files describe a mask, and the pixels that they stand for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pycocotools import mask as coco

from labeling.masks.rle import BadMask, Rle
from labeling.table_file import BadFile

# In pixels. pycocotools takes 80 bytes for each.
LONGEST_OUTLINE = 2_000_000

Size = tuple[float, float]  # width, height
Polygon = NDArray[np.float64]  # (points, 2) x and y, where a pixel's corners are whole numbers


class Patch(NamedTuple):
    """A rectangle of the picture whose runs go along the rows, so that `turned` holds it transposed."""

    left: int
    top: int
    turned: Rle


Part = Rle | Patch | Polygon


class Misfit(Exception):
    """A mask that cannot go on its picture. The message is shown to users."""


def polygon(numbers: Sequence[float], place: str) -> Polygon:
    """`numbers` is x, y, x, y and so on."""
    if len(numbers) % 2 or not numbers:
        raise BadFile(f"{place}: a polygon needs an x and a y for each point.")
    return np.array(numbers, np.float64).reshape(-1, 2)


@contextmanager
def reading_runs(place: str, width: float, height: float, *, max_pixels: int) -> Iterator[None]:
    """Refuses a mask's claimed size before anything of that size is made, and names the place of a fault."""
    if min(width, height) < 1 or width * height > max_pixels:
        raise BadFile(f"{place}: a mask claims {width:g}x{height:g} pixels; it may have 1 to {max_pixels:,}.")
    try:
        yield
    except BadMask as fault:
        raise BadFile(f"{place}: {fault}") from None


def extent(parts: Sequence[Part]) -> tuple[float, float, float, float]:
    """x, y, width and height."""
    corners = []
    for part in parts:
        if isinstance(part, Rle):
            x, y, width, height = part.box
            part = np.array([(x, y), (x + width, y + height)])
        elif isinstance(part, Patch):
            part = np.array([(0, 0), (part.turned.height, part.turned.width)]) + np.array(part[:2])
        corners.append(part)
    low, high = np.concatenate(corners).min(axis=0).tolist(), np.concatenate(corners).max(axis=0).tolist()
    return low[0], low[1], high[0] - low[0], high[1] - low[1]


def cropped(mask: Rle) -> tuple[int, int, NDArray[np.bool_]]:
    """The left, the top and the pixels of the box around a mask. Other columns are never unpacked."""
    x, y, width, height = mask.box
    ends = mask.runs.cumsum().clip(x * mask.height, (x + width) * mask.height)
    columns = (np.arange(len(ends)) % 2 == 1).repeat(np.diff(ends, prepend=x * mask.height))
    return x, y, columns.reshape(width, mask.height)[:, y : y + height].T


def painted(parts: Sequence[Part], stated: Size, width: int, height: int) -> Rle:
    """The union of the parts on a picture of this size. The file took the picture to have the `stated` size."""
    polygons = [part for part in parts if isinstance(part, np.ndarray) and len(part) > 2]
    try:
        masks = _filled(polygons, stated, width, height) if polygons else []
        for part in parts:
            if isinstance(part, Patch):
                masks.append(_sampled(*part[:2], part.turned.pixels().T, stated, width, height))
            elif isinstance(part, Rle):
                own = part.width, part.height
                if own != stated:
                    raise Misfit("The mask's size is not its image's.")
                masks.append(part if own == (width, height) else _sampled(*cropped(part), own, width, height))
        whole = masks[0] if len(masks) == 1 and not polygons else _union(masks, width, height)
    except BadMask as fault:
        raise Misfit(str(fault)) from None
    if not whole.area:
        raise Misfit("The mask covers no pixel of the picture.")
    return whole


def _filled(polygons: list[Polygon], stated: Size, width: int, height: int) -> list[Rle]:
    """As COCO's own tools fill them."""
    size = np.array([width, height])
    if any(np.abs(each).max() > 3 * max(stated) for each in polygons):
        raise Misfit("The polygon is far larger than the picture.")
    polygons = [each * (size / stated) for each in polygons]
    if not sum(np.abs(each - np.roll(each, 1, 0)).max(axis=1).sum() for each in polygons) <= LONGEST_OUTLINE:
        raise Misfit(f"The polygon's outline is longer than the limit of {LONGEST_OUTLINE:,} pixels.")
    filled = coco.frPyObjects([each.ravel().tolist() for each in polygons], height, width)
    return [Rle(height, width, each["counts"].decode()) for each in filled]


def _sampled(left: int, top: int, pixels: NDArray[np.bool_], stated: Size, width: int, height: int) -> Rle:
    """Each pixel of the picture takes the value under its centre. What overhangs is cut off."""
    across, down = stated
    columns = np.floor((np.arange(width) + 0.5) * (across / width)) - left
    rows = np.floor((np.arange(height) + 0.5) * (down / height)) - top
    x, right = columns.searchsorted([0, pixels.shape[1]]).tolist()
    y, bottom = rows.searchsorted([0, len(pixels)]).tolist()
    if x == right or y == bottom:
        return _union([], width, height)
    inside = pixels[rows[y:bottom].astype(int)][:, columns[x:right].astype(int)]
    return Rle.from_pixels(inside, at=(x, y), size=(height, width))


def _union(masks: list[Rle], width: int, height: int) -> Rle:
    ends = [each.runs.cumsum() for each in masks] or [np.zeros(0, np.int64)]
    starts = np.sort(np.concatenate([each[:-1:2] for each in ends]))
    stops = np.sort(np.concatenate([each[1::2] for each in ends]))
    gaps = starts[1:] > stops[:-1]
    return from_spans(np.r_[starts[:1], starts[1:][gaps]], np.r_[stops[:-1][gaps], stops[-1:]], width, height)


def from_spans(starts: NDArray[np.int64], stops: NDArray[np.int64], width: int, height: int) -> Rle:
    """The spans ascend, and count pixels down the columns."""
    edges = np.column_stack([starts, stops]).ravel()
    return Rle.from_runs(np.diff(edges, prepend=0, append=width * height), height=height, width=width)
