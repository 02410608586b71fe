"""SAM's several answers as unary terms: their weighted mean, made less sure where they differ."""

from copy import copy
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from workers.boundary.colours import Colours
from workers.boundary.field import CERTAIN, Floats
from workers.boundary.grid import Grid, Raster, bounds
from workers.boundary.guesses import Guess, Hint
from workers.boundary.inputs import Click
from workers.boundary.outlines import signed_distance

if TYPE_CHECKING:
    from workers.boundary.sam import Features, Sam

OVERLAP_WEIGHT = 20.0  # log weight of an answer, per unit of the overlap that SAM predicts for it
BOX_SLACK = 0.04  # share of its size by which a box's side usually misses the object
BOXW = 1.0
CLICK_WEIGHT = 10.0  # log weight lost by an answer that contradicts a click
KNOWN_WEIGHT = 0.02
DOUBT = 0.3
MODER = 0.25
LEAN = 0.5
COLOUR_SHARE = 0.3
SHARP = 2.0
DIST = 0.2
LIMIT = 10.0
MOST_ANSWERS = 8
MOST_PROMPTS = 24
MISS = 1.5
USEPREV = 1
FIT = 1


class SamGuess(Guess):
    smoothness, contrast = 1.2, 20.0

    def __init__(self, grid: Grid, sam: "Sam", features: "Features", hint: Hint) -> None:
        self._grid, self._sam, self._features, self._hint = grid, sam, features, hint
        self._raster = Raster(grid.pixels.box, (sam.side // 4,) * 2)
        self._clicks = hint.clicks
        self._shape = None if hint.shape is None else self._raster.take(hint.shape, grid.cells)
        self._logits, self._scores = self._ask(None)
        if self._shape is not None:
            self._add(np.clip(2 * signed_distance(self._shape), -LIMIT, LIMIT))
        self._weights = np.zeros(0)
        self._combine(np.zeros(grid.cells.shape, np.float32))

    def clicked(self, click: Click, known: Floats) -> Guess:
        new = copy(self)
        new._clicks = (*self._clicks, click)
        new._logits, new._scores = new._ask(self._mean)
        new._combine(known)
        return new

    def taught(self, known: Floats) -> Guess:
        new = copy(self)
        if clicks := self._misses(known):
            new._clicks = (*self._clicks, *clicks)
            given = self._raster.take(np.clip(known, -4, 4), self._grid.cells)
            new._add([None, self._mean, np.where(given == 0, self._mean, given)][USEPREV])
        new._combine(known)
        return new

    def _ask(self, previous: Floats | None) -> tuple[Floats, NDArray]:
        box, clicks = self._hint.box, self._clicks[-MOST_PROMPTS:]
        points = [click.point for click in clicks]
        labels = [int(click.inside) for click in clicks]
        if box:
            points, labels = [box[:2], (box[0] + box[2], box[1] + box[3]), *points], [2, 3, *labels]
        if not points:
            return np.full((1, *self._raster.shape), -LIMIT, np.float32), np.zeros(1)
        places = np.clip(np.divide(points, self._grid.size), 0, 1)
        logits, overlaps = self._sam.decode(self._features, places, np.array(labels), previous)
        return logits, OVERLAP_WEIGHT * overlaps + [self._fit(answer > 0) for answer in logits]

    def _add(self, previous: Floats | None) -> None:
        logits, scores = self._ask(previous)
        self._logits = np.concatenate([self._logits, logits])[-MOST_ANSWERS:]
        self._scores = np.concatenate([self._scores, scores])[-MOST_ANSWERS:]

    def _fit(self, mask: NDArray[np.bool_]) -> float:
        """The log likelihood of the start's box and shape, if this answer is the object."""
        score = 0.0
        if box := self._hint.box:
            x, y, width, height = bounds(mask)
            found = self._raster.to_pixels([(x, y), (x + width, y + height)])
            slack = BOX_SLACK * np.array(box[2:]) + self._raster.cell
            score -= BOXW * np.log1p(((found - [box[:2], np.add(box[:2], box[2:])]) / slack) ** 2).sum()
        if self._shape is not None:
            score += 2 * OVERLAP_WEIGHT * (mask & self._shape).sum() / max((mask | self._shape).sum(), 1)
        return score

    def _misses(self, known: Floats) -> list[Click]:
        """A click deep in the largest part that the guess has missed, and one in the largest it has added."""
        given, clicks = self._raster.take(known, self._grid.cells), []
        for sign in (1, -1):
            wrong = (sign * given >= CERTAIN * 0.99) & (sign * (self._mean + LEAN) < 0)
            for click in self._clicks:
                row, column = self._raster.index(click.point)
                cv2.circle(wrong.view(np.uint8), (int(column), int(row)), 6, 0, -1)
            _, depth, _, place = cv2.minMaxLoc(cv2.distanceTransform(wrong.view(np.uint8), cv2.DIST_L2, 3))
            if depth > MISS:
                x, y = self._raster.to_pixels(np.add(place, 0.5))
                clicks.append(Click((x, y), sign > 0))
        return clicks

    def _combine(self, known: Floats) -> None:
        grid, logits = self._grid, self._logits
        given = self._raster.take(np.sign(known).astype(np.int8), grid.cells)
        scores = self._scores - KNOWN_WEIGHT * ((logits + LEAN) * given < 0).sum((1, 2))
        for click in self._clicks:
            scores -= CLICK_WEIGHT * (
                (logits[:, *self._raster.index(click.point)] + LEAN > 0) != click.inside
            )
        weights, doubts = (softmax(scores * share).astype(np.float32) for share in (1, DOUBT))
        self._mean = np.einsum("k,kyx->yx", weights, logits)
        clipped = np.clip(logits, -4, 4) - np.clip(self._mean, -4, 4)
        spread = np.einsum("k,kyx->yx", doubts, clipped**2)
        far = DIST * np.clip(signed_distance(self._mean + LEAN > 0), -20, 20)
        odds = self._enlarged((SHARP * (self._mean + LEAN) + far) / np.sqrt(1 + MODER * spread))
        on = odds > 0
        around = cv2.blur(on.view(np.uint8) * np.float32(1), (41, 41)) > 1e-4
        self.colours = Colours(grid.small, odds > 1, around & (odds < -1))
        self.odds = odds + COLOUR_SHARE * self.colours.odds(grid.small)

    def _enlarged(self, values: Floats) -> Floats:
        width, height = self._grid.size
        if not (width % self._grid.scale or height % self._grid.scale):
            return cv2.resize(values, self._grid.cells.shape[::-1], interpolation=cv2.INTER_CUBIC)
        return self._grid.cells.take(values, self._raster)
