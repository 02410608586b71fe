"""Flat shapes on a canvas, from which the demo's scenes are drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

import cv2
import numpy as np

from workers.video.display import Picture

WIDTH, HEIGHT = 640, 360
STAGE_WIDTH = 740  # leaves the camera room to pan
SPRITE_SIZE = 720
SUBPIXEL_BITS = 3


def rgba(colour: str) -> tuple[int, ...]:
    return (*bytes.fromhex(colour), 255)


@dataclass(frozen=True)
class Pen:
    """Draws on premultiplied RGBA around an origin, at a scale. Colours are hex; y runs down."""

    canvas: Picture
    x: float = 0
    y: float = 0
    scale: float = 1

    def at(self, x: float, y: float, scale: float = 1) -> Self:
        return replace(self, x=self.x + x * self.scale, y=self.y + y * self.scale, scale=self.scale * scale)

    def shape(self, colour: str, *xy: float) -> None:
        cv2.fillPoly(self.canvas, [self._points(xy)], rgba(colour), cv2.LINE_AA, SUBPIXEL_BITS)

    def line(self, colour: str, width: float, *xy: float) -> None:
        thickness = max(1, round(width * self.scale))
        cv2.polylines(
            self.canvas, [self._points(xy)], False, rgba(colour), thickness, cv2.LINE_AA, SUBPIXEL_BITS
        )

    def box(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        self.shape(colour, x, y, x + width, y, x + width, y + height, x, y + height)

    def oval(self, colour: str, x: float, y: float, across: float, down: float | None = None) -> None:
        turn = np.linspace(0, 2 * np.pi, 40, endpoint=False)
        self.shape(colour, *np.c_[x + across * np.cos(turn), y + (down or across) * np.sin(turn)].ravel())

    def _points(self, xy: Sequence[float]) -> np.ndarray:
        points = np.reshape(xy, (-1, 2)) * self.scale + (self.x, self.y)
        return np.round(points * 2**SUBPIXEL_BITS).astype(np.int32)


@dataclass(frozen=True)
class Sprite:
    colours: Picture  # premultiplied
    clear: Picture  # 255 - alpha, in three channels
    x: float  # of the top left corner, at the middle of the shot
    y: float
    speed: tuple[float, float]  # pixels a frame

    def lay_on(self, picture: Picture, frames_from_middle: int, camera_x: int) -> None:
        left = round(self.x + self.speed[0] * frames_from_middle) - camera_x
        top = round(self.y + self.speed[1] * frames_from_middle)
        height, width, _ = self.colours.shape
        rows = slice(max(0, -top), min(height, HEIGHT - top))
        columns = slice(max(0, -left), min(width, WIDTH - left))
        if rows.start < rows.stop and columns.start < columns.stop:
            under = picture[top + rows.start : top + rows.stop, left + columns.start : left + columns.stop]
            shaded = cv2.multiply(under, self.clear[rows, columns], scale=1 / 255)
            under[:] = cv2.add(shaded, self.colours[rows, columns])


@dataclass
class Stage:
    """A backdrop, and the things that move in front of it."""

    random: Random
    pen: Pen = field(default_factory=lambda: Pen(np.zeros((HEIGHT, STAGE_WIDTH, 4), np.uint8)))
    sprites: list[Sprite] = field(default_factory=list)

    def between(self, low: float, high: float) -> float:
        return self.random.uniform(low, high)

    def across(self, count: int) -> list[float]:
        """Uneven x positions that cover the stage."""
        return [(n + self.between(0.2, 0.8)) * STAGE_WIDTH / count for n in range(count)]

    def wash(self, upper: str, lower: str, top: float = 0) -> None:
        """A gradient from `top` to the bottom."""
        self.pen.canvas[round(top) :] = np.linspace(rgba(upper), rgba(lower), HEIGHT - round(top))[:, None]

    def hills(self, colour: str, y: float, height: float) -> None:
        x = np.linspace(0, STAGE_WIDTH, 75)
        swell = sum(np.sin(x / self.between(0.7, 1.3) / span + self.between(0, 7)) for span in (70, 130)) / 2
        self.pen.shape(colour, *np.c_[x, y + height * swell].ravel(), STAGE_WIDTH, HEIGHT, 0, HEIGHT)

    def move(
        self,
        draw: Callable[[Pen, Random], None],
        x: float,
        y: float,
        scale: float,
        speed: tuple[float, float],
    ) -> None:
        """Adds a moving thing. It is drawn facing right, and turned round if it moves left."""
        middle = SPRITE_SIZE // 2
        canvas = np.zeros((SPRITE_SIZE, SPRITE_SIZE, 4), np.uint8)
        draw(Pen(canvas, middle, middle, scale), self.random)
        left, top, width, height = cv2.boundingRect(cv2.extractChannel(canvas, 3))
        drawn = canvas[top : top + height, left : left + width]
        if speed[0] < 0:
            drawn, left = drawn[:, ::-1], SPRITE_SIZE - left - width
        clear = np.repeat(255 - drawn[..., 3:], 3, axis=2)
        self.sprites.append(Sprite(drawn[..., :3].copy(), clear, x + left - middle, y + top - middle, speed))
