"""Which region to show: the uncertainty that tracing it would remove, and the points that it would take."""

from dataclasses import dataclass
from math import ceil, log

import cv2
import numpy as np
from numpy.typing import NDArray

from workers.boundary.field import Floats
from workers.boundary.grid import Grid, inside
from workers.boundary.inputs import FINEST_TOLERANCE, Window, tolerance_of
from workers.boundary.outlines import contours, rim
from workers.boundary.uncertainty import Uncertainty

SMALLEST, LARGEST = 50, 250  # a region's side: pixels, and cells of the grid
SCALE_STEP = 1.5
PLACES = 8  # candidates for each side's length
SPECK = 8  # boundary steps: nobody traces a smaller ring
MOST_RINGS = 40  # of a sample, the longest
AROUND = 11  # cells over which the band's width is judged
LOOK = 1.0  # points that it takes to find one's bearings in a region
LEFT = 0.35  # nats for each cell of boundary that a trace leaves, per cell of its tolerance


@dataclass(frozen=True, eq=False)
class Candidates:
    windows: NDArray[np.int64]  # n x 4
    costs: NDArray[np.float64]  # points
    gains: NDArray[np.float64]  # nats, counting every pixel of a cell
    lengths: NDArray[np.float64]  # cells of the present boundary that were not yet checked so finely

    def best(self) -> int | None:
        worth = self.gains / (self.costs + LOOK)
        return int(worth.argmax()) if worth.max() > 0 else None


class Appraiser:
    def __init__(self, grid: Grid, uncertainty: Uncertainty, checked: Floats) -> None:
        self._grid, self._window, self._entropy = grid, uncertainty.window, uncertainty.entropy
        self._checked = inside(checked, uncertainty.window)
        self._edge = rim(uncertainty.mask).view(np.uint8)
        # Nats for each cell of boundary: how far the boundary may lie from where it is drawn.
        self._width = cv2.blur(self._entropy, (AROUND, AROUND)) / np.maximum(
            cv2.blur(self._edge * np.float32(0.5), (AROUND, AROUND)), 0.5 / AROUND
        )
        self._samples = len(uncertainty.samples)
        self._rings, crossings = [], np.zeros((2, *self._edge.shape), np.uint8)
        for sample in uncertainty.samples:
            # A person traces through the speckle of independent noise.
            smooth = cv2.medianBlur(sample.view(np.uint8), 3).view(bool)
            rings = sorted(contours(smooth), key=len)[-MOST_RINGS:]
            self._rings += [ring.astype(np.float32) for ring in rings if len(ring) >= SPECK]
            crossings[0, :, 1:] += smooth[:, 1:] != smooth[:, :-1]
            crossings[1, 1:] += smooth[1:] != smooth[:-1]
        self._crossings = [cv2.integral(values) for values in crossings]

    def candidates(self) -> Candidates:
        largest = LARGEST * self._grid.scale
        sides = np.geomspace(largest, SMALLEST, ceil(log(largest / SMALLEST, SCALE_STEP)) + 1)
        scales = [self._appraise(self._places(round(side))) for side in sides]
        return Candidates(*map(np.concatenate, zip(*scales, strict=True)))

    def one(self, window: Window) -> tuple[float, float]:
        """The cost and the gain of any window."""
        _, costs, gains, _ = self._appraise(np.array([window]))
        return float(costs[0]), float(gains[0])

    def _places(self, side: int) -> NDArray[np.int64]:
        scale, axes = self._grid.scale, []
        for first, count, size in zip(self._window[:2], self._window[2:], self._grid.size, strict=True):
            starts = np.arange(
                first * scale - side // 2, (first + count) * scale, max(side // PLACES, 4 * scale)
            )
            axes.append(np.unique(np.clip(starts, 0, max(size - side, 0))))
        places = np.stack(np.meshgrid(*axes), -1).reshape(-1, 2)
        return np.column_stack([places, np.broadcast_to(np.minimum(side, self._grid.size), places.shape)])

    def _appraise(self, windows: NDArray[np.int64]) -> tuple[NDArray, NDArray, NDArray, NDArray]:
        """For windows of one size."""
        scale, shape = self._grid.scale, self._entropy.shape
        pixels = tolerance_of(tuple(windows[0]))
        tolerance = pixels / scale
        starts = np.ceil(windows[:, :2] / scale - 0.5) - self._window[:2]
        ends = np.ceil((windows[:, :2] + windows[:, 2:]) / scale - 0.5) - self._window[:2]
        (left, top), (right, bottom) = (np.clip(at, 0, shape[::-1]).astype(int).T for at in (starts, ends))

        def total(
            table: NDArray, x: NDArray = left, y: NDArray = top, to_x: NDArray = right, to_y: NDArray = bottom
        ) -> NDArray:
            return table[to_y, to_x] - table[y, to_x] - table[to_y, x] + table[y, x]

        # The grid shows no finer detail than half a cell. Points grow as the root of the precision.
        visible = max(tolerance, FINEST_TOLERANCE)
        points = np.zeros(shape, np.float32)
        if self._rings:
            corners = np.concatenate([cv2.approxPolyDP(ring, visible, True)[:, 0] for ring in self._rings])
            columns, rows = np.minimum(corners.astype(int), np.subtract(shape[::-1], 1)).T
            np.add.at(points, (rows, columns), np.sqrt(visible / tolerance))
        across, down = self._crossings
        cuts = (
            total(across, to_y=np.minimum(top + 1, bottom))
            + total(across, y=np.maximum(bottom - 1, top))
            + total(down, to_x=np.minimum(left + 1, right))
            + total(down, x=np.maximum(right - 1, left))
        )
        costs = np.maximum((total(cv2.integral(points)) + cuts) / self._samples, 1)

        # A trace removes the doubt that is wider than its tolerance, and none where one as fine was made.
        open_ = self._checked > 1.2 * pixels
        removed = (
            self._entropy
            * open_
            * (1 - 1 / np.sqrt(1 + np.square(self._width / np.float32(LEFT * tolerance))))
        )
        gains = total(cv2.integral(removed, sdepth=cv2.CV_64F)) * scale**2
        return windows, costs, np.where(gains > 1e-3, gains, 0), total(cv2.integral(self._edge * open_)) / 2
