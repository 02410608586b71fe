"""The person's inputs as constraints on the field: hard where they leave no doubt, soft within their tolerance."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from workers.boundary.field import CERTAIN, Floats
from workers.boundary.grid import Raster, bounds, box_around, grown, inside
from workers.boundary.inputs import Click, Mask, Pins, Stroke, Trace, Window, tolerance_of
from workers.boundary.outlines import Points, fill, signed_distance

MOST_CELLS = 256  # to a soft layer's side, so that an input costs the same at any zoom
MOST_POINTS = 200  # that bend the guess; further ones still shape the polygon
TRACE_ODDS = 3.0  # log odds of the traced side, one tolerance away from the trace
GUESS_SHARE = 0.5  # of the guess's log odds that count within the tolerance
GUESS_LIMIT = 6.0  # log odds beyond which the guess says nothing of where its boundary lies
REACH = 12.0  # cells over which a point bends the guess
POINT_NOISE = 0.05  # the variance of a point's miss, as a share of the guess's
PIN_ODDS = 3.0  # log odds for each cell away from a pinned boundary
OPEN = np.inf  # the tolerance of what nobody has checked


@dataclass(frozen=True, eq=False)
class Layer:
    """Log odds as floats, or as int8 where all is certain. Zero says nothing."""

    raster: Raster
    odds: NDArray
    tolerance: float  # pixels

    def paint(self, raster: Raster, odds: Floats, checked: Floats) -> None:
        """Writes over `odds`, and notes in `checked` the finest tolerance to which each cell was checked."""
        if not (part := raster.part(self.raster.box)):
            return
        at, cells = part
        own = cells.take(self.odds, self.raster)
        if own.dtype == np.int8:
            own = own * np.float32(CERTAIN)
        said = own != 0
        if self.tolerance == OPEN:
            checked[at][said] = OPEN
        # Within its own tolerance, an input yields to an earlier and finer one.
        np.copyto(
            odds[at], own, where=said & ((np.abs(own) >= CERTAIN / 2) | (self.tolerance <= checked[at]))
        )
        np.minimum(checked[at], self.tolerance, out=checked[at], where=said)


def traced(trace: Trace, guess: Floats, source: Raster) -> Layer:
    """Certain beyond the tolerance. Within it, the guess supplies the detail between the points."""
    raster, tolerance = Raster.of(trace.window, MOST_CELLS), tolerance_of(trace.window)
    rings = [raster.to_cells(ring) for ring in trace.rings]
    side = np.where(fill(rings, raster.shape), np.float32(1), np.float32(-1))
    odds = side * np.float32(CERTAIN)
    sides = np.array([pair for ring in rings for pair in pairwise([*ring, ring[0]])]).reshape(-1, 2, 2)
    closing = (sides < 1e-6).all(1) | (sides > np.subtract(raster.shape[::-1], 1e-6)).all(1)
    if len(sides := sides[~closing.any(1)]):
        width = tolerance / raster.cell.max()
        rows, columns, distance = _near(sides, width, raster.shape)
        prior = np.clip(raster.take(guess, source), -GUESS_LIMIT, GUESS_LIMIT)
        points = np.unique(sides.reshape(-1, 2), axis=0)
        points = points[:: len(points) // MOST_POINTS + 1]
        reach = REACH * max(1, source.cell.max() / raster.cell.max())
        # Kriging: the smallest smooth change that makes the guess's boundary pass through the points.
        weights = np.linalg.solve(
            np.exp(-cdist(points, points) / reach) + POINT_NOISE * np.eye(len(points)), _at(prior, points)
        )
        centres = np.column_stack([columns, rows]) + 0.5
        bent = prior[rows, columns] - np.exp(-cdist(centres, points) / reach) @ weights
        odds[rows, columns] = GUESS_SHARE * bent + TRACE_ODDS * side[rows, columns] * distance / width + 1e-6
    return Layer(raster, odds, tolerance)


def pinned(pins: Pins, mask: Mask) -> Layer:
    """The boundary of the window's `mask`, drawn to each point: the further, the longer the stretch."""
    raster = Raster.of(pins.window, MOST_CELLS)
    distance = signed_distance(raster.take(mask, Raster.of(pins.window)))
    points = raster.to_cells(pins.points)
    misses = _at(distance, points)
    reach = np.clip(1.2 * np.abs(misses), max(raster.shape) / 16, max(raster.shape) / 2)

    def pull(places: Points) -> NDArray:
        return np.maximum(1 - cdist(places, points, "sqeuclidean") / (2 * reach) ** 2, 0) ** 2

    pulls = pull(np.indices(raster.shape)[::-1].reshape(2, -1).T + 0.5)
    weights = np.linalg.lstsq(pull(points), misses, rcond=1e-3)[0]
    moved = (distance.ravel() - pulls @ weights) * PIN_ODDS
    odds = np.where(pulls.any(1), np.clip(moved, -CERTAIN / 4, CERTAIN / 4) + 1e-6, 0)
    return Layer(raster, odds.reshape(raster.shape).astype(np.float32), OPEN)


