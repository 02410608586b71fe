"""All that follows from a start and some inputs. A state never changes: an input gives a new one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workers.boundary.field import CERTAIN, Field, Floats, pixel_field
from workers.boundary.grid import Grid
from workers.boundary.guesses import SURE, Guess
from workers.boundary.inputs import Mask
from workers.boundary.layers import Layer


@dataclass(frozen=True, eq=False)
class Solution:
    odds: Floats
    band: Mask
    field: Field  # over the band
    mask: Mask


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

    @cached_property
    def prior(self) -> Floats:
        if self.kept is None:
            return self.guess.odds
        side = np.where(self.kept, np.float32(1), np.float32(-1))
        return side * np.clip(side * self.guess.odds, 0.5, CERTAIN)

    def solve(self) -> Solution:
        """The MAP labelling of the grid."""
        odds = np.where(self.known == 0, self.prior, self.known)
        band, mask = np.abs(odds) < SURE, odds > 0
        field = pixel_field(odds, self.grid.small, band, self.guess.smoothness, self.guess.contrast)
        mask[band] = field.best()
        return Solution(odds, band, field, mask)
