"""Telling whether two concerns are about the same thing in the same place."""

import numpy as np
from PIL import Image

from workers.detection.records import Box, Concern, Picture

SIDE = 6  # of the spot's thumbnail
# In 255ths of the picture's width or height. One new product must fill enough places along a belt to retrain on.
SAME_PLACE = 4
SAME_LOOK = 12  # grey levels, on average
SCENE = (32, 18)
SAME_SCENE = 3  # grey levels, in every cell


def concern(level: float, spot: Box, picture: Picture) -> Concern:
    """The signature is the spot's centre, a thumbnail of it, and one of the whole picture."""
    size = np.array(picture.shape[1::-1])
    corner, extent = np.array(spot[:2]), np.array(spot[2:])
    steps = (np.arange(4 * SIDE)[:, None] + 0.5) / (4 * SIDE)
    columns, rows = (corner + steps * extent).astype(int).clip(0, size - 1).T
    thumbnail = picture[np.ix_(rows, columns)].reshape(SIDE, 4, SIDE, 4, 3).mean(axis=(1, 3))
    centre = (255 * (corner + extent / 2) / size).clip(0, 255)
    scene = Image.fromarray(picture).convert("L").resize(SCENE, Image.Resampling.BOX)
    return Concern(
        float(level),
        spot,
        np.r_[centre, thumbnail.ravel(), np.asarray(scene).ravel()].astype(np.uint8).tobytes(),
    )


def repeats(signature: bytes, other: bytes) -> bool:
    """A new shape in another place is no repeat: a detector needs several views of it."""
    apart = np.abs(np.frombuffer(signature, np.uint8).astype(int) - np.frombuffer(other, np.uint8))
    place, look, scene = np.split(apart, [2, 2 + 3 * SIDE**2])
    # In a picture that stands still, noise decides which of several like spots is the strangest.
    return bool(scene.max() <= SAME_SCENE or (place.max() <= SAME_PLACE and look.mean() <= SAME_LOOK))
