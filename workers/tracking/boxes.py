"""Box geometry, on arrays of any leading shape.

A pose is a box as (centre x, centre y, log width, log height), and may reach outside the picture.
"""

import numpy as np
from numpy.typing import NDArray

from workers.boxes import Floats
from workers.boxes import interpolated as interpolated
from workers.boxes import overlap as overlap

Integers = NDArray[np.int64]

EDGE_PIXELS = 1.5  # a box this near to the picture's edge may have been cut off by it


def centres(boxes: Floats) -> Floats:
    return boxes[..., :2] + boxes[..., 2:] / 2


def to_poses(boxes: Floats) -> Floats:
    return np.concatenate([centres(boxes), np.log(boxes[..., 2:])], axis=-1)


def to_boxes(poses: Floats) -> Floats:
    sizes = np.exp(poses[..., 2:])
    return np.concatenate([poses[..., :2] - sizes / 2, sizes], axis=-1)


def clipped(boxes: Floats, picture_size: Floats) -> Floats:
    """The part inside the picture, or the nearest pixel of it."""
    near = boxes[..., :2].clip(0, picture_size - 1)
    far = (boxes[..., :2] + boxes[..., 2:]).clip(near + 1, picture_size)
    return np.concatenate([near, far - near], axis=-1)


def touched_edges(boxes: Floats, picture_size: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """(..., 2) for the left and top edges, and (..., 2) for the right and bottom."""
    return boxes[..., :2] < EDGE_PIXELS, boxes[..., :2] + boxes[..., 2:] > picture_size - EDGE_PIXELS


def completed(frames: Integers, boxes: Floats, picture_size: Floats) -> Floats:
    """One object's (n, 4) boxes, with those that the picture's edge cuts off grown to the size of the others."""
    near, far = touched_edges(boxes, picture_size)
    cut = near | far
    whole = boxes.copy()
    for axis in (0, 1):
        sizes, known = boxes[:, 2 + axis], ~cut[:, axis]
        usual = np.interp(frames, frames[known], sizes[known]) if known.any() else sizes.max()
        missing = np.where(near[:, axis] != far[:, axis], np.maximum(usual - sizes, 0), 0)
        whole[:, axis] -= missing * near[:, axis]
        whole[:, 2 + axis] += missing
    return whole
