"""A few numbers that say what the inside of a box looks like."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from workers.tracking.boxes import Floats, Integers, centres
from workers.tracking.footage import Footage
from workers.tracking.patches import COLOUR_UNITS, View

Looks = NDArray[np.float16]

BANDS = 6  # from top to bottom
PIXELS = (8, 4 * BANDS)
MIDDLE = np.array([0.5, 0.9])  # of the box's width and height, to leave out the ground beside the object


def read_looks(footage: Footage, frames: Sequence[Integers], boxes: Sequence[Floats]) -> list[Looks]:
    """For each track, (n, 3 * BANDS) the colour of each band of each box. Every frame is decoded once."""
    every_frame, every_box = np.concatenate(frames), np.concatenate(boxes)
    looks = np.empty((len(every_frame), 3 * BANDS), np.float16)
    order = every_frame.argsort(kind="stable")
    wanted, starts = np.unique(every_frame[order], return_index=True)
    for rows, picture in zip(np.split(order, starts[1:]), footage.read(wanted.tolist()), strict=True):
        view = View(picture, footage.size)
        crops = np.vstack([view.crop(centres(box), box[2:] * MIDDLE, PIXELS) for box in every_box[rows]])
        bands = cv2.cvtColor(crops, cv2.COLOR_RGB2YCrCb).reshape(len(rows), BANDS, -1, 3).mean(axis=2)
        looks[rows] = ((bands - 128) / COLOUR_UNITS.ravel()).reshape(len(rows), -1)
    return np.split(looks, np.cumsum([len(own) for own in frames])[:-1])
