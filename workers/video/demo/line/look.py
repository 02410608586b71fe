"""How one seed's line looks. Lengths are in pixels of a 1280 x 720 picture."""

import colorsys
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from workers.video.demo.drawing import Pen, rgba
from workers.video.display import Picture

WIDTH, HEIGHT = 1280, 720
CAP_WIDTH, CAP_HEIGHT = 16, 12
NECK_WIDTH = 12
MAX_TILT = 0.035  # radians
CAP_CONTRAST = 100  # the least distance from the wall's colour, in RGB levels
GLASS_OPACITY = 0.55
OVERSAMPLING = 2

Range = tuple[float, float]


def _colour(random: Random, saturation: Range, value: Range) -> str:
    rgb = colorsys.hsv_to_rgb(random.random(), random.uniform(*saturation), random.uniform(*value))
    return bytes(round(255 * channel) for channel in rgb).hex()


@dataclass(frozen=True)
class Product:
    width: float
    height: float
    glass: str
    drink: str
    label: str
    emblem: str
    cap: str

    def outline(self, capped: bool) -> NDArray[np.float64]:
        """(points, 2) from the middle of the base; y runs down."""
        half, top = self.width / 2, -self.height + (0 if capped else 3)
        side = [(half - 4, 0), (half, -5), (half, -0.6 * self.height), (0.8 * half, -0.68 * self.height)]
        side += [(NECK_WIDTH / 2 + 1, -0.82 * self.height), (NECK_WIDTH / 2, top)]
        return np.array(side + [(-x, y) for x, y in reversed(side)])

    def mouth(self) -> NDArray[np.float64]:
        """The corners of the cap, or of where it should be."""
        return np.array([(x * CAP_WIDTH / 2, y * CAP_HEIGHT - self.height) for x in (-1, 1) for y in (0, 1)])

    def draw(self, pen: Pen, random: Random, capped: bool) -> None:
        half, height = self.width / 2, self.height
        pen.shape(self.glass, *self.outline(capped=False).ravel())
        pen.canvas[:] = cv2.convertScaleAbs(pen.canvas, alpha=GLASS_OPACITY)
        level = random.uniform(0.55, 0.6) * height
        pen.box(self.drink, 2 - half, -level, self.width - 4, level - 4)
        # The label wraps most of the way round, and each bottle stands at its own angle.
        turn = random.uniform(-0.7, 0.7)
        for colour, reach, top, depth in ((self.label, 1.3, 0.46, 0.28), (self.emblem, 0.4, 0.39, 0.13)):
            left, right = half * np.sin(np.clip([turn - reach, turn + reach], -np.pi / 2, np.pi / 2))
            pen.box(colour, left, -top * height, right - left, depth * height)
        pen.line("f0f0f0", 1.5, -0.6 * half, -0.5 * height, -0.6 * half, -0.64 * height)
        pen.box(self.glass, -CAP_WIDTH / 2, CAP_HEIGHT + 1 - height, CAP_WIDTH, 1.5)
        if capped:
            pen.box(self.cap, -CAP_WIDTH / 2, -height, CAP_WIDTH, CAP_HEIGHT)


