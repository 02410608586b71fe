"""Generated footage of patterned blocks on a patterned ground."""

import cv2
import numpy as np

from workers.tracking import Drawn, Footage
from workers.tracking.footage import SHORT_SIDE
from workers.video import read_frames

WIDTH, HEIGHT, FPS = 320, 180, 25


def pattern(seed, width, height, colour=(128, 128, 128)):
    coarse = np.random.default_rng(seed).normal(colour, 45, (height // 8 + 2, width // 8 + 2, 3))
    return cv2.resize(coarse, (width, height)).clip(0, 255).astype(np.uint8)


def path(x, y, size=(30, 40)):
    x, y = np.broadcast_arrays(np.round(x), np.round(y))
    return np.column_stack([x, y, np.tile(size, (len(x), 1))]).astype(float)


class Scene:
    """One block for each of `paths`. `hidden` frames show none, and from `cut` on another place is shown."""

    def __init__(self, *paths, hidden=(), cut=None, times=None, changeovers=(), scale=1):
        self.paths, self.hidden, self.cut, self.reads = paths, hidden, cut, []
        times = np.arange(len(paths[0])) / FPS if times is None else times
        self.footage = Footage(WIDTH * scale, HEIGHT * scale, times, self._read, changeovers)

    def drawn(self, *frames, block=0):
        return Drawn(np.array(frames), self.paths[block][list(frames)], 0, len(self.paths[0]) - 1)

    def _read(self, frames):
        for frame in frames:
            self.reads.append(frame)
            yield self.picture(frame)

    def picture(self, frame):
        if self.cut is not None and frame >= self.cut:
            return pattern(99, WIDTH, HEIGHT, (200, 150, 60))
        picture = pattern(0, WIDTH, HEIGHT, (90, 110, 90))
        for n, boxes in enumerate(() if frame in self.hidden else self.paths):
            x, y, width, height = boxes[frame].astype(int)
            block = pattern(n + 1, width, height, [(220, 60, 60), (60, 60, 220)][n])
            cv2.warpAffine(
                block, np.float32([[1, 0, x], [0, 1, y]]), (WIDTH, HEIGHT), picture, 0, cv2.BORDER_TRANSPARENT
            )
        return picture


def open_footage(source, index):
    def read(frames):
        source.seek(0)
        return read_frames(source, index, frames, short_side=SHORT_SIDE)

    return Footage(index.display.width, index.display.height, index.times[:-1], read)
