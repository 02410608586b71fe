"""One object in one picture, from its start through the person's inputs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from workers.boundary import layers
from workers.boundary.answers import SamGuess
from workers.boundary.checks import check_input, check_start, check_window
from workers.boundary.grid import Grid, grown
from workers.boundary.guesses import ColourGuess, Guess, Hint
from workers.boundary.inputs import (
    Accept,
    Click,
    Existing,
    Input,
    Mask,
    Picture,
    Pins,
    Start,
    Stroke,
    Trace,
    Window,
    tolerance_of,
)
from workers.boundary.layers import OPEN, Layer
from workers.boundary.outlines import outline
from workers.boundary.regions import Appraiser, Candidates
from workers.boundary.rendering import Renderer
from workers.boundary.segmenter import Segmenter
from workers.boundary.state import State
from workers.boundary.steps import Region, Step
from workers.boundary.uncertainty import sample

SNAPSHOTS = 12  # undoing further than this replays from the start
PAYS = 4.0
CLICK_RADIUS = 1.0  # pixels


class Refinement:
    """A step depends only on the picture, the start and the inputs, so any process can take over from another.

    With no segmenter the guess comes from colour alone. One thread at a time may use a refinement.
    """

    def __init__(
        self,
        picture: Picture,
        start: Start,
        segmenter: Segmenter | None = None,
        embedding: bytes | None = None,
    ) -> None:
        self._grid = grid = Grid(picture)
        check_start(start, grid.size)
        hint, kept = Hint.of(start, grid), start.mask if isinstance(start, Existing) else None
        known, checked = (np.full(grid.cells.shape, value, np.float32) for value in (0, OPEN))
        guess: Guess
        if segmenter:
            features = segmenter.open(embedding or segmenter.prepare(picture))
            guess = SamGuess(grid, segmenter.sam, features, hint)
        else:
            guess = ColourGuess.first(grid, hint, known)
        state = State(grid, guess, (), known, checked, None if kept is None else grid.shrink(kept))
        for click in hint.clicks:
            state = state.with_layer(self._dot(click))
        self._inputs: list[Input] = []
        self._states = {0: state}
        self._renderer = Renderer(grid, kept)
        self._solve = lru_cache(1)(State.solve)
        self._appraiser: Appraiser
        self.candidates: Candidates  # every region that the last step weighed

    def after(self, inputs: Sequence[Input]) -> Step:
        """The step after all these inputs. Only what differs from the last call is worked out, so undo is quick."""
        state, grid = self._reach(inputs), self._grid
        uncertainty = sample(self._solve(state), seed=len(inputs))
        self._appraiser = Appraiser(grid, uncertainty, state.checked)
        self.candidates = candidates = self._appraiser.candidates()
        mask = self._mask(state, (0, 0, *grid.size))
        region = None
        if (best := candidates.best()) is not None:
            x, y, width, height = candidates.windows[best].tolist()
            region = self._region(
                (x, y, width, height), float(candidates.costs[best]), float(candidates.gains[best])
            )
        heat = cv2.convertScaleAbs(uncertainty.entropy, alpha=255 / np.log(2))
        x, y, width, height = (cells * grid.scale for cells in uncertainty.window)
        pays = region is not None and region.gain >= PAYS * grid.scale**2 * region.cost
        return Step(mask, heat, grown((x, y, width, height), 0, grid.size), region, pays)

    def region(self, window: Window) -> Region:
        """A region that the person picks, at the last step."""
        check_window(window, self._grid.size)
        return self._region(window, *self._appraiser.one(window))

    def _region(self, window: Window, cost: float, gain: float) -> Region:
        tolerance = tolerance_of(window)
        rings = outline(self._mask(self._states[len(self._inputs)], window), tolerance)
        lines = tuple(tuple((x, y) for x, y in (ring + window[:2]).tolist()) for ring in rings)
        return Region(window, lines, tolerance, cost, gain)

    def _mask(self, state: State, window: Window) -> Mask:
        return self._renderer.mask(state, self._solve(state), window)

    def _reach(self, inputs: Sequence[Input]) -> State:
        same = 0
        while same < min(len(inputs), len(self._inputs)) and inputs[same] == self._inputs[same]:
            same += 1
        for given in inputs[same:]:
            check_input(given, self._grid.size)
        self._states = {count: state for count, state in self._states.items() if count <= same}
        del self._inputs[max(self._states) :]
        for count in range(len(self._inputs), len(inputs)):
            self._states[count + 1] = self._apply(self._states[count], inputs[count])
            self._inputs.append(inputs[count])
            if count >= SNAPSHOTS:
                self._states.pop(count + 1 - SNAPSHOTS, None)
        return self._states[len(inputs)]

    def _apply(self, state: State, given: Input) -> State:
        match given:
            case Click():
                return self._click(state, given)
            case Accept():
                return state.with_layer(layers.accepted(given.window, self._mask(state, given.window)))
            case Pins():
                return state.with_layer(layers.pinned(given, self._mask(state, given.window)))
            case Stroke():
                return state.with_layer(layers.brushed(given, self._grid.size))
            case Trace():
                cells = self._grid.cells
                new = state.with_layer(layers.traced(given, state.prior, cells))
                guess = state.guess.taught(new.known)
                if guess is state.guess:
                    return new
                state = replace(state, guess=guess)
                return state.with_layer(layers.traced(given, state.prior, cells))

    def _click(self, state: State, click: Click) -> State:
        cells, dot = self._grid.cells, self._dot(click)
        new = replace(state, guess=state.guess.clicked(click, state.with_layer(dot).known))
        at = cells.index(click.point)
        if state.kept is not None or state.known[at]:
            # Earlier work hides the new guess here, so the part that was clicked is laid over it.
            changed = ((new.guess.odds > 0) == click.inside) & (self._solve(state).mask != click.inside)
            changed = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
            if changed[at]:
                part = (cv2.connectedComponents(changed)[1].astype(np.int32),)[0]
                part = cv2.dilate((part == part[at]).view(np.uint8), np.ones((5, 5), np.uint8))
                new = new.with_layer(Layer(cells, new.guess.odds * part, OPEN))
        return new.with_layer(dot)

    def _dot(self, click: Click) -> Layer:
        return layers.brushed(Stroke((click.point,), CLICK_RADIUS, click.inside), self._grid.size)
