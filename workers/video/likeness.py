"""Comparing frames by their sketches: tiny (ROWS, COLUMNS, 3) YUV pictures."""

from itertools import product

import av
import cv2
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter
from numpy.typing import NDArray

Sketch = NDArray[np.uint8]

ROWS, COLUMNS = 36, 64
SAMPLES_A_SIDE = 4  # of each cell; averaging every pixel would cost as much as decoding
BLOCK_ROWS, BLOCK_COLUMNS = 12, 16
REACH_ROWS, REACH_COLUMNS = 7, 12
CHANGED_LEVELS = 12  # of 255: above sensor and compression noise
BLANK_CONTRAST = 2.5


class Sketcher:
    def __init__(self) -> None:
        self._scaler = VideoReformatter()

    def __call__(self, frame: av.VideoFrame) -> Sketch:
        width, height = COLUMNS * SAMPLES_A_SIDE, ROWS * SAMPLES_A_SIDE
        # The matrix is named only to stop the scaler from converting or refusing the frame's own.
        sampled = self._scaler.reformat(
            frame, width, height, "yuv444p", "ITU601", "ITU601", Interpolation.POINT, threads=1
        )
        planes = [np.frombuffer(plane, np.uint8).reshape(height, -1)[:, :width] for plane in sampled.planes]
        cells = [cv2.resize(plane, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA) for plane in planes]
        return np.asarray(cv2.merge(cells), np.uint8)


def difference(a: Sketch, b: Sketch) -> float:
    """The mean change of a cell, in levels summed over Y, U and V."""
    return cv2.norm(a, b, cv2.NORM_L1) / (ROWS * COLUMNS)


def changed_cells(a: Sketch, b: Sketch) -> NDArray[np.bool_]:
    """(ROWS, COLUMNS)"""
    change = cv2.absdiff(a, b)
    return np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2]) > CHANGED_LEVELS


def changed_share(a: Sketch, b: Sketch) -> float:
    return np.count_nonzero(changed_cells(a, b)) / (ROWS * COLUMNS)


def is_unchanged(a: Sketch, b: Sketch) -> bool:
    """Nothing differs, bar a speck the size of a burnt-in clock's digits."""
    return bool(np.count_nonzero(changed_cells(a, b)) <= 2)


def contrast(sketch: Sketch) -> float:
    return float(np.linalg.norm(cv2.meanStdDev(sketch)[1]))


def is_blank(sketch: Sketch) -> bool:
    return contrast(sketch) < BLANK_CONTRAST


def correlation(a: Sketch, b: Sketch) -> float:
    """Near 1 for the same view in different light."""
    if is_blank(a) or is_blank(b):
        return 0.0
    return float(cv2.matchTemplate(a, b, cv2.TM_CCOEFF_NORMED)[0, 0])


def novelty(a: Sketch, b: Sketch) -> float:
    """How much of the change between two sketches motion cannot explain, relative to their contrast.

    Each block of `b` is matched with its best likeness nearby in `a`.
    """
    errors = []
    for top, left in product(range(0, ROWS, BLOCK_ROWS), range(0, COLUMNS, BLOCK_COLUMNS)):
        block = b[top : top + BLOCK_ROWS, left : left + BLOCK_COLUMNS]
        around = a[
            max(0, top - REACH_ROWS) : top + BLOCK_ROWS + REACH_ROWS,
            max(0, left - REACH_COLUMNS) : left + BLOCK_COLUMNS + REACH_COLUMNS,
        ]
        errors.append(max(0, cv2.matchTemplate(around, block, cv2.TM_SQDIFF).min()))
    error = np.sqrt(np.array(errors) / (BLOCK_ROWS * BLOCK_COLUMNS)).mean()
    return float(error / ((contrast(a) + contrast(b)) / 2 + 10))
