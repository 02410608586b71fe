"""Comparing frames by their sketches: tiny (ROWS, COLUMNS, 3) YUV pictures."""

from itertools import product

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, Interpolation, VideoReformatter
from numpy.typing import NDArray

Sketch = NDArray[np.uint8]

ROWS, COLUMNS = 36, 64
SAMPLES_A_SIDE = 4  # of each cell; averaging every pixel would cost as much as decoding
BLOCK_ROWS, BLOCK_COLUMNS = 12, 16
REACH_ROWS, REACH_COLUMNS = 7, 12
CHANGED_LEVELS = 12  # of 255: above sensor and compression noise
DETAIL_LEVELS = 2
BAR_LEVELS = 3
BLANK_CONTRAST = 2.5
# How far a mixture may stray, as a share of the distance between its ends. Unrelated pictures give 0.87.
BLEND_RESIDUAL = 0.33
MOVING_BLEND_RESIDUAL = 0.7
BLEND_DETAIL = 0.72  # an even mixture of two pictures has half of their detail


class Sketcher:
    def __init__(self) -> None:
        self._scaler = VideoReformatter()

    def __call__(self, frame: av.VideoFrame) -> Sketch:
        width, height = COLUMNS * SAMPLES_A_SIDE, ROWS * SAMPLES_A_SIDE
        # The matrix is named only to stop the scaler from converting or refusing the frame's own.
        sampled = self._scaler.reformat(
            frame,
            width,
            height,
            "yuv444p",
            Colorspace.ITU601,
            Colorspace.ITU601,
            Interpolation.POINT,
            threads=1,
        )
        planes = [np.asarray(plane, np.uint8).reshape(height, -1)[:, :width] for plane in sampled.planes]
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


def solid_share(cells: NDArray[np.bool_]) -> float:
    """The share of cells that are marked and lie among others. A slow pan marks only thin edges."""
    return float((cells & (cv2.blur(cells.astype(np.float32), (7, 7)) > 0.6)).mean())


def is_unchanged(a: Sketch, b: Sketch) -> bool:
    """Nothing differs, bar a speck the size of a burnt-in clock's digits."""
    return bool(np.count_nonzero(changed_cells(a, b)) <= 2)


def kept_detail(a: Sketch, b: Sketch) -> float:
    """The share of edges and texture that is in the same place in both."""
    fine_a, fine_b = (
        luma - cv2.blur(luma, (3, 3)) for luma in (s[..., 0].astype(np.float32) for s in (a, b))
    )
    strength = np.maximum(np.abs(fine_a), np.abs(fine_b))
    detailed = strength > DETAIL_LEVELS
    return float((detailed & (np.abs(fine_a - fine_b) < strength / 3)).sum() / max(1, detailed.sum()))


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
    a, b = _without_bars(a, b)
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


def _without_bars(a: Sketch, b: Sketch) -> tuple[Sketch, Sketch]:
    """Both sketches, stretched to leave out the letterbox or pillarbox that they share."""
    off_bar = [
        cv2.absdiff(luma, np.full_like(luma, luma[0, 0])) > BAR_LEVELS for luma in (a[..., 0], b[..., 0])
    ]
    left, top, width, height = cv2.boundingRect((off_bar[0] | off_bar[1]).view(np.uint8))
    x, y = min(left, COLUMNS - left - width), min(top, ROWS - top - height)
    # With bars all round, this is a small thing on a plain ground.
    if bool(x) == bool(y) or 2 * x > 0.75 * COLUMNS or 2 * y > 0.75 * ROWS:
        return a, b
    a, b = (
        np.asarray(cv2.resize(s[y : ROWS - y, x : COLUMNS - x], (COLUMNS, ROWS)), np.uint8) for s in (a, b)
    )
    return a, b


def evenly_lit(sketch: Sketch) -> Sketch:
    """The sketch at a standard brightness and contrast."""
    centred = sketch - cv2.meanStdDev(sketch)[0].ravel()
    return (128 + centred * 40 / max(contrast(sketch), BLANK_CONTRAST)).clip(0, 255).astype(np.uint8)


def blend(a: Sketch, middle: Sketch, b: Sketch) -> float:
    """How far `middle` lies from `a` (0) towards `b` (1), or NaN if it is no mixture of the two.

    Overall brightness is left out, as it would make any change of light look like a mixture.
    """
    from_a, from_b, span = (
        float(np.square(cv2.meanStdDev(cv2.subtract(x, y, dtype=cv2.CV_16S))[1]).sum())
        for x, y in ((middle, a), (middle, b), (a, b))
    )
    darker, brighter = sorted((brightness(a), brightness(b)))
    if not span or not darker - CHANGED_LEVELS <= brightness(middle) <= brighter + CHANGED_LEVELS:
        return np.nan
    along = (from_a - from_b + span) / (2 * span)
    residual = np.sqrt(max(0, from_a / span - along**2))
    # Where the shots move, the mixture strays, but it still gives itself away by its washed-out detail.
    if residual <= BLEND_RESIDUAL or (
        residual <= MOVING_BLEND_RESIDUAL
        and _detail(middle) < BLEND_DETAIL * np.sqrt(_detail(a) * _detail(b))
    ):
        return along
    return np.nan


def _detail(sketch: Sketch) -> float:
    return cv2.norm(sketch, cv2.blur(sketch, (5, 5)), cv2.NORM_L2SQR)


def brightness(sketch: Sketch) -> float:
    return cv2.mean(sketch)[0]
