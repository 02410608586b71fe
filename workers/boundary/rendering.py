"""The mask at full resolution: the grid's boundary, cut again in a narrow band, one tile at a time."""

from functools import lru_cache
from itertools import product

import cv2
import numpy as np

from workers.boundary.field import CERTAIN, Floats, pixel_field
from workers.boundary.grid import Grid, Raster, grown, inside
from workers.boundary.inputs import Mask, Window
from workers.boundary.layers import OPEN, Layer
from workers.boundary.state import State, solve

TILE = 256  # pixels
MARGIN = 4  # pixels by which tiles overlap, so that they meet without a seam
RAMP = 4.0  # log odds one cell from the grid's boundary
BAND = 2.0  # log odds within which a pixel is decided again
COLOUR_SHARE = 0.3


class Renderer:
    """A tile depends only on what lies in it, so it is solved again only when that has changed."""

    def __init__(self, grid: Grid, kept: Mask | None) -> None:
        self._grid, self._kept = grid, kept
        self._tiles: dict[Window, tuple[tuple, Mask]] = {}
        self.solution = lru_cache(1)(State.solve)
        # Without the layers: they are finer than the grid, and are laid over each tile at its own resolution.
        self._guessed = lru_cache(1)(lambda guess: solve(grid, guess, guess.odds).mask)

    def mask(self, state: State, window: Window) -> Mask:
        if self._grid.scale == 1:
            whole = self.solution(state).mask
            if self._kept is not None:
                whole = np.where(state.known == 0, self._kept, whole)
            return inside(whole, window).copy()
        x, y, width, height = window
        mask = np.empty((height, width), bool)
        boxes = np.array([layer.box for layer in state.layers]).reshape(-1, 4)
        starts, ends = boxes[:, :2] - MARGIN, boxes[:, :2] + boxes[:, 2:] + MARGIN
        for top, left in product(range(y - y % TILE, y + height, TILE), range(x - x % TILE, x + width, TILE)):
            tile = (left, top, min(TILE, self._grid.size[0] - left), min(TILE, self._grid.size[1] - top))
            touching = np.flatnonzero(((starts < (left + TILE, top + TILE)) & (ends > (left, top))).all(1))
            values = self._tile(state, tile, tuple(state.layers[n] for n in touching))
            values = values[max(y - top, 0) : y + height - top, max(x - left, 0) : x + width - left]
            inside(mask, (max(left - x, 0), max(top - y, 0), values.shape[1], values.shape[0]))[:] = values
        return mask

    def _tile(self, state: State, tile: Window, layers: tuple[Layer, ...]) -> Mask:
        if self._kept is not None and not layers:
            return inside(self._kept, tile)
        scale = self._grid.scale
        left, top = (max((at - MARGIN) // scale - 2, 0) for at in tile[:2])
        count = (TILE + 2 * MARGIN) // scale + 6
        coarse = inside(self._guessed(state.guess), (left, top, count, count))
        plain = coarse.all() or not coarse.any()
        if plain and not layers:
            return np.broadcast_to(coarse[0, 0], (tile[3], tile[2]))
        key = (coarse.tobytes(), layers, None if plain else state.guess.colours)
        if tile not in self._tiles or self._tiles[tile][0] != key:
            rows, columns = coarse.shape
            source = self._grid.cells.crop((left, top, columns, rows))
            self._tiles[tile] = key, self._solve(state, tile, layers, coarse, source)
        return self._tiles[tile][1]

    def _solve(
        self, state: State, tile: Window, layers: tuple[Layer, ...], coarse: Mask, source: Raster
    ) -> Mask:
        window = grown(tile, MARGIN, self._grid.size)
        raster, picture = Raster.of(window), np.ascontiguousarray(inside(self._grid.picture, window))
        odds: Floats
        if self._kept is None:
            sides = np.where(coarse, np.float32(RAMP), np.float32(-RAMP))
            odds = raster.take(0.5 * (sides + cv2.GaussianBlur(sides, (3, 3), 0)), source)
            near = np.abs(odds) < BAND
            odds[near] += COLOUR_SHARE * state.guess.colours.odds(picture[near])
        else:
            odds = np.where(inside(self._kept, window), np.float32(CERTAIN), np.float32(-CERTAIN))
        checked = np.full(raster.shape, OPEN, np.float32)
        for layer in layers:
            layer.paint(raster, odds, checked)
        band, mask = np.abs(odds) < BAND, odds > 0
        if band.any():
            mask[band] = pixel_field(odds, picture, band, state.guess.smoothness, state.guess.contrast).best()
        return inside(mask, (tile[0] - window[0], tile[1] - window[1], tile[2], tile[3]))
