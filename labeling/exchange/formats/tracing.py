"""A mask as polygons that run along the edges of its pixels, so that filling them gives every pixel back."""

from collections import defaultdict
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from labeling.exchange.formats.outlines import cropped
from labeling.masks.rle import Rle

Ring = NDArray[np.int64]  # (points, 2) x and y of pixels' corners


def polygons(mask: Rle) -> list[Ring]:
    """One for each separate part. A hole hangs on a bridge of no width from the edge above it."""
    return [_corners(each) for each in _bridged(mask, parts_too=False)]


def one_polygon(mask: Rle) -> Ring:
    """For formats that give an object a single polygon: separate parts are bridged as well."""
    rings = sorted(_bridged(mask, parts_too=True), key=lambda ring: ring[0, 0])
    steps = [np.array([before[0], (after[0, 0], before[0, 1])]) for before, after in pairwise(rings)]
    out = [each for pair in zip(rings, steps, strict=False) for each in pair]
    return _corners(np.concatenate([*out, rings[-1], *(step[::-1] for step in reversed(steps))]))


def _rings(mask: Rle) -> tuple[list[Ring], NDArray[np.bool_]]:
    """Every corner of a pixel on each boundary, from the top left one back to it; and which are holes."""
    left, top, pixels = cropped(mask)
    # OpenCV follows the centres of pixels. At twice the size, those round to the corners of the real ones.
    doubled = np.ascontiguousarray(pixels).view(np.uint8).repeat(2, axis=1).repeat(2, axis=0)
    contours, family = cv2.findContours(doubled, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    rings = []
    for contour in contours:
        ring = _distinct((contour.reshape(-1, 2).astype(np.int64) + 1) // 2 + (left, top))
        first = np.lexsort(ring.T)[0]
        rings.append(np.concatenate([ring[first:], ring[: first + 1]]))
    return rings, family.reshape(-1, 4)[:, 3] >= 0


def _bridged(mask: Rle, *, parts_too: bool) -> list[Ring]:
    """Each hole, or each ring, is spliced into the nearest ring straight above its first point."""
    rings, is_hole = _rings(mask)
    points, starts = np.concatenate(rings), np.cumsum([0, *map(len, rings)])
    places = points[:, 0] * (mask.height + 1) + points[:, 1]
    order = places.argsort()
    found = places[order].searchsorted(places[starts[:-1]]) - 1
    hangs = (found >= 0) & (points[order[found], 0] == points[starts[:-1], 0]) & (is_hole | parts_too)
    below = defaultdict(list)
    for ring in np.flatnonzero(hangs):
        below[int(order[found[ring]])].append(ring)
    joined = []
    for root in np.flatnonzero(~hangs):
        path, ahead = [], list(reversed(range(starts[root], starts[root + 1])))
        while ahead:
            path.append(point := ahead.pop())
            if below.get(point):
                ring = below[point].pop()
                ahead += [point, *reversed(range(starts[ring], starts[ring + 1]))]
        joined.append(points[path])
    return joined


def _distinct(ring: Ring) -> Ring:
    return ring[(ring != np.roll(ring, -1, axis=0)).any(axis=1)]


def _corners(ring: Ring) -> Ring:
    ring = _distinct(ring)
    heading = np.sign(np.roll(ring, -1, axis=0) - ring)
    return ring[(heading != np.roll(heading, 1, axis=0)).any(axis=1)]
