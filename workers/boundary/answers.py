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
from workers.boundary.inputs import Click, Mask, Window
from workers.boundary.outlines import rim, signed_distance, thick

if TYPE_CHECKING:
    from workers.boundary.sam import Features, Sam

# An answer's log weight.
OVERLAP_WEIGHT = 30.0  # for each unit of overlap, whether SAM predicts it or the start's shape shows it
BOX_SLACK = 0.04  # share of its size by which a box's side usually misses the object
CLICK_WEIGHT = 10.0  # lost for each click that it contradicts
KNOWN_WEIGHT = 0.02  # lost for each of its cells that the person has shown to be wrong
DOUBT = 0.3  # the weights are flattened by this for judging how far the answers differ

# From logits to log odds.
SHARPNESS = 1.5
DEPTH_ODDS = 0.5  # for each of SAM's cells away from the boundary: its logits level off too soon
COLOUR_SHARE = 0.25
SHAPE_ODDS = 3.0  # the most that the start's shape adds or takes away
OUTSIDE_BOX = 60.0  # lost for each box's length beyond the box
DISSENT = 0.5  # the chance that the answers which contradict the guess are right, if all did

MISS = 1.5  # SAM's cells: a trace that shows a deeper mistake prompts it again
MOST_ANSWERS = 8
MOST_CLICKS = 24
LOGIT_LIMIT = 10.0


