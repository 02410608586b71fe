"""A mask picture's values, and the pixels that each covers."""

import io
from collections.abc import Container, Iterator
from typing import Any, Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from labeling.exchange.formats.outlines import Misfit, from_spans
from labeling.masks.rle import Rle

Meaning = Literal["binary", "classes", "instances"]
# A value, with the starts and stops of its runs down the columns.
Region = tuple[int, NDArray[np.int64], NDArray[np.int64]]

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
WHITE = 255
MAX_RUNS = 4_000_000
# Numbers of classes lie below this, and the greys of a soft edge reach above it.
LOWEST_GREY = 64
NEARLY_WHITE = 240
STRAY_SHARE = 0.01
PHOTOGRAPH = "The picture looks like a photograph, not a mask."


class Values(NamedTuple):
    """`pixels` are greys or numbers, places in `palette`, or colours as 0xRRGGBB."""

    pixels: NDArray[Any]
    palette: list[int] | None = None
    coloured: bool = False

    def colour(self, value: int) -> int | None:
        if self.palette is not None:
            return self.palette[value] if value < len(self.palette) else None
        return value if self.coloured else value * 0x010101 if 0 <= value <= WHITE else None

    @property
    def is_grey(self) -> bool:
        return self.palette is None and self.pixels.dtype == np.uint8

    def regions(self) -> Iterator[Region]:
        flat = self.pixels.ravel("F")
        if np.count_nonzero(changes := flat[1:] != flat[:-1]) > MAX_RUNS:
            raise Misfit(PHOTOGRAPH)
        edges = np.r_[0, np.flatnonzero(changes) + 1, len(flat)]
        order = (held := flat[edges[:-1]]).argsort(kind="stable")
        values, firsts = np.unique(held[order], return_index=True)
        for value, first, stop in zip(values, firsts, [*firsts[1:], None], strict=True):
            yield int(value), edges[order[first:stop]], edges[order[first:stop] + 1]

    def mask(self, starts: NDArray[np.int64], stops: NDArray[np.int64]) -> Rle:
        return from_spans(starts, stops, *self.pixels.shape[::-1])

    def as_binary(self) -> "Values":
        """White where it is brighter than half, or, in a dark picture or one of numbers, not zero."""
        level = self.pixels
        if self.coloured:
            level = np.maximum.reduce([(level >> shift).astype(np.uint8) for shift in (0, 8, 16)])
        half = (
            WHITE // 2 if self.palette is None and level.dtype == np.uint8 and level.max() > WHITE // 2 else 0
        )
        return Values((level > half).view(np.uint8) * np.uint8(WHITE))

    def without_specks(self) -> "Values | None":
        """Its white part, if it is black and white but for a few stray pixels."""
        if self.palette is not None:
            return None
        white = self.pixels == (0xFFFFFF if self.coloured else WHITE)
        stray = np.count_nonzero(self.pixels) - (count := np.count_nonzero(white))
        return Values(white.view(np.uint8) * np.uint8(WHITE)) if 0 < stray < STRAY_SHARE * count else None

    def has_soft_edges(self, named: Container[int]) -> bool:
        """Its middle greys are edges between black and white, and not areas that could be classes."""
        if not self.is_grey:
            return False
        grey = np.ascontiguousarray(self.pixels)
        counts = np.array(Image.fromarray(grey).histogram())
        used = [value for value in np.flatnonzero(counts).tolist() if value]
        graded = any(LOWEST_GREY <= value < WHITE and value not in named for value in used)
        if len(used) < 2 or used[-1] <= WHITE // 2 or not graded:
            return False
        middle = (grey >= LOWEST_GREY) & (grey < NEARLY_WHITE)
        slope = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        if (count := np.count_nonzero(middle)) < 2 * np.count_nonzero(middle & (slope == 0)):
            return False
        if count > grey.size / 2 and len(used) > LOWEST_GREY:
            raise Misfit(PHOTOGRAPH)
        return True


def decoded(content: bytes, *, max_pixels: int, by_alpha: bool) -> Values:
    """With `by_alpha`, a picture that is partly transparent is a mask of its opaque part."""
    past_limit = Misfit(f"The mask is past the limit of {max_pixels:,} pixels.")
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > max_pixels:
                raise past_limit
            return _values(ImageOps.exif_transpose(image), by_alpha)
    except Image.DecompressionBombError:
        raise past_limit from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError):
        raise Misfit("The mask is damaged, cut short or not a picture.") from None


def _values(image: Image.Image, by_alpha: bool) -> Values:
    if image.mode == "F":
        return Values((np.asarray(image) > 0.5).view(np.uint8) * np.uint8(WHITE))
    if image.mode.startswith("I") or (image.mode == "L" and not image.has_transparency_data):
        return Values(np.asarray(image))
    if image.mode == "P":
        colours = np.reshape(image.getpalette() or [], (-1, 3)).astype(int)
        if np.ptp(colours[np.flatnonzero(image.histogram()[: len(colours)])], axis=1).any():
            return Values(np.asarray(image), (colours @ [1 << 16, 1 << 8, 1]).tolist())
    if image.has_transparency_data:
        alpha = np.asarray((image := image.convert("RGBA")).getchannel("A"))
        if by_alpha and alpha.min() <= WHITE // 2:
            return Values(alpha)
        image.paste(0, mask=Image.fromarray(alpha <= WHITE // 2))
    red, green, blue = map(np.asarray, image.convert("RGB").split())
    if np.array_equal(red, green) and np.array_equal(red, blue):
        return Values(red)
    packed = red.astype(np.int32)
    for channel in (green, blue):
        packed <<= 8
        packed |= channel
    return Values(packed, coloured=True)
