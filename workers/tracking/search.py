"""Finding an object in the next frame."""

import cv2
import numpy as np

from workers.tracking.boxes import Floats
from workers.tracking.patches import CELLS, Patch, Plane, View

SHIFTS = np.arange(CELLS) - CELLS // 2
FAR_PEAK = 0.4  # a match far from where the object is expected counts for this much
TOP_SPEED = 1.5  # widths of the picture a second
MAX_LEAP = 8  # boxes
LEAP_PIXELS = 16  # of the box, in a wide search
LEAP_GAIN = 0.1  # of correlation, by which a far match must beat the near ones


def best_shift(patch: Patch, response: Plane, reach: float) -> Floats:
    """(2,) display pixels from the patch's centre to the likeliest peak, expected within about `reach`."""
    across, down = np.exp(-0.5 * (patch.cell[:, None] * SHIFTS / reach) ** 2)
    weighted = (response * (FAR_PEAK + (1 - FAR_PEAK) * down[:, None] * across))[1:-1, 1:-1]
    if weighted.max() <= 0:
        return np.zeros(2)
    row, column = divmod(int(weighted.argmax()), CELLS - 2)
    lines = response[row + 1, column : column + 3], response[row : row + 3, column + 1]
    parts = [min(1, max(-1, (c - a) / max(2 * (2 * b - a - c), 1e-12))) for a, b, c in lines]
    return (SHIFTS[[column + 1, row + 1]] + np.array(parts)) * patch.cell


def first_leap(before: View, after: View, drawn: Patch, seconds: float) -> Floats:
    """(2,) how far an object of unknown speed went, if it went clean out of its patch; otherwise zero."""
    reach = TOP_SPEED * after.size[0] * min(seconds, 0.05)
    if reach <= drawn.margin:
        return np.zeros(2)
    pixel = drawn.size / LEAP_PIXELS
    steps = np.minimum(np.ceil(reach / pixel), MAX_LEAP * LEAP_PIXELS).astype(int)
    side = LEAP_PIXELS + 4
    width, height = (side + 2 * steps).tolist()
    scores = cv2.matchTemplate(
        after.crop(drawn.pose[:2], pixel * (width, height), (width, height)),
        before.crop(drawn.pose[:2], pixel * side, (side, side)),
        cv2.TM_CCOEFF_NORMED,
    )
    across, down = (np.arange(-count, count + 1) * length for count, length in zip(steps, pixel, strict=True))
    distance = np.hypot(across, down[:, None])
    scores = scores - LEAP_GAIN * ((distance > drawn.margin / 2) + distance / reach)
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    return np.array([across[column], down[row]]) * (distance[row, column] > drawn.margin / 2)
