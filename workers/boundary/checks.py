"""Refusing a start or an input that cannot be meant for this picture."""

import numpy as np

from workers.boundary.grid import box_around, grown
from workers.boundary.inputs import (
    BadInput,
    Box,
    Carried,
    Click,
    Existing,
    Input,
    Line,
    Pins,
    Start,
    Stroke,
    Trace,
    Window,
)

Size = tuple[int, int]
MOST_PINS = 64


def check_start(start: Start, size: Size) -> None:
    if isinstance(start, Existing):
        if start.mask.shape != size[::-1]:
            raise BadInput(f"The mask is not the size of its picture, {size[0]} by {size[1]}.")
    elif isinstance(start, Carried):
        _check_box(start.source, (start.mask.shape[1], start.mask.shape[0]), "box")
        _check_box(start.box, size, "box")
    else:
        if start.box:
            _check_box(start.box, size, "box")
        if start.polygon:
            _check_points(start.polygon, 3, size, "polygon")
            _check_box(box_around(start.polygon), size, "polygon")
        for click in start.clicks:
            check_input(click, size)
        if not (start.box or start.polygon or any(click.inside for click in start.clicks)):
            raise BadInput("Start with a box, a polygon or a click on the object.")


def check_input(given: Input, size: Size) -> None:
    if isinstance(given, Click):
        if not all(0 <= at <= limit for at, limit in zip(given.point, size, strict=True)):
            raise BadInput("The click is outside the picture.")
    elif isinstance(given, Stroke):
        _check_points(given.points, 1, size, "stroke")
        if not 0 < given.radius <= max(size):
            raise BadInput("The brush's radius must be above zero and no larger than the picture.")
        if 0 in grown(box_around(given.points), given.radius, size)[2:]:
            raise BadInput("The stroke is outside the picture.")
    else:
        check_window(given.window, size)
        if isinstance(given, Pins):
            _check_points(given.points, 1, size, "boundary")
            if len(given.points) > MOST_PINS:
                raise BadInput(f"Place at most {MOST_PINS} points at a time, or trace the region.")
        if isinstance(given, Trace):
            for ring in given.rings:
                _check_points(ring, 3, size, "ring")


def check_window(window: Window, size: Size) -> None:
    x, y, width, height = window
    if not (0 <= x < x + width <= size[0] and 0 <= y < y + height <= size[1]):
        raise BadInput(f"The region must lie within the picture, which is {size[0]} by {size[1]}.")


def _check_points(points: Line, least: int, size: Size, name: str) -> None:
    if len(points) < least:
        raise BadInput(f"A {name} needs at least {least} {'point' if least == 1 else 'points'}.")
    # A pointer may leave the picture while it drags.
    if not (np.abs(points) <= 10 * max(size)).all():
        raise BadInput(f"A point of the {name} is far outside the picture, or not a number.")


def _check_box(box: Box, size: Size, name: str) -> None:
    _check_points((box[:2], box[2:]), 2, size, name)
    if min(box[2:]) < 1:
        raise BadInput(f"The {name} must be at least one pixel wide and high.")
    if 0 in grown(box, 0, size)[2:]:
        raise BadInput(f"The {name} is outside the picture.")
