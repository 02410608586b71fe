"""All that follows from a start and some inputs. A state never changes: an input gives a new one."""

from dataclasses import dataclass

import numpy as np

from workers.boundary.field import Field, Floats, pixel_field
from workers.boundary.grid import Grid
from workers.boundary.guesses import SURE, Guess
from workers.boundary.inputs import Mask
from workers.boundary.layers import Layer
from workers.boundary.outlines import thick

KEPT_ODDS = 0.5  # of an existing mask's label, where the guess disagrees with it


@dataclass(frozen=True, eq=False)
class Solution:
    band: Mask
    field: Field  # over the band
    mask: Mask  # the MAP labelling of the grid


def solve(grid: Grid, guess: Guess, odds: Floats) -> Solution:
    band, mask = np.abs(odds) < SURE, odds > 0
    field = pixel_field(odds, grid.small, band, guess.smoothness, guess.contrast)
    mask[band] = field.best()
    return Solution(band, field, mask)


@dataclass(frozen=True, eq=False)
class State:
    grid: Grid
    guess: Guess
    layers: tuple[Layer, ...]
    known: Floats  # on the grid: the layers' odds, or zero
    checked: Floats  # on the grid: the finest tolerance of a layer there
    kept: Mask | None  # on the grid: an existing mask, which the guess may doubt but not change

    def with_layer(self, layer: Layer) -> "State":
        known, checked = self.known.copy(), self.checked.copy()
        layer.paint(self.grid.cells, known, checked)
        return State(self.grid, self.guess, (*self.layers, layer), known, checked, self.kept)

    @property
    def prior(self) -> Floats:
        if self.kept is None:
            return self.guess.odds
        side = np.where(self.kept, np.float32(1), np.float32(-1))
        return side * np.maximum(side * self.guess.odds, KEPT_ODDS)

    def dissent(self) -> Floats:
        """For each cell, the chance that it belongs to a whole part that is wrong."""
        chances = np.broadcast_to(np.float32(self.guess.dissent), self.known.shape)
        if self.kept is not None:
            chances = np.maximum(chances, thick(self.kept != (self.guess.odds > 0)) * np.float32(0.5))
        return chances * (self.known == 0)

    def solve(self) -> Solution:
        return solve(self.grid, self.guess, np.where(self.known == 0, self.prior, self.known))