class Look:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        random = Random(f"look {seed}")
        self._wall = _colour(random, (0, 0.25), (0.3, 0.85))
        self._steel = _colour(random, (0, 0.1), (0.55, 0.8))
        self.belt_y = random.uniform(430, 560)
        self.leftward = random.random() < 0.5
        width, height = random.uniform(50, 64), random.uniform(170, 215)
        self.products = [self._product(random, width * share, height * share) for share in (1, 0.76)]
        self._rail_y = self.belt_y - random.uniform(0.15, 0.3) * height
        dimming, warmth = random.choice((0.72, 1.2)), random.choice((-1, 1)) * random.uniform(0.05, 0.12)
        self.lamp = np.diag([1 + warmth, 1, 1 - warmth]) * dimming  # the second lamp's effect on RGB
        self._smear = random.uniform(300, 980), self.belt_y - random.uniform(0.5, 1) * height

    def _product(self, random: Random, width: float, height: float) -> Product:
        cap = self._wall
        while np.linalg.norm(np.subtract(rgba(cap), rgba(self._wall))) < CAP_CONTRAST:
            cap = _colour(random, (0, 1), (0.1, 1))
        glass, drink = _colour(random, (0.1, 0.6), (0.4, 0.9)), _colour(random, (0.5, 1), (0.2, 0.8))
        label, emblem = _colour(random, (0, 0.7), (0.7, 1)), _colour(random, (0.5, 1), (0.2, 0.7))
        return Product(width, height, glass, drink, label, emblem, cap)

    def backdrop(self, size: tuple[int, int]) -> Picture:
        """RGB"""
        random = Random(f"backdrop {self._seed}")
        pen = Pen(np.full((size[1], size[0], 4), rgba(self._wall), np.uint8), scale=size[1] / HEIGHT)
        seam = bytes(round(0.8 * channel) for channel in rgba(self._wall)[:3]).hex()
        for x in np.arange(random.uniform(0, 300), WIDTH, random.uniform(260, 420)):
            pen.line(seam, 3, x, 0, x, HEIGHT)
        for _ in range(random.randint(3, 6)):
            x, y = random.uniform(0, WIDTH - 100), random.uniform(10, self.belt_y - 340)
            pen.box(
                _colour(random, (0, 0.5), (0.3, 0.9)), x, y, random.uniform(50, 220), random.uniform(40, 100)
            )
            pen.oval(_colour(random, (0.6, 1), (0.6, 1)), x + 20, y + 20, 7)
        pipe_y = random.uniform(20, 110)
        pen.line(self._steel, 16, 0, pipe_y, WIDTH, pipe_y)
        pen.box(_colour(random, (0, 0.2), (0.2, 0.45)), 0, self.belt_y + 70, WIDTH, HEIGHT)
        for x in np.arange(random.uniform(0, 300), WIDTH, 380):
            pen.box(self._steel, x, self.belt_y, 24, HEIGHT)
        pen.box("34363a", 0, self.belt_y, WIDTH, 18)
        pen.box(self._steel, 0, self.belt_y + 18, WIDTH, 40)
        return np.ascontiguousarray(pen.canvas[..., :3])

    def rail(self, size: tuple[int, int]) -> Picture:
        """Premultiplied RGBA of what stands in front of the bottles."""
        pen = Pen(np.zeros((size[1], size[0], 4), np.uint8), scale=size[1] / HEIGHT)
        for x in np.arange(Random(f"rail {self._seed}").uniform(40, 400), WIDTH, 450):
            pen.box("55585c", x, self._rail_y, 9, self.belt_y + 30 - self._rail_y)
        pen.box(self._steel, 0, self._rail_y, WIDTH, 9)
        pen.box("e4e6e8", 0, self._rail_y + 1, WIDTH, 1.5)
        return pen.canvas

    def light(self, size: tuple[int, int]) -> Picture:
        """RGB, 255 where the lamp is brightest."""
        falloff = 0.72 + 0.28 * _spot(size, Random(f"light {self._seed}").uniform(400, 880), 250, 700)
        return np.repeat((255 * falloff).astype(np.uint8)[..., None], 3, axis=2)

    def smear(self, size: tuple[int, int]) -> NDArray[np.float32]:
        """How much the smear hides at each pixel, from 0 to 1."""
        return (1.3 * _spot(size, *self._smear, 150)).clip(0, 0.9).astype(np.float32)


def _spot(size: tuple[int, int], x: float, y: float, radius: float) -> NDArray[np.float64]:
    rows, columns = np.linspace(0, HEIGHT, size[1])[:, None], np.linspace(0, WIDTH, size[0])
    return np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / radius**2)
