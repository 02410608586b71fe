"""One object in one picture, from its start through the person's inputs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import log

import numpy as np

from workers.boundary import tracing
from workers.boundary.answers import SamGuess
from workers.boundary.checks import check_input, check_start, check_window
from workers.boundary.grid import Grid, grown
from workers.boundary.guesses import ColourGuess, Guess, Hint
from workers.boundary.inputs import (
    Accept,
    Click,
    Existing,
    Input,
    Picture,
    Pins,
    Start,
    Stroke,
    Trace,
    Window,
    tolerance_of,
)
from workers.boundary.layers import OPEN, Accepted, Brushed, Layer
from workers.boundary.outlines import outline
from workers.boundary.regions import Appraiser, Candidates
from workers.boundary.rendering import Renderer
from workers.boundary.segmenter import Segmenter
from workers.boundary.state import State
from workers.boundary.steps import Region, Step
from workers.boundary.uncertainty import Uncertainty, sample

SNAPSHOTS = 12  # undoing further than this replays from the start
PAYS = 4.0  # nats that a point must remove, for each pixel of a cell's side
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
        self._appraisal = lru_cache(1)(partial(_appraise, self._renderer))

    def after(self, inputs: Sequence[Input]) -> Step:
        """The step after all these inputs. Only what differs from the last call is worked out, so undo is quick."""
        self._reach(inputs)
        grid, (uncertainty, _, candidates) = self._grid, self._appraisal(self._state)
        region = None
        if (best := candidates.best()) is not None:
            x, y, width, height = candidates.windows[best].tolist()
            region = self._region((x, y, width, height), candidates.costs[best], candidates.gains[best])
        x, y, width, height = (cells * grid.scale for cells in uncertainty.window)
        return Step(
            mask=self._renderer.mask(self._state, (0, 0, *grid.size)),
            heat=np.minimum(uncertainty.entropy * (255 / log(2)), 255).astype(np.uint8),
            heat_window=grown((x, y, width, height), 0, grid.size),
            region=region,
            pays=region is not None and region.gain >= PAYS * grid.scale * region.cost,
        )

    def region(self, window: Window) -> Region:
        """A region that the person picks, at the last step."""
        check_window(window, self._grid.size)
        return self._region(window, *self._appraisal(self._state)[1].one(window))

    @property
    def candidates(self) -> Candidates:
        """Every region that the last step weighed."""
        return self._appraisal(self._state)[2]

    @property
    def _state(self) -> State:
        return self._states[len(self._inputs)]

    def _region(self, window: Window, cost: float, gain: float) -> Region:
        tolerance = tolerance_of(window)
        rings = outline(self._renderer.mask(self._state, window), tolerance)
        lines = tuple(tuple((x, y) for x, y in (ring + window[:2]).tolist()) for ring in rings)
        return Region(window, lines, tolerance, float(cost), float(gain))

    def _reach(self, inputs: Sequence[Input]) -> None:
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

    def _apply(self, state: State, given: Input) -> State:
        match given:
            case Click():
                return self._click(state, given)
            case Accept():
                return state.with_layer(Accepted(given.window, self._renderer.mask(state, given.window)))
            case Pins():
                return state.with_layer(tracing.pinned(given, self._renderer.mask(state, given.window)))
            case Stroke():
                return state.with_layer(Brushed(given, self._grid.size))
            case Trace():
                cells = self._grid.cells
                new = state.with_layer(tracing.traced(given, state.prior, cells))
                guess = state.guess.taught(given.window, new.known)
                if guess is state.guess:
                    return new
                state = replace(state, guess=guess)
                return state.with_layer(tracing.traced(given, state.prior, cells))

    def _click(self, state: State, click: Click) -> State:
        cells, dot = self._grid.cells, self._dot(click)
        new = replace(state, guess=state.guess.clicked(click, state.with_layer(dot).known))
        if state.kept is not None or state.known[cells.index(click.point)]:
            # Earlier work hides the new guess here, so the part that was clicked is laid over it.
            before = self._renderer.solution(state).mask
            if layer := tracing.clicked(click, before, new.guess.odds, cells):
                new = new.with_layer(layer)
        return new.with_layer(dot)

    def _dot(self, click: Click) -> Layer:
        return Brushed(Stroke((click.point,), CLICK_RADIUS, click.inside), self._grid.size)


def _appraise(renderer: Renderer, state: State) -> tuple[Uncertainty, Appraiser, Candidates]:
    uncertainty = sample(state, renderer.solution(state))
    appraiser = Appraiser(state.grid, uncertainty, state.checked)
    return uncertainty, appraiser, appraiser.candidates()
