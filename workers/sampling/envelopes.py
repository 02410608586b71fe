"""Comparing pictures by the range of brightness and colour in each small block.

An envelope is (6, rows, columns): the highest Y, U and V of each block, then 255 less the lowest. Two pictures
agree at a block if each one's range there lies within the other's over that block and those near it. So a
thing may shift or lean by two blocks, but it may not appear, vanish or change colour.
"""

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from workers.video.display import Display, Renderer

Levels = NDArray[np.uint8]

BLOCKS = 3600  # 80 x 45 for a wide picture: 16 pixels a side at 720p
BLOCK_SIDE = 8  # pixels of the scaled picture
MIN_BLOCKS_A_SIDE = 8
SLACK_BLOCKS = 2


class Enveloper:
    def __init__(self, display: Display) -> None:
        aspect = display.width / display.height
        columns, rows = (max(MIN_BLOCKS_A_SIDE, round((BLOCKS * a) ** 0.5)) for a in (aspect, 1 / aspect))
        self._renderer = Renderer(display, (columns * BLOCK_SIDE, rows * BLOCK_SIDE))

    def __call__(self, frame: av.VideoFrame) -> Levels:
        luma, *colours = (
            np.asarray(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]
            for plane in self._renderer.yuv(frame).planes
        )
        planes = [(cv2.blur(luma, (3, 3)), BLOCK_SIDE), *((colour, BLOCK_SIDE // 2) for colour in colours)]
        highest, lowest = (
            np.stack([pick(p, np.ones((side, side)), anchor=(0, 0))[::side, ::side] for p, side in planes])
            for pick in (cv2.dilate, cv2.erode)
        )
        return np.concatenate([highest, 255 - lowest]).astype(np.uint8)


def spread(maps: Levels, reach: int) -> Levels:
    """(..., rows, columns) the highest value within `reach` blocks."""
    *_, rows, columns = maps.shape
    # Stacked with a blank gap, all the maps take one call.
    stack = np.zeros((maps.size // (rows * columns), rows + reach, columns), np.uint8)
    stack[:, :rows] = maps.reshape(-1, rows, columns)
    grown = cv2.dilate(stack.reshape(-1, columns), np.ones((2 * reach + 1, 2 * reach + 1)))
    return np.ascontiguousarray(grown.reshape(stack.shape)[:, :rows], np.uint8).reshape(maps.shape)


def with_slack(envelopes: Levels) -> Levels:
    """(..., 2, 6, rows, columns) each envelope, and what it allows another to be."""
    return np.stack([envelopes, spread(envelopes, SLACK_BLOCKS)], axis=-4)


def mismatch(one: Levels, others: Levels) -> Levels:
    """(others, rows, columns) in levels, for envelopes with slack. Colour counts double: it has half the range."""
    excess = np.maximum(others[:, 0], one[1])
    excess -= one[1]
    lack = np.maximum(others[:, 1], one[0])
    lack -= others[:, 1]
    np.maximum(excess, lack, out=excess)
    either = np.maximum(excess[:, :3], excess[:, 3:])
    colour = np.maximum(either[:, 1], either[:, 2])
    return np.maximum(either[:, 0], colour + np.minimum(colour, ~colour))
