"""Which region to show: the uncertainty that tracing it would remove, and the points that it would take."""

from dataclasses import dataclass
from math import ceil, log

import cv2
import numpy as np
from numpy.typing import NDArray

from workers.boundary.field import Floats
from workers.boundary.grid import Grid, inside
from workers.boundary.inputs import FINEST_TOLERANCE, Mask, Window, tolerance_of
from workers.boundary.outlines import contours, rim
from workers.boundary.uncertainty import Uncertainty

SMALLEST, LARGEST = 50, 250  # a region's sides: pixels, and cells of the grid
SCALE_STEP = 1.5
ASPECT = 2.5  # of the wide and the tall candidates: doubt often lies along a stretch of boundary
PLACES = 8  # candidates for each side's length
SPECK = 8  # boundary steps: nobody traces a smaller ring
MOST_RINGS = 40  # of a sample, the longest
AROUND = 11  # cells over which the band's width is judged
UNSEEN = 0.4  # points for boundary that no sample shows, per tolerance across an unsure area
LOOK = 1.0  # points that it takes to find one's bearings in a region
LEFT = 0.25  # nats for each cell of boundary that a trace leaves, per cell of its tolerance


@dataclass(frozen=True, eq=False)
class Candidates:
    windows: NDArray[np.int64]  # n x 4
    costs: NDArray[np.float64]  # points
    gains: NDArray[np.float64]  # nats, counting every pixel of a cell
    lengths: NDArray[np.float64]  # cells of the present boundary that are due to be checked at that scale

    def best(self) -> int | None:
        worth = self.gains / (self.costs + LOOK)
        return int(worth.argmax()) if worth.max() > 0 else None


class Appraiser:
    def __init__(self, grid: Grid, uncertainty: Uncertainty, checked: Floats) -> None:
        self._grid, self._window, self._entropy = grid, uncertainty.window, uncertainty.entropy
        self._checked, self._edge = inside(checked, uncertainty.window), rim(uncertainty.mask)
        # Nats for each cell of boundary: how far the boundary may lie from where it is drawn.
        self._width = cv2.blur(self._entropy, (AROUND, AROUND)) / np.maximum(
            cv2.blur(self._edge * np.float32(0.5), (AROUND, AROUND)), 0.5 / AROUND
        )
        self._areas = cv2.integral(self._entropy * np.minimum(self._width / 4, 1))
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
        """Coarse to fine: a tolerance under a cell is offered only where a coarser check came first."""
        largest = LARGEST * self._grid.scale
        scales: list[tuple[NDArray, ...]] = []
        coarse = min(self._grid.scale, tolerance_of((0, 0, *self._grid.size)))
        for side in np.geomspace(largest, SMALLEST, ceil(log(largest / SMALLEST, SCALE_STEP)) + 1):
            long, short = round(side), max(round(side / ASPECT), SMALLEST)
            shapes = sorted({(long, long), (long, short), (short, long)})
            windows = np.concatenate([self._places(shape) for shape in shapes])
            # A narrow picture cuts some short, and those belong to a finer scale.
            windows = windows[windows[:, 2:].max(1) == windows[:, 2:].max()]
            due = self._unchecked(windows[0])
            if tolerance_of(tuple(windows[0])) < coarse:
                due &= np.isfinite(self._checked)
            if due.any() or not scales:
                scales.append(self._appraise(windows, due))
        return Candidates(*map(np.concatenate, zip(*scales, strict=True)))

    def one(self, window: Window) -> tuple[float, float]:
        """The cost and the gain of any window."""
        windows = np.array([window])
        _, costs, gains, _ = self._appraise(windows, self._unchecked(windows[0]))
        return float(costs[0]), float(gains[0])

    def _unchecked(self, window: NDArray) -> Mask:
        return self._checked > 1.2 * tolerance_of(tuple(window))

    def _places(self, shape: tuple[int, int]) -> NDArray[np.int64]:
        scale, axes = self._grid.scale, []
        for axis, (side, size) in enumerate(zip(shape, self._grid.size, strict=True)):
            first, count = self._window[axis] * scale, self._window[axis + 2] * scale
            starts = np.arange(first - side // 2, first + count, max(side // PLACES, 4 * scale))
            axes.append(np.unique(np.clip(starts, 0, max(size - side, 0))))
        places = np.stack(np.meshgrid(*axes), -1).reshape(-1, 2)
        return np.column_stack([places, np.broadcast_to(np.minimum(shape, self._grid.size), places.shape)])

    def _appraise(self, windows: NDArray[np.int64], due: Mask) -> tuple[NDArray, NDArray, NDArray, NDArray]:
        """For windows of one tolerance."""
        scale, size = self._grid.scale, self._entropy.shape[::-1]
        tolerance = tolerance_of(tuple(windows[0])) / scale
        corners = np.stack([windows[:, :2], windows[:, :2] + windows[:, 2:]])
        cells = np.clip(np.ceil(corners / scale - 0.5) - self._window[:2], 0, size).astype(int)
        left, top, right, bottom = box = (*cells[0].T, *cells[1].T)

        # A sample takes a point at each of its corners, and one wherever it crosses the window's edge.
        across, down = self._crossings
        points = (
            _totals(cv2.integral(self._corners(tolerance)), *box)
            + _totals(across, left, top, right, np.minimum(top + 1, bottom))
            + _totals(across, left, np.maximum(bottom - 1, top), right, bottom)
            + _totals(down, left, top, np.minimum(left + 1, right), bottom)
            + _totals(down, np.maximum(right - 1, left), top, right, bottom)
        )
        unseen = UNSEEN * np.sqrt(_totals(self._areas, *box).clip(0)) / tolerance
        costs = np.maximum(points / self._samples, 1) + unseen

        # A trace removes the doubt that is wider than its tolerance.
        share = 1 - 1 / np.sqrt(1 + np.square(self._width / np.float32(LEFT * tolerance)))
        gains = _totals(cv2.integral(self._entropy * due * share), *box) * scale**2
        lengths = _totals(cv2.integral((self._edge & due).view(np.uint8)), *box) / 2
        return windows, costs, np.where(gains > 1e-3, gains, 0), lengths

    def _corners(self, tolerance: float) -> Floats:
        """The points of all the samples' polygons in each cell."""
        points = np.zeros(self._entropy.shape, np.float32)
        if self._rings:
            # The grid shows no finer detail than half a cell. Points grow as the root of the precision.
            visible = max(tolerance, FINEST_TOLERANCE)
            corners = np.concatenate([cv2.approxPolyDP(ring, visible, True)[:, 0] for ring in self._rings])
            columns, rows = np.minimum(corners.astype(int), np.subtract(points.shape[::-1], 1)).T
            np.add.at(points, (rows, columns), np.sqrt(visible / tolerance))
        return points


def _totals(integral: NDArray, left: NDArray, top: NDArray, right: NDArray, bottom: NDArray) -> NDArray:
    return integral[bottom, right] - integral[top, right] - integral[bottom, left] + integral[top, left]
