"""Turning the line's state into pictures. Only the patches that hold a bottle are drawn afresh."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from workers.video.demo.drawing import Pen
from workers.video.demo.line.look import HEIGHT, MAX_TILT, OVERSAMPLING, Look, Product
from workers.video.display import Picture

NOISE = 2.5  # grey levels
NOISE_ROWS = 512  # the bank's spare rows and columns: each frame takes its noise from another corner
MOTION_BLUR = 3  # pixels
SMEAR_BLUR = 11
SMEAR_HAZE = 0.15
SLAT_PITCH = 38
MARGIN = 8  # round a bottle, for its blur

Patch = tuple[slice, slice]


def tilt(seed: int, bottle: int) -> NDArray[np.float64]:
    """(2, 2) the bottle's turn about the middle of its base."""
    angle = Random(f"tilt {seed} {bottle}").uniform(-MAX_TILT, MAX_TILT)
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


class Camera:
    def __init__(self, seed: int, look: Look, size: tuple[int, int]) -> None:
        self._seed, self._look, self._size = seed, look, size
        self._scale = size[1] / HEIGHT
        self._backdrop, self._light, self._smear = look.backdrop(size), look.light(size), look.smear(size)
        self._rail = _layer(look.rail(size))
        bank = np.random.default_rng([seed, 1]).normal(0, NOISE, np.add(size[::-1], NOISE_ROWS))
        self._noise = bank.round().astype(np.int8)
        self._sprite = lru_cache(8)(self._draw_sprite)
        self._empty = lru_cache(4)(self._draw_empty)

    def planes(
        self,
        frame: int,
        bottles: Sequence[tuple[int, Product, bool, float]],
        belt_x: float,
        lamp: bool,
        smear: bool,
    ) -> Picture:
        """A BT.601 I420 picture. Each bottle is its number, product, whether it is capped, and its x."""
        picture = self._empty(lamp, smear).copy()
        for number, product, capped, x in bottles:
            self._lay(picture, self._sprite(number, product, capped), x * self._scale, lamp, smear)
        width, height = self._size
        luma = picture[:height]
        slats = (np.arange(width) / self._scale - belt_x) % SLAT_PITCH < 4
        luma[
            round((self._look.belt_y + 3) * self._scale) : round((self._look.belt_y + 16) * self._scale)
        ] += slats.astype(np.uint8) * 24
        top, left = divmod(Random(int(frame)).randrange(NOISE_ROWS**2), NOISE_ROWS)
        cv2.add(luma, self._noise[top : top + height, left : left + width], luma, dtype=cv2.CV_8U)
        return picture

    def _draw_sprite(self, number: int, product: Product, capped: bool) -> Picture:
        """Premultiplied RGBA, with the base's middle MARGIN above the middle of the bottom edge."""
        reach = product.width / 2 + MAX_TILT * product.height + MARGIN
        width, height = (2 * round(self._scale * half) for half in (reach, product.height / 2 + MARGIN))
        canvas = np.zeros((height * OVERSAMPLING, width * OVERSAMPLING, 4), np.uint8)
        base = np.array([width / 2, height - MARGIN * self._scale]) * OVERSAMPLING - 0.5
        pen = Pen(canvas, base[0], base[1], self._scale * OVERSAMPLING)
        product.draw(pen, Random(f"bottle {self._seed} {number}"), capped)
        turn = tilt(self._seed, number)
        tilted = cv2.warpAffine(canvas, np.c_[turn, base - turn @ base], canvas.shape[1::-1])
        blurred = cv2.blur(tilted, (round(MOTION_BLUR * pen.scale / 2) * 2 - 1 | 1, 1))
        return np.asarray(cv2.resize(blurred, (width, height), interpolation=cv2.INTER_AREA), np.uint8)

    def _draw_empty(self, lamp: bool, smear: bool) -> Picture:
        return self._develop(self._backdrop, (slice(None), slice(None)), lamp, smear)

    def _lay(self, picture: Picture, sprite: Picture, x: float, lamp: bool, smear: bool) -> None:
        height, width, _ = sprite.shape
        exact_left, exact_top = x - width / 2, (self._look.belt_y + MARGIN) * self._scale - height
        # Even, because colour is stored for blocks of two by two pixels.
        left, top = int(exact_left // 2) * 2, int(exact_top // 2) * 2
        left, right = max(0, left), min(self._size[0], left + width)
        if left >= right:
            return
        shift = np.array([[1, 0, exact_left - left], [0, 1, exact_top - top]])
        patch = slice(top, top + height), slice(left, right)
        drawn = _over(self._backdrop[patch], *_layer(cv2.warpAffine(sprite, shift, (right - left, height))))
        developed = _split(self._develop(drawn, patch, lamp, smear))
        for plane, part, step in zip(_split(picture), developed, (1, 2, 2), strict=True):
            plane[top // step : (top + height) // step, left // step : right // step] = part

    def _develop(self, drawn: np.ndarray, patch: Patch, lamp: bool, smear: bool) -> Picture:
        """Adds the rail, the light and the lens."""
        seen = _over(drawn, self._rail[0][patch], self._rail[1][patch])
        seen = cv2.multiply(seen, self._light[patch], scale=1 / 255)
        if smear:
            side = round(SMEAR_BLUR * self._scale) | 1
            hazy = cv2.convertScaleAbs(
                cv2.blur(seen, (side, side)), alpha=1 - SMEAR_HAZE, beta=200 * SMEAR_HAZE
            )
            seen = cv2.blendLinear(hazy, seen, self._smear[patch], 1 - self._smear[patch])
        if lamp:
            seen = cv2.transform(seen, self._look.lamp)
        return np.asarray(cv2.cvtColor(seen, cv2.COLOR_RGB2YUV_I420), np.uint8)


def _layer(rgba: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The colours, and how much shows through them."""
    clear = cv2.bitwise_not(cv2.extractChannel(rgba, 3))
    return cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), cv2.cvtColor(clear, cv2.COLOR_GRAY2RGB)


def _over(under: np.ndarray, colours: np.ndarray, clear: np.ndarray) -> np.ndarray:
    return cv2.add(cv2.multiply(under, clear, scale=1 / 255), colours)


def _split(picture: Picture) -> list[Picture]:
    height, width = len(picture) * 2 // 3, picture.shape[1]
    return [picture[:height], *picture[height:].reshape(2, height // 2, width // 2)]
