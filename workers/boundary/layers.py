"""The person's inputs as constraints on the field, which can be laid over cells of any size."""

from abc import ABC, abstractmethod
from itertools import pairwise

import cv2
import numpy as np

from workers.boundary.field import CERTAIN, Floats
from workers.boundary.grid import Raster, box_around, grown, inside
from workers.boundary.inputs import Box, Mask, Stroke, Window, tolerance_of

OPEN = np.inf  # the tolerance of what nobody has checked


class Layer(ABC):
    box: Box
    tolerance: float  # pixels

    @abstractmethod
    def odds_at(self, cells: Raster) -> Floats:
        """Log odds for cells within the box. Zero says nothing."""

    def paint(self, raster: Raster, odds: Floats, checked: Floats) -> None:
        """Writes over `odds`, and notes in `checked` the finest tolerance to which each cell was checked."""
        if not (part := raster.part(self.box)):
            return
        at, own = part[0], self.odds_at(part[1])
        said = own != 0
        if self.tolerance == OPEN:
            checked[at][said] = OPEN
        # Within its own tolerance, an input yields to an earlier and finer one.
        prevails = (np.abs(own) >= CERTAIN / 2) | (self.tolerance <= checked[at])
        np.copyto(odds[at], own, where=said & prevails)
        np.minimum(checked[at], self.tolerance, out=checked[at], where=said)


class Soft(Layer):
    def __init__(self, raster: Raster, odds: Floats, tolerance: float = OPEN) -> None:
        self.box, self.tolerance, self._raster, self._odds = raster.box, tolerance, raster, odds

    def odds_at(self, cells: Raster) -> Floats:
        return cells.take(self._odds, self._raster)


class Accepted(Layer):
    def __init__(self, window: Window, mask: Mask) -> None:
        self.box, self.tolerance = window, tolerance_of(window)
        self._raster, self._bits = Raster.of(window), np.packbits(mask, axis=1)

    def odds_at(self, cells: Raster) -> Floats:
        rows, columns = cells.nearest(self._raster)
        on = np.unpackbits(self._bits[rows], axis=1)[:, columns]
        return np.where(on, np.float32(CERTAIN), np.float32(-CERTAIN))


class Brushed(Layer):
    """A pixel under one of the stroke's points is always included, however small the brush."""

    def __init__(self, stroke: Stroke, size: tuple[int, int]) -> None:
        self.box, self.tolerance = grown(box_around(stroke.points), stroke.radius + 1, size), 0.0
        self._stroke, self._points = stroke, np.array(stroke.points, np.float32)
        # A wide brush passes over the same pixels with hundreds of points.
        path = cv2.approxPolyDP(self._points, stroke.radius / 100, False)[:, 0]
        self._sides = np.array(list(pairwise([path[0], *path])))

    def odds_at(self, cells: Raster) -> Floats:
        radius, size = self._stroke.radius / float(cells.cell[0]), cells.shape[::-1]
        sides, covered = cells.to_cells(self._sides), np.zeros(cells.shape, bool)
        for start, end in sides[((sides.max(1) > -radius) & (sides.min(1) < np.add(size, radius))).all(1)]:
            x, y, width, height = near = grown(box_around([start, end]), radius, size)
            rows, columns = (axis.astype(np.float32) for axis in np.ogrid[y : y + height, x : x + width])
            (run, rise), (left, top) = (end - start).tolist(), (start - 0.5).tolist()
            across, down = columns - left, rows - top
            along = np.clip((across * run + down * rise) / max(run**2 + rise**2, 1e-9), 0, 1)
            inside(covered, near)[(across - along * run) ** 2 + (down - along * rise) ** 2 <= radius**2] = (
                True
            )
        points = cells.to_cells(self._points)
        columns, rows = points[((points >= 0) & (points < size)).all(1)].astype(int).T
        covered[rows, columns] = True
        return covered * np.float32(CERTAIN if self._stroke.inside else -CERTAIN)
