"""Labelled pictures at the working size, and the variations of them that training sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal

import cv2
import numpy as np

from workers.boxes import overlap
from workers.detection.records import Label, Picture
from workers.tracking.boxes import Floats, clipped, touched_edges

MULTIPLE = 32  # the backbone's largest stride
ZOOM = 1.25  # at most, either way
BOLD_ZOOM = 1.9
STRETCH = 1.1
BRIGHTNESS = 1.35
TINT = 1.08
MIN_SIDE = 1.5  # pixels of a box that stay in a view
COPIES = 4  # of a small rare object, in each view

# A bold view may be mirrored, or too small to show details. A recoloured one keeps only the shapes.
Variation = Literal["plain", "gentle", "bold", "recoloured"]


@dataclass(frozen=True)
class Scene:
    picture: Picture
    labels: Sequence[Label]
    boxes: Floats  # (labels, 4) in this picture's pixels

    @classmethod
    def of(cls, picture: Picture, labels: Sequence[Label]) -> "Scene":
        boxes = np.array([label.box for label in labels], float).reshape(-1, 4)
        return cls(picture, labels, clipped(boxes, size_of(picture)))

    @property
    def pixels(self) -> int:
        return int(size_of(self.picture).prod())

    @property
    def cut(self) -> np.ndarray:
        return cut_off(self.boxes, size_of(self.picture))

    def at(self, pixels: int) -> "Scene":
        picture = resized(self.picture, pixels)
        scale = size_of(picture) / size_of(self.picture)
        return replace(self, picture=picture, boxes=self.boxes * np.tile(scale, 2))


def size_of(picture: Picture) -> Floats:
    return np.array(picture.shape[1::-1], float)


def cut_off(boxes: Floats, size: Floats) -> np.ndarray:
    return np.asarray(np.hstack(touched_edges(boxes, size)).any(axis=1))


def resized(picture: Picture, pixels: int) -> Picture:
    size = size_of(picture)
    wanted = np.maximum(np.rint(size * np.sqrt(pixels / size.prod()) / MULTIPLE), 1) * MULTIPLE
    # Halving averages whole pixels, at a fraction of the time that averaging takes at any other ratio.
    while (size_of(picture) >= 1.5 * wanted).all():
        picture = np.asarray(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return np.asarray(cv2.resize(picture, wanted.astype(int).tolist()), np.uint8)


def varied(scene: Scene, random: np.random.Generator, variation: Variation) -> Scene:
    """Zoomed, shifted and lit differently. One of its objects, at least, stays in view."""

    def factor(limit: float, count: int = 1) -> np.ndarray:
        return limit ** random.uniform(-1, 1, count)

    size = size_of(scene.picture)
    scale = factor(BOLD_ZOOM if variation == "bold" else ZOOM) * factor(STRETCH, 2)
    shift = (size - size * scale) * random.uniform(size=2) + random.uniform(-4, 4, 2)
    if len(scene.boxes):
        x, y, width, height = random.choice(scene.boxes) * np.tile(scale, 2)
        shift = shift.clip([-x, -y], size - [x + width, y + height])
    lit = cv2.transform(scene.picture, np.diag(factor(BRIGHTNESS) * factor(TINT, 3)))
    if variation == "recoloured":
        inverted = random.random(3) < 0.4
        mixing = random.permutation(np.eye(3)) * np.where(inverted, -1, 1)[:, None]
        lit = cv2.transform(lit, np.c_[mixing, 255 * inverted])
    warp = np.c_[np.diag(scale), shift + (scale - 1) / 2]
    picture = cv2.warpAffine(lit, warp, size.astype(int).tolist(), borderValue=cv2.mean(lit))
    boxes = clipped(scene.boxes * np.tile(scale, 2) + np.r_[shift, 0, 0], size)
    if variation == "bold" and random.random() < 2 / 3:
        picture, boxes[:, 0] = cv2.flip(picture, 1), size[0] - boxes[:, 0] - boxes[:, 2]
    kept = boxes[:, 2:].min(axis=1) >= MIN_SIDE
    return Scene(np.asarray(picture, np.uint8), list(compress(scene.labels, kept)), boxes[kept])


def with_copies(scene: Scene, originals: Sequence[int], random: np.random.Generator) -> Scene:
    """Lays copies of these objects elsewhere, so that they are learned apart from their surroundings."""
    picture, labels, boxes = scene.picture.copy(), list(scene.labels), scene.boxes
    for original in random.choice(originals, COPIES) if originals else ():
        box = scene.boxes[original]
        left, top, right, bottom = np.rint(np.r_[box[:2], box[:2] + box[2:]]).astype(int)
        patch = scene.picture[top:bottom, left:right]
        x, y = random.integers(0, (size_of(picture) - size_of(patch)).astype(int) + 1)
        copy = np.r_[x, y, size_of(patch)]
        if patch.size and not overlap(boxes, copy).max() > 0.05:
            picture[y : y + bottom - top, x : x + right - left] = patch
            labels, boxes = [*labels, scene.labels[original]], np.vstack([boxes, copy])
    return replace(scene, picture=picture, labels=labels, boxes=boxes)
