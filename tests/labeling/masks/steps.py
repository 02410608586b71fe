"""Masks through the API. Their pixels are packed and unpacked by pycocotools, not by the code under test."""

import numpy as np
from pycocotools import mask as coco

from tests.labeling.tracks.scenes import SIZE


def rle_of(pixels):
    packed = coco.encode(np.asfortranarray(pixels, np.uint8))
    return {"size": packed["size"], "counts": packed["counts"].decode()}


def pixels_of(rle):
    return coco.decode(dict(rle)).astype(bool)


def filled(box, size=SIZE):
    x, y, width, height = box
    pixels = np.zeros(size[::-1], bool)
    pixels[y : y + height, x : x + width] = True
    return pixels


def mask_change(scene, key, pixels=None, revision=None, **state):
    pixels = filled([10, 20, 30, 40]) if pixels is None else pixels
    state = {"frame": 0, "object_class": scene.object_class, "rle": rle_of(pixels)} | state
    return {"key": key, "revision": revision, "state": state}


def save_masks(scene, *changes, by=None, expect=None):
    reply = (by or scene.team.annotator).post(f"{scene.path}masks/", changes=changes, expect=expect)
    return reply if expect else reply["results"]


def draw_mask(scene, key, pixels=None, revision=None, *, by=None, **state):
    return save_masks(scene, mask_change(scene, key, pixels, revision, **state), by=by)[0]
