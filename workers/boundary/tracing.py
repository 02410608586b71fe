"""Soft layers: where a trace, a pin or a click leaves the exact boundary to the picture."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from workers.boundary.field import CERTAIN, Floats
from workers.boundary.grid import Raster, bounds, inside
from workers.boundary.inputs import Click, Mask, Pins, Trace, tolerance_of
from workers.boundary.layers import Soft
from workers.boundary.outlines import Points, fill, signed_distance, thick

MOST_CELLS = 256  # to a soft layer's side, so that an input costs the same at any zoom
MOST_POINTS = 200  # that bend the guess; further ones still shape the polygon
TRACE_ODDS = 3.0  # log odds of the traced side, one tolerance away from the trace
GUESS_SHARE = 0.5  # of the guess's log odds that count within the tolerance
GUESS_LIMIT = 6.0  # log odds beyond which the guess says nothing of where its boundary lies
REACH = 12.0  # cells over which a point bends the guess
POINT_NOISE = 0.05  # the variance of a point's miss, as a share of the guess's
PIN_ODDS = 3.0  # log odds for each cell away from a pinned boundary


def traced(trace: Trace, guess: Floats, source: Raster) -> Soft:
    """Certain beyond the tolerance. Within it, the guess supplies the detail between the points."""
    raster, tolerance = Raster.of(trace.window, MOST_CELLS), tolerance_of(trace.window)
    rings = [raster.to_cells(ring) for ring in trace.rings]
    side = np.where(fill(rings, raster.shape), np.float32(1), np.float32(-1))
    odds = side * np.float32(CERTAIN)
    sides = np.array([pair for ring in rings for pair in pairwise([*ring, ring[0]])]).reshape(-1, 2, 2)
    closing = (sides < 1e-6).all(1) | (sides > np.subtract(raster.shape[::-1], 1e-6)).all(1)
    if len(sides := sides[~np.any(closing, axis=1)]):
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
    return Soft(raster, odds, tolerance)


def pinned(pins: Pins, mask: Mask) -> Soft:
    """The boundary of the window's `mask`, drawn to each point: the further, the longer the stretch."""
    raster = Raster.of(pins.window, MOST_CELLS)
    distance = signed_distance(raster.take(mask, Raster.of(pins.window)))
    points = raster.to_cells(pins.points)
    misses = _at(distance, points)
    reach = np.clip(1.2 * np.abs(misses), max(raster.shape) / 16, max(raster.shape) / 2)

    def pull(places: NDArray) -> NDArray:
        return np.maximum(1 - cdist(places, points, "sqeuclidean") / (2 * reach) ** 2, 0) ** 2

    pulls = pull(np.indices(raster.shape)[::-1].reshape(2, -1).T + 0.5)
    weights = np.linalg.lstsq(pull(points), misses, rcond=1e-3)[0]
    moved = (distance.ravel() - pulls @ weights) * PIN_ODDS
    odds = np.where(pulls.any(1), np.clip(moved, -CERTAIN / 4, CERTAIN / 4) + 1e-6, 0)
    return Soft(raster, odds.reshape(raster.shape).astype(np.float32))


def clicked(click: Click, before: Mask, guess: Floats, cells: Raster) -> Soft | None:
    """Of all that the guess would change after a click, the part that holds the click."""
    changed = ((guess > 0) == click.inside) & (before != click.inside)
    parts = np.asarray(cv2.connectedComponents(thick(changed).view(np.uint8))[1])
    if not (number := parts[cells.index(click.point)]):
        return None
    part = cv2.dilate((parts == number).view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
    window = bounds(part)
    return Soft(cells.crop(window), inside(guess * part, window).copy())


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
        [
            np.linspace(ends[0], ends[1], int(length / spacing) + 2)
            for ends, length in zip(sides, lengths, strict=True)
        ]
    )
    close = np.zeros(shape, np.uint8)
    cv2.polylines(close, list(sides.astype(np.int32)), False, 1, 2 * int(limit) + 5)
    rows, columns = np.nonzero(close)
    distance = KDTree(dense).query(np.column_stack([columns, rows]) + 0.5, distance_upper_bound=limit)[0]
    kept = np.isfinite(distance)
    return rows[kept], columns[kept], distance[kept]
