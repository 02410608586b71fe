"""Between masks and polygons."""

from collections.abc import Iterable
from itertools import pairwise

import cv2
import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike, NDArray

from workers.boundary.inputs import Mask

Points = NDArray[np.float64]  # n x 2


def contours(mask: Mask) -> list[Points]:
    """Closed rings halfway between the pixels on and off the mask, and along the array's edge where it is on."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    if not width:
        return []
    values = np.pad(np.pad(mask[y : y + height, x : x + width], 1, "edge"), 1)
    axes = []
    for first, count, size, lines in (
        (x, width, mask.shape[1], values.T),
        (y, height, mask.shape[0], values),
    ):
        lines[1] &= first == 0
        lines[-2] &= first + count == size
        axes.append(np.clip(np.arange(first - 2, first + count + 2) + 0.5, 0, size))
        axes[-1][[0, -1]] = axes[-1][[1, -2]]
    return [np.asarray(ring)[:-1] for ring in contour_generator(axes[0], axes[1], values).lines(0.5)]


def on_edge(points: Points, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """For each point, whether it is on the left or right edge, and whether on the top or bottom."""
    return (points < 1e-6) | (points > np.array(shape[::-1]) - 1e-6)


def simplify(ring: Points, tolerance: float, shape: tuple[int, ...]) -> Points:
    """Few of a ring's points, which keep it within the tolerance and on the edge where it runs along that."""
    ring = ring[np.abs(ring - np.roll(ring, 1, 0)).max(1) > 1e-9]
    sides = on_edge(ring, shape)
    edge = sides.any(1)
    ends = np.flatnonzero(sides.all(1) | (edge & ~(np.roll(edge, 1) & np.roll(edge, -1))))
    if not len(ends):
        return cv2.approxPolyDP(ring.astype(np.float32), tolerance, True)[:, 0].astype(float)
    twice = np.tile(ring.astype(np.float32), (2, 1))
    stretches = (twice[first : last + 1] for first, last in pairwise([*ends, ends[0] + len(ring)]))
    return np.concatenate(
        [cv2.approxPolyDP(line, tolerance, False)[:-1, 0] for line in stretches], dtype=float
    )


def outline(mask: Mask, tolerance: float) -> list[Points]:
    """The mask as polygons of few points. What is thinner than the tolerance is left out."""
    rings = (simplify(ring, tolerance, mask.shape) for ring in contours(mask))
    return [ring for ring in rings if len(ring) > 2]


def fill(rings: Iterable[ArrayLike], shape: tuple[int, ...]) -> Mask:
    """The pixels whose centres an odd number of the rings enclose."""
    height, width = shape
    crossings = np.zeros((height, width + 1), np.uint8)
    for ring in rings:
        start = np.asarray(ring, float)
        end = np.roll(start, -1, 0)
        first, last = np.sort(
            np.clip(np.ceil([start[:, 1] - 0.5, end[:, 1] - 0.5]), 0, height).astype(int), 0
        )
        counts = last - first
        side = np.repeat(np.arange(len(start)), counts)
        rows = np.arange(len(side)) - np.repeat(np.cumsum(counts) - counts - first, counts)
        (x, y), (run, rise) = start[side].T, (end - start)[side].T
        columns = np.clip(np.ceil(x + (rows + 0.5 - y) * run / rise - 0.5), 0, width).astype(int)
        np.bitwise_xor.at(crossings, (rows, columns), 1)
    return np.bitwise_xor.accumulate(crossings[:, :-1], axis=1).view(bool)


def thick(values: NDArray) -> NDArray:
    """A mask, or floats, without the slivers that two nearly equal boundaries leave between them."""
    opened = cv2.morphologyEx(values.astype(np.float32), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    return opened.astype(values.dtype)


def rim(mask: Mask) -> Mask:
    """The pixels on either side of the boundary."""
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_GRADIENT, cross).view(bool)


def signed_distance(mask: Mask) -> NDArray[np.float32]:
    """Pixels to the boundary, positive on the mask. The array's edge is no boundary."""
    inside, outside = (cv2.distanceTransform(side.view(np.uint8), cv2.DIST_L2, 5) for side in (mask, ~mask))
    limit = sum(mask.shape)
    return np.clip(inside - outside + (np.float32(0.5) - mask), -limit, limit)
