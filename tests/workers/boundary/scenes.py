"""A generated picture whose true mask is known: a ring with a hole, and a second part cut off by the edge."""

import cv2
import numpy as np

WIDTH, HEIGHT = 240, 180
BOX = (40.0, 40.0, 200.0, 100.0)


def scene(scale=1):
    rows, columns = (np.indices((HEIGHT * scale, WIDTH * scale), np.float32) + 0.5) / scale
    ring = np.hypot(columns - 90, rows - 90)
    truth = ((ring < 50) & (ring > 20)) | (np.hypot(columns - 225, rows - 90) < 35)
    noise = np.random.default_rng(0).normal(0, 12, (HEIGHT // 3, WIDTH // 3, 3))
    texture = cv2.resize(noise, truth.shape[::-1])
    colours = np.where(truth[..., None], (200, 70, 50), (60, 120, 150))
    return np.clip(colours + texture, 0, 255).astype(np.uint8), truth