class SamGuess(Guess):
    smoothness, contrast = 1.0, 20.0

    def __init__(self, grid: Grid, sam: "Sam", features: "Features", hint: Hint) -> None:
        self._grid, self._sam, self._features, self._hint = grid, sam, features, hint
        self._raster = Raster(grid.pixels.box, (sam.side // 4, sam.side // 4))
        self._clicks = hint.clicks
        self._shape = None if hint.shape is None else self._raster.take(hint.shape, grid.cells)
        self._logits, self._scores = self._ask(None)
        if self._shape is not None:
            self._ask_more(np.clip(2 * signed_distance(self._shape), -LOGIT_LIMIT, LOGIT_LIMIT))
        self._combine(np.zeros(grid.cells.shape, np.float32))

    def clicked(self, click: Click, known: Floats) -> Guess:
        new = copy(self)
        new._clicks = (*self._clicks, click)[-MOST_CLICKS:]
        new._logits, new._scores = new._ask(self._mean)
        new._combine(known)
        return new

    def taught(self, window: Window, known: Floats) -> Guess:
        if not (clicks := self._misses(window, known)):
            return self
        new = copy(self)
        new._clicks = (*self._clicks, *clicks)[-MOST_CLICKS:]
        new._ask_more(self._mean)
        new._combine(known)
        return new

    def _ask(self, previous: Floats | None) -> tuple[Floats, NDArray]:
        """SAM's answers to the box and the clicks, and their log weights."""
        points = [click.point for click in self._clicks]
        labels = [int(click.inside) for click in self._clicks]
        if box := self._hint.box:
            points, labels = [box[:2], (box[0] + box[2], box[1] + box[3]), *points], [2, 3, *labels]
        if not points:
            return np.full((1, *self._raster.shape), -LOGIT_LIMIT, np.float32), np.zeros(1)
        places = np.clip(np.divide(points, self._grid.size), 0, 1)
        logits, overlaps = self._sam.decode(self._features, places, np.array(labels), previous)
        return logits, OVERLAP_WEIGHT * overlaps + [self._fit(answer > 0) for answer in logits]

    def _ask_more(self, previous: Floats) -> None:
        logits, scores = self._ask(previous)
        self._logits = np.concatenate([self._logits, logits])[-MOST_ANSWERS:]
        self._scores = np.concatenate([self._scores, scores])[-MOST_ANSWERS:]

    def _fit(self, mask: Mask) -> float:
        """The log likelihood of the start's box and shape, if this answer is the object."""
        score = 0.0
        if box := self._hint.box:
            x, y, width, height = bounds(mask)
            found = self._raster.to_pixels([(x, y), (x + width, y + height)])
            slack = BOX_SLACK * np.array(box[2:]) + self._raster.cell
            score -= np.log1p(((found - [box[:2], np.add(box[:2], box[2:])]) / slack) ** 2).sum()
        if self._shape is not None:
            score += OVERLAP_WEIGHT * (mask & self._shape).sum() / max((mask | self._shape).sum(), 1)
        return score

    def _misses(self, window: Window, known: Floats) -> list[Click]:
        """A click deep in the largest part of the window that the guess missed, and one in the largest it added."""
        if not (part := self._raster.part(window)):
            return []
        given, guessed = (part[1].take(odds, self._grid.cells) for odds in (known, self.odds))
        clicks = []
        for sign in (1, -1):
            wrong = np.pad((sign * given >= CERTAIN / 2) & (sign * guessed < 0), 1)
            _, depth, _, place = cv2.minMaxLoc(cv2.distanceTransform(wrong.view(np.uint8), cv2.DIST_L2, 3))
            if depth > MISS:
                x, y = part[1].to_pixels(np.subtract(place, 0.5))
                clicks.append(Click((x, y), sign > 0))
        return clicks

    def _combine(self, known: Floats) -> None:
        grid, logits = self._grid, self._logits
        given = self._raster.take(np.sign(known).astype(np.int8), grid.cells)
        scores = self._scores - KNOWN_WEIGHT * np.count_nonzero(logits * given < 0, axis=(1, 2))
        for click in self._clicks:
            scores -= CLICK_WEIGHT * ((logits[:, *self._raster.index(click.point)] > 0) != click.inside)
        weights, doubts = (softmax(scores * share).astype(np.float32) for share in (1, DOUBT))
        self._mean = np.einsum("k,kyx->yx", weights, logits)
        spread = np.einsum("k,kyx->yx", doubts, (np.clip(logits, -4, 4) - np.clip(self._mean, -4, 4)) ** 2)
        lean, outside = _lean(self._mean), self._outside_box()
        odds = SHARPNESS * (self._mean + lean) - outside
        votes = np.einsum("k,kyx->yx", doubts, (SHARPNESS * (logits + lean) > outside) != (odds > 0))
        self.dissent = DISSENT * grid.cells.take(thick(votes), self._raster)
        depth = np.clip(signed_distance(odds > 0), -20, 20)
        odds += DEPTH_ODDS * (
            depth - np.clip(depth, -1.5, 1.5)
        )  # nearer than that, cells would show as steps
        odds = grid.cells.take(odds / np.sqrt(1 + spread / 2), self._raster, cv2.INTER_CUBIC)
        around = cv2.dilate((odds > 0).view(np.uint8), np.ones((41, 41), np.uint8)).view(bool)
        self.colours = Colours(grid.small, odds > 1, around & (odds < -1))
        self.odds = odds + COLOUR_SHARE * self.colours.odds(grid.small)
        if self._hint.shape is not None:
            self.odds += _shape_odds(self._hint.shape, self._hint.slack, odds > 0)

    def _outside_box(self) -> Floats | float:
        if not (box := self._hint.box):
            return 0.0
        centres = self._raster.to_pixels(np.arange(self._raster.shape[0])[:, None] + 0.5)
        beyond = (np.abs(centres - box[:2] - np.divide(box[2:], 2)) - self._raster.cell) / box[2:] - 0.5
        across, down = (OUTSIDE_BOX * np.clip(beyond - BOX_SLACK, 0, 0.1)).astype(np.float32).T
        return np.maximum(across, down[:, None])


def _lean(logits: Floats) -> float:
    """SAM's logits fall further outside an object than they rise inside, so it draws small, the more when unsure."""
    plateau = float(np.median(logits[logits > 0])) if logits.max() > 0 else 0
    return 1.6 - 0.25 * min(max(plateau, 3), 7)


def _shape_odds(shape: Mask, slack: float, guessed: Mask) -> Floats | float:
    """The start's shape counts for as much as most of its boundary agrees with the guess."""
    distance, edge = signed_distance(shape), rim(guessed)
    if not edge.any():
        return np.float32(SHAPE_ODDS) * np.sign(distance)
    miss = max(float(np.median(np.abs(distance[edge]))), slack)
    return np.clip(2 * distance / miss**2, -SHAPE_ODDS, SHAPE_ODDS).astype(np.float32)