def clicked(click: Click, before: Mask, guess: Floats, cells: Raster) -> Layer | None:
    """Of all that the guess would change after a click, the part that holds the click."""
    changed = ((guess > 0) == click.inside) & (before != click.inside)
    # Slivers along the boundary would join every part into one.
    thick = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    parts = np.asarray(cv2.connectedComponents(thick)[1])
    if not (number := parts[cells.index(click.point)]):
        return None
    part = cv2.dilate((parts == number).view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
    window = bounds(part)
    return Layer(cells.crop(window), inside(guess * part, window).copy(), OPEN)


def accepted(window: Window, mask: Mask) -> Layer:
    return Layer(Raster.of(window), mask.view(np.int8) * np.int8(2) - np.int8(1), tolerance_of(window))


def brushed(stroke: Stroke, size: tuple[int, int]) -> Layer:
    """A pixel under one of the stroke's points is always included, however small the brush."""
    window = grown(box_around(stroke.points), stroke.radius + 1, size)
    odds = np.zeros((window[3], window[2]), np.int8)
    points, sign = np.subtract(stroke.points, window[:2]), 1 if stroke.inside else -1
    for start, end in pairwise([points[0], *points]):
        x, y, width, height = near = grown(box_around([start, end]), stroke.radius, window[2:])
        rows, columns = (axis.astype(np.float32) for axis in np.ogrid[y : y + height, x : x + width])
        (run, rise), (left, top) = (end - start).tolist(), (start - 0.5).tolist()
        across, down = columns - left, rows - top
        along = np.clip((across * run + down * rise) / max(run**2 + rise**2, 1e-9), 0, 1)
        inside(odds, near)[(across - along * run) ** 2 + (down - along * rise) ** 2 <= stroke.radius**2] = (
            sign
        )
    columns, rows = points[((points >= 0) & (points < window[2:])).all(1)].astype(int).T
    odds[rows, columns] = sign
    return Layer(Raster.of(window), odds, 0.0)


def _at(values: Floats, points: Points) -> Floats:
    places = (points - 0.5).astype(np.float32)[None]
    return cv2.remap(
        values, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )[0]


def _near(sides: NDArray, limit: float, shape: tuple[int, int]) -> tuple[NDArray, NDArray, NDArray]:
    """The rows and columns of the cells within `limit` of the sides, and their distances."""
    lengths = np.linalg.norm(sides[:, 1] - sides[:, 0], axis=1)
    spacing = max(0.2, lengths.sum() / 50_000)
    dense = np.concatenate(
        [np.linspace(*ends, int(length / spacing) + 2) for ends, length in zip(sides, lengths, strict=True)]
    )
    close = np.zeros(shape, np.uint8)
    cv2.polylines(close, list(sides.astype(np.int32)), False, 1, 2 * int(limit) + 5)
    rows, columns = np.nonzero(close)
    distance = KDTree(dense).query(np.column_stack([columns, rows]) + 0.5, distance_upper_bound=limit)[0]
    kept = np.isfinite(distance)
    return rows[kept], columns[kept], distance[kept]
