"""Turned, mirrored and scaled boxes."""

import math

from labeling.exchange.formats.dataset import Box, box_around


def _turned(x: float, y: float, degrees: float) -> tuple[float, float]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos


def turned_about_centre(box: Box, degrees: float) -> Box:
    across, down = _turned(box.width / 2, box.height / 2, degrees)
    return box._replace(x=box.x + box.width / 2 - across, y=box.y + box.height / 2 - down, rotation=degrees)


def scaled(box: Box, across: float, down: float) -> Box:
    return box._replace(x=box.x * across, y=box.y * down, width=box.width * across, height=box.height * down)


def upright(box: Box) -> Box:
    """The upright box around one that is turned, or was drawn from right to left or upwards."""
    if not box.rotation and box.width >= 0 and box.height >= 0:
        return box
    corners = [_turned(x, y, box.rotation) for x in (0, box.width) for y in (0, box.height)]
    around = box_around(box.frame, [value for corner in corners for value in corner])
    return box._replace(
        x=box.x + around.x, y=box.y + around.y, width=around.width, height=around.height, rotation=0
    )


def between(first: Box, second: Box, frame: int) -> Box:
    share = (frame - first.frame) / (second.frame - first.frame)
    x, y, width, height = (a + (b - a) * share for a, b in zip(first[1:5], second[1:5], strict=True))
    return first._replace(frame=frame, x=x, y=y, width=width, height=height, drawn=False, parts=(), mask=None)
