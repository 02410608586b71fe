"""Small pictures of an object and its surroundings, at one size whatever the size of the object."""

from functools import cached_property
from math import log2, sqrt

import cv2
import numpy as np
from numpy.typing import NDArray

from workers.tracking.boxes import Floats
from workers.video.display import Picture

Plane = NDArray[np.float32]

SIDE = 96  # pixels of a patch
CELLS = 48  # its features lie on a grid of half that
FEATURES = 8
SURROUNDINGS = 1.2  # added to the box's width and height, as a multiple of their geometric mean
LEAST_SURROUNDINGS = 0.06  # of the picture's short side, since small things move no slower than large ones
FLAT_GRADIENT = 12  # levels; weaker edges are mostly noise, and are not amplified
COLOUR_UNITS = np.array([60, 15, 15], np.float32)[:, None, None]  # levels of Y, Cr and Cb
COLOUR_BINS = 16**3
CHROMA_BIN = (8 + 8 * np.tanh((np.arange(256) - 127.5) / 45)).astype(np.uint8)  # finer near grey


class View:
    """One frame and its halvings, made once for all objects."""

    def __init__(self, picture: Picture, size: Floats) -> None:
        self.size = size  # (2,) display pixels
        self._levels = [picture]
        self._scale = np.array(picture.shape[1::-1]) / size

    def crop(self, centre: Floats, extent: Floats, pixels: tuple[int, int]) -> Picture:
        """The region that `extent` display pixels span around `centre`, at this width and height."""
        step = extent * self._scale / pixels
        level = max(0, int(log2(sqrt(step[0] * step[1])) + 0.25))
        while len(self._levels) <= level:
            self._levels.append(np.asarray(cv2.pyrDown(self._levels[-1])))
        x, y = ((centre - extent / 2) * self._scale + step / 2 - 0.5) / 2**level
        across, down = step / 2**level
        return np.asarray(
            cv2.warpAffine(
                self._levels[level],
                np.array([[across, 0, x], [0, down, y]]),
                pixels,
                flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
                borderMode=cv2.BORDER_REPLICATE,
            )
        )


class Patch:
    """Planes are (CELLS, CELLS), and 0 outside the picture."""

    def __init__(self, view: View, pose: Floats) -> None:
        self.pose, self.size = pose, np.exp(pose[2:])
        self.margin = max(SURROUNDINGS * sqrt(self.size.prod()), LEAST_SURROUNDINGS * view.size.min()) / 2
        extent = self.size + 2 * self.margin
        self.cell = extent / CELLS  # (2,) display pixels
        pixels = view.crop(pose[:2], extent, (SIDE, SIDE))
        self.grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        small = cv2.resize(pixels, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
        self.cells = cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb)
        offsets = self.cell[:, None] * (np.arange(CELLS) - (CELLS - 1) / 2)
        # (2, CELLS) each column's and each row's place in the box, whose edges are at -1 and 1
        self.places = (offsets / (self.size[:, None] / 2)).astype(np.float32)
        middle = view.size[:, None] / 2
        self.in_picture = np.abs(offsets + pose[:2, None] - middle) < middle  # (2, CELLS)
        self.visible: Plane = (self.in_picture[1, :, None] & self.in_picture[0]).astype(np.float32)

    @cached_property
    def core(self) -> Plane:
        """From 1 in the middle of the box to 0 just outside it."""
        across, down = np.maximum(1 - (self.places / 1.1) ** 2, 0)
        return down[:, None] * across * self.visible

    @cached_property
    def around(self) -> Plane:
        """1 outside the box."""
        across, down = np.abs(self.places) > 1.05
        return (down[:, None] | across) * self.visible

    @cached_property
    def colours(self) -> NDArray[np.intp]:
        """Each cell's colour bin."""
        luma, red, blue = self.cells.transpose(2, 0, 1)
        return ((luma >> 4).astype(np.intp) << 8) + (CHROMA_BIN[red] << 4 | CHROMA_BIN[blue])

    @cached_property
    def features(self) -> Plane:
        """(FEATURES, CELLS, CELLS): brightness, two of colour, and five of edges' strength and direction."""
        gx, gy = (cv2.Sobel(self.grey, cv2.CV_32F, dx, 1 - dx, ksize=1) for dx in (1, 0))
        xx, yy = gx * gx, gy * gy
        strength = np.sqrt(xx + yy + 1)
        edges = (strength, gx, gy, (xx - yy) / strength, 2 * gx * gy / strength)
        planes = np.empty((FEATURES, CELLS, CELLS), np.float32)
        planes[:3] = self.cells.transpose(2, 0, 1) / COLOUR_UNITS
        for plane, edge in zip(planes[3:], edges, strict=True):
            cv2.resize(edge, (CELLS, CELLS), plane, interpolation=cv2.INTER_AREA)
        planes[3:] /= cv2.blur(planes[3], (7, 7)) + FLAT_GRADIENT
        means = planes.reshape(FEATURES, -1) @ self.visible.ravel() / (self.visible.sum() + 1)
        planes -= means[:, None, None]
        planes *= self.visible
        return planes
