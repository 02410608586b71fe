"""A generated photo of a cogwheel on a bench, whose true pixels are known."""

import io

import cv2
import numpy as np
from PIL import Image

from tests.workers.video.footage import texture


def cogwheel(width, height):
    """The picture and the wheel's mask. It has ten teeth and a hole, and its shadow blurs one side."""
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    radius, angle = cv2.cartToPolar((x - 0.5 * width) / height, (y - 0.5 * height) / height)
    truth = (radius < 0.3 + 0.04 * np.tanh(3 * np.sin(10 * angle))) & (radius > 0.07)
    grain = cv2.resize(texture(3, (40, 300)).mean(axis=2, dtype=np.float32), (width, height)) / 255
    shadow = cv2.blur(np.roll(truth, (height // 50,) * 2, (0, 1)).astype(np.float32), (height // 25,) * 2)
    bench = ((0.55 + 0.6 * grain) * (1 - 0.55 * shadow))[..., None] * np.float32([190, 150, 105])
    sheen = 0.72 + 0.25 * np.sin(2 * angle + 4) + 0.03 * np.sin(260 * radius)
    picture = np.where(truth[..., None], sheen[..., None] * np.float32([150, 160, 170]), bench)
    noise = np.random.default_rng(0).integers(-5, 6, (height, width, 1), np.int8)
    return (cv2.GaussianBlur(picture, (0, 0), 0.7) + noise).clip(0, 255).astype(np.uint8), truth


def box_around(pixels):
    return list(cv2.boundingRect(pixels.astype(np.uint8)))


def overlap(a, b):
    return (a & b).sum() / (a | b).sum()


def as_jpeg(picture):
    Image.fromarray(picture).save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()
