"""What a person is shown after each input."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workers.boundary.inputs import Line, Mask, Window


@dataclass(frozen=True)
class Region:
    window: Window
    rings: tuple[Line, ...]  # the mask in the window as few points, in the form that a Trace takes
    tolerance: float  # pixels by which a trace may miss the boundary
    cost: float  # points that a trace is expected to take
    gain: float  # uncertainty that it is expected to remove


@dataclass(frozen=True, eq=False)
class Step:
    mask: Mask  # the picture's size
    heat: NDArray[np.uint8]  # uncertainty, 0 to 255, to be stretched over `heat_window`
    heat_window: Window
    region: Region | None  # the best place to work next; None when nothing is unsure
    pays: bool  # false once more work no longer pays
