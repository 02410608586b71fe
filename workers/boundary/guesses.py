"""What the picture and the start suggest, before the person's inputs are laid over it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import cv2
import numpy as np

from workers.boundary.colours import Colours
from workers.boundary.field import CERTAIN, Floats, pixel_field
from workers.boundary.grid import Grid, Raster, bounds, box_around, grown
from workers.boundary.inputs import Box, Carried, Click, Existing, Mask, Start, Window
from workers.boundary.outlines import fill, signed_distance

SURE = 7.0  # log odds beyond which a cell lies outside the band
POLYGON_SLACK = 4.0


@dataclass(frozen=True, eq=False)
class Hint:
    """Any start, in one form."""

    box: Box | None
    shape: Mask | None  # on the grid
    clicks: tuple[Click, ...]
    slack: float = 1.0  # cells by which the shape is off, at the least

    @classmethod
    def of(cls, start: Start, grid: Grid) -> "Hint":
        if isinstance(start, Existing):
            if not start.mask.any():
                return cls(None, None, ())
            return cls(bounds(start.mask), grid.shrink(start.mask), ())
        if isinstance(start, Carried):
            stretch = np.divide(start.box[2:], start.source[2:])
            (x, y), (width, height) = (
                start.box[:2] - stretch * start.source[:2],
                stretch * start.mask.shape[::-1],
            )
            moved = Raster((x, y, width, height), start.mask.shape)
            shape = np.zeros(grid.cells.shape, bool)
            if part := grid.cells.part(moved.box):
                shape[part[0]] = part[1].take(start.mask, moved)
            if not shape.any():
                return cls(start.box, None, ())
            return cls(grown(tuple(np.multiply(bounds(shape), grid.scale)), 0, grid.size), shape, ())
        if not start.polygon:
            return cls(start.box, None, start.clicks)
        shape = fill([grid.cells.to_cells(start.polygon)], grid.cells.shape)
        return cls(start.box or box_around(start.polygon), shape, start.clicks, POLYGON_SLACK)


class Guess(ABC):
    """Unary terms on the grid. A guess never changes: it gives a new one."""

    odds: Floats
    dissent: Floats | float = 0.0  # the chance that a cell belongs to a whole part that is wrong
    colours: Colours
    smoothness: float
    contrast: float

    @abstractmethod
    def clicked(self, click: Click, known: Floats) -> "Guess":
        """`known` holds the odds that the person has given each cell, or zero."""

    @abstractmethod
    def taught(self, window: Window, known: Floats) -> "Guess":
        """Carries what the person has shown in this window over to the rest."""


class ColourGuess(Guess):
    """The paper's: colour mixtures and a coarse cut in turn, which leaves a band for the fine one."""

    smoothness, contrast = 1.5, 20.0
    COARSE_SMOOTHNESS = 8.0
    COARSE_CELLS = 96  # to a side
    BAND = 2  # coarse cells on either side of the boundary
    FIRST_ROUNDS = 4

    def __init__(self, grid: Grid, box: Box, mask: Mask, known: Floats, rounds: int = FIRST_ROUNDS) -> None:
        self._grid, self._box = grid, box
        outside = np.full(grid.cells.shape, -2 * SURE, np.float32)
        if part := grid.cells.part(grown(box, 0.04 * max(box[2:]), grid.size)):
            outside[part[0]] = 0
        fixed = np.where(np.abs(known) >= CERTAIN / 2, known, outside)
        coarse = Raster.of(grown(box, 0.2 * max(box[2:]) + 4, grid.size), self.COARSE_CELLS)
        blurred = cv2.GaussianBlur(grid.small, (0, 0), 0.3 * coarse.cell.max() / grid.scale)
        picture, held, labels = (
            coarse.take(values, grid.cells) for values in (blurred, np.sign(fixed).astype(np.int8), mask)
        )
        free = held == 0
        for _ in range(rounds):
            labels = np.where(free, labels, held > 0)
            odds = np.where(free, Colours(picture, labels, ~labels).odds(picture), held * np.float32(CERTAIN))
            before = labels.copy()
            labels[free] = pixel_field(odds, picture, free, self.COARSE_SMOOTHNESS, self.contrast).best()
            if labels.sum() < before.sum() / 4:  # smoothness has swallowed the object
                labels = before
                break
        distance = grid.cells.take(signed_distance(labels), coarse) / self.BAND
        self.colours = Colours(grid.small, distance > 0, (distance < 0) & (distance > -8))
        odds = 0.5 * self.colours.odds(grid.small) + 2 * distance + outside
        self.odds = np.where(np.abs(distance) < 1, odds, np.sign(distance) * np.float32(2 * SURE))
        self._mask = distance > 0

    @classmethod
    def first(cls, grid: Grid, hint: Hint, known: Floats) -> "ColourGuess":
        box = hint.box or grid.pixels.box
        x, y, width, height = box
        corners = grid.cells.to_cells([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
        return cls(grid, box, fill([corners], grid.cells.shape) if hint.shape is None else hint.shape, known)

    def clicked(self, click: Click, known: Floats) -> Guess:
        return ColourGuess(self._grid, self._box, self._mask, known, 1)

    def taught(self, window: Window, known: Floats) -> Guess:
        return ColourGuess(self._grid, self._box, self._mask, known, 1)
