"""Values laid over a picture at some resolution, and the coarse grid on which the work is planned."""

from dataclasses import dataclass
from math import ceil, sqrt

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from workers.boundary.inputs import Box, Mask, Picture, Window

MOST_CELLS = 420_000  # what a step can sample in time


@dataclass(frozen=True)
class Raster:
    """Rows and columns of equal cells that cover a box of the picture."""

    box: Box
    shape: tuple[int, int]

    @classmethod
    def of(cls, window: Window, most: int | None = None) -> "Raster":
        """A cell for each pixel, or at most `most` to a side."""
        width, height = window[2:]
        shrink = min(1, most / max(width, height)) if most else 1
        return cls(window, (max(1, round(height * shrink)), max(1, round(width * shrink))))

    @property
    def cell(self) -> NDArray[np.float64]:
        """A cell's width and height in pixels."""
        return np.divide(self.box[2:], self.shape[::-1])

    def to_cells(self, points: ArrayLike) -> NDArray[np.float64]:
        return (np.asarray(points, float) - self.box[:2]) / self.cell

    def to_pixels(self, points: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(points, float) * self.cell + self.box[:2]

    def index(self, point: ArrayLike) -> tuple[int, int]:
        column, row = np.clip(self.to_cells(point), 0, np.subtract(self.shape[::-1], 1)).astype(int)
        return row, column

    def part(self, box: Box) -> "tuple[tuple[slice, slice], Raster] | None":
        """The cells whose centres lie in the box."""
        corners = self.to_cells(np.array([box[:2], np.add(box[:2], box[2:])]))
        (left, top), (right, bottom) = np.clip(np.ceil(corners - 0.5), 0, self.shape[::-1]).astype(int)
        if left >= right or top >= bottom:
            return None
        return np.s_[top:bottom, left:right], self.crop((left, top, right - left, bottom - top))

    def crop(self, cells: Window) -> "Raster":
        (x, y), (width, height) = self.to_pixels(cells[:2]), self.cell * cells[2:]
        return Raster((x, y, width, height), (cells[3], cells[2]))

    def nearest(self, source: "Raster") -> tuple[NDArray, NDArray]:
        """The source's row under each of these rows, and its column under each column."""
        places = source.to_cells(self.to_pixels(np.arange(max(self.shape))[:, None] + 0.5))
        columns, rows = np.clip(places, 0, np.subtract(source.shape[::-1], 1)).astype(int).T
        return rows[: self.shape[0]], columns[: self.shape[1]]

    def take(self, values: NDArray, source: "Raster", method: int = cv2.INTER_LINEAR) -> NDArray:
        """The source's values at these cells: interpolated if they are floats, otherwise the nearest."""
        if source == self:
            return values
        if values.dtype != np.float32:
            rows, columns = self.nearest(source)
            return values.take(rows, 0).take(columns, 1)
        (across, down), (x, y) = self.cell / source.cell, source.to_cells(self.to_pixels((0.5, 0.5)))
        matrix = np.array([[across, 0, x - 0.5], [0, down, y - 0.5]])
        flags = method | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(values, matrix, self.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


class Grid:
    """The picture, and a copy with `scale` pixels to a cell's side. The last cells may overhang it."""

    def __init__(self, picture: Picture) -> None:
        height, width = picture.shape[:2]
        self.scale = scale = ceil(sqrt(height * width / MOST_CELLS))
        rows, columns = ceil(height / scale), ceil(width / scale)
        self.picture = np.ascontiguousarray(picture)
        self.size = width, height
        self.pixels = Raster.of((0, 0, width, height))
        self.cells = Raster((0, 0, columns * scale, rows * scale), (rows, columns))
        self.small = self._shrunk(self.picture)

    def shrink(self, mask: Mask) -> Mask:
        return self._shrunk(mask.view(np.uint8) * np.uint8(255)) > 127

    def _shrunk(self, values: NDArray) -> NDArray:
        if self.scale == 1:
            return values
        below, right = -self.size[1] % self.scale, -self.size[0] % self.scale
        padded = cv2.copyMakeBorder(values, 0, below, 0, right, cv2.BORDER_REPLICATE)
        return cv2.resize(padded, self.cells.shape[::-1], interpolation=cv2.INTER_AREA)


def inside(values: NDArray, window: Window) -> NDArray:
    x, y, width, height = window
    return values[y : y + height, x : x + width]


def grown(box: Box, margin: float, size: tuple[int, int]) -> Window:
    """The whole pixels within `margin` of the box that lie in a picture of this width and height."""
    left, top = np.clip(np.floor(np.subtract(box[:2], margin)), 0, size)
    right, bottom = np.clip(np.ceil(np.add(box[:2], box[2:]) + margin), 0, size)
    return int(left), int(top), int(right - left), int(bottom - top)


def bounds(mask: Mask) -> Window:
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    return x, y, width, height


def box_around(points: ArrayLike) -> Box:
    corners = np.asarray(points, float)
    (x, y), (width, height) = corners.min(0), np.ptp(corners, axis=0)
    return x, y, width, height
