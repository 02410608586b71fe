"""The simulated person, who alone sees the truth, and the polygon that they would otherwise draw."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from workers.boundary import Click, Prompt, Trace
from workers.boundary.grid import bounds, inside
from workers.boundary.outlines import contours, fill, on_edge, outline, simplify

BOX_ERROR = 0.03
BOX_POINTS = 2
TOLERANCE = 0.01


@dataclass
class Curve:
    """The error, in pixels, after each number of points."""

    points: list = field(default_factory=list)
    errors: list = field(default_factory=list)

    def add(self, points, error):
        self.points.append(points)
        self.errors.append(error)

    def points_to(self, limit):
        return min(
            (n for n, error in zip(self.points, self.errors, strict=True) if error <= limit), default=np.inf
        )

    def error_at(self, budget):
        """A region counts only once all its points are placed."""
        return self.errors[max(np.searchsorted(self.points, budget, side="right") - 1, 0)]


class Annotator:
    def __init__(self, truth):
        self._truth = truth
        self._rings = contours(truth)
        self._length = sum(cv2.arcLength(ring.astype(np.float32), True) for ring in self._rings)

    def error(self, mask):
        return np.count_nonzero(mask != self._truth) / self._length

    def box(self, random):
        x, y, width, height = bounds(self._truth)
        misses = random.uniform(-BOX_ERROR, BOX_ERROR, (2, 2)) * (width, height)
        first, last = np.clip(np.add([(x, y), (x + width, y + height)], misses), 0, self._truth.shape[::-1])
        return Prompt(box=(*first.tolist(), *(last - first).tolist()))

    def trace(self, window):
        """The whole true boundary in the window, and the points that it takes.

        A corner of the window that only closes a ring is no point, unless it is the picture's own.
        """
        truth = inside(self._truth, window)
        rings = outline(truth, TOLERANCE * max(window[2:]))
        points = 0
        for ring in rings:
            closing = on_edge(ring, truth.shape).all(1) & ~on_edge(ring + window[:2], self._truth.shape).all(
                1
            )
            points += np.count_nonzero(~closing)
        lines = tuple(tuple(map(tuple, (ring + window[:2]).tolist())) for ring in rings)
        return Trace(window, lines), max(points, 1)

    def click(self, mask):
        """In the middle of the largest mistake, as benchmarks of interactive segmentation do."""
        mistakes = (self._truth & ~mask, mask & ~self._truth)
        depths = np.array(
            [cv2.distanceTransform(np.pad(m, 1).view(np.uint8), cv2.DIST_L2, 5) for m in mistakes]
        )
        kind, row, column = np.unravel_index(depths.argmax(), depths.shape)
        return Click((column - 0.5, row - 0.5), bool(kind == 0))

    def polygon(self):
        """For each number of points, the closest simplification of the true outline."""
        shape = self._truth.shape
        errors = {0: self.error(np.zeros(shape, bool))}
        for tolerance in np.geomspace(0.1, max(shape) / 4, 150):
            rings = [
                ring for ring in (simplify(ring, tolerance, shape) for ring in self._rings) if len(ring) > 2
            ]
            points = sum(map(len, rings))
            errors[points] = min(errors.get(points, np.inf), self.error(fill(rings, shape)))
        points = sorted(errors)
        return Curve(points, np.minimum.accumulate([errors[n] for n in points]).tolist())
