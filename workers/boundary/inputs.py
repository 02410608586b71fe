"""What a person gives. Coordinates are display pixels, with the centre of the first pixel at (0.5, 0.5)."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, TypeAdapter

Mask = NDArray[np.bool_]  # height x width
Picture = NDArray[np.uint8]  # height x width x RGB
Point = tuple[float, float]
Line = tuple[Point, ...]
Box = tuple[float, float, float, float]  # x, y, width, height
Window = tuple[int, int, int, int]  # x, y, width, height

TOLERANCE = 0.01  # share of a window's side by which a trace may miss the boundary
FINEST_TOLERANCE = 0.5  # pixels


def tolerance_of(window: Window) -> float:
    return max(TOLERANCE * max(window[2:]), FINEST_TOLERANCE)


class BadInput(ValueError):
    """The message names the cause, for the person."""


@dataclass(frozen=True)
class Click:
    """This point is on the object, or off it."""

    point: Point
    inside: bool
    kind: Literal["click"] = "click"


@dataclass(frozen=True)
class Trace:
    """In this window the object is what the closed rings enclose (even-odd), to within the tolerance.

    With no rings, none of it is. Sides that run along the window's edge only close a ring.
    """

    window: Window
    rings: tuple[Line, ...]
    kind: Literal["trace"] = "trace"


@dataclass(frozen=True)
class Pins:
    """The boundary passes through these points. The stretches around them are found again."""

    window: Window
    points: Line
    kind: Literal["pins"] = "pins"


@dataclass(frozen=True)
class Accept:
    """The mask is right in this window, and stays as it is."""

    window: Window
    kind: Literal["accept"] = "accept"


@dataclass(frozen=True)
class Stroke:
    """Exactly the pixels within `radius` of this line are on the object, or off it."""

    points: Line
    radius: float
    inside: bool
    kind: Literal["stroke"] = "stroke"


Input = Click | Trace | Pins | Accept | Stroke
INPUTS: TypeAdapter[list[Input]] = TypeAdapter(list[Annotated[Input, Field(discriminator="kind")]])


@dataclass(frozen=True)
class Prompt:
    """A box, clicks, a coarse polygon, or several of them."""

    box: Box | None = None
    clicks: tuple[Click, ...] = ()
    polygon: Line = ()


@dataclass(frozen=True, eq=False)
class Existing:
    """A mask of this picture. It changes only where the person works on it."""

    mask: Mask


@dataclass(frozen=True, eq=False)
class Carried:
    """A finished mask from another frame of a track, with the track's box there and here."""

    mask: Mask
    source: Box
    box: Box


Start = Prompt | Existing | Carried
