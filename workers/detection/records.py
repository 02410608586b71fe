"""What goes into a detector and what comes out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workers.evaluation.intervals import Interval

Box = tuple[float, float, float, float]
Kind = tuple[str, str | None, str | None]  # a class, alone or with an attribute and its value
Picture = NDArray[np.uint8]  # (height, width, 3) RGB
# Gives the pictures of the examples at these ascending indices, in that order.
Read = Callable[[Sequence[int]], Iterable[Picture]]


def as_box(values: NDArray[np.float64]) -> Box:
    x, y, width, height = values.tolist()
    return x, y, width, height


class UnusableExamples(ValueError):
    """Nothing can be learned from these frames. The message says why."""


class UnusableDetector(ValueError):
    """A saved detector, or the backbone that it needs, cannot be loaded. The message says why."""


@dataclass(frozen=True)
class Label:
    box: Box
    name: str  # of the class
    attributes: Mapping[str, str] = field(default_factory=dict)

    @property
    def kinds(self) -> list[Kind]:
        return [(self.name, None, None), *((self.name, *pair) for pair in self.attributes.items())]


@dataclass(frozen=True)
class Example:
    """A frame on which every object has its label. One with no labels shows what to ignore."""

    source: int | str  # the video or camera
    time_s: float
    labels: Sequence[Label]


@dataclass(frozen=True)
class Detection:
    box: Box
    name: str  # the likeliest class
    score: float  # that an object is there, from 0 to 1
    accepted: bool  # the score reaches the detector's threshold
    classes: Mapping[str, float]  # probabilities of the classes that it could be, which sum to 1
    attributes: Mapping[str, Mapping[str, float]]  # for each attribute of `name`, its values' probabilities

    @property
    def values(self) -> dict[str, str]:
        """The likeliest value of each attribute."""
        return {name: max(values, key=values.__getitem__) for name, values in self.attributes.items()}


@dataclass(frozen=True)
class Concern:
    """A reason to show a frame to a person."""

    level: float  # ordinary frames stay under 1
    spot: Box
    signature: bytes  # for `repeats`; it does not depend on the detector


@dataclass(frozen=True)
class Findings:
    """What a detector makes of one picture."""

    detections: list[Detection]  # best first, including those that are not accepted
    unsure: Concern
    novel: Concern


@dataclass(frozen=True)
class Quality:
    """Of a class or, with `attribute` and `value`, of its objects that have that value."""

    name: str
    attribute: str | None
    value: str | None
    labels: int  # on the held-out frames
    average_precision: Interval | None  # at an overlap of 0.5. None: too few labels


@dataclass(frozen=True)
class Mistake:
    example: int  # its index
    kind: Literal["missed", "false", "wrong_class", "wrong_attribute"]
    label: Label | None  # None if false
    detection: Detection | None  # None if missed


@dataclass(frozen=True)
class Report:
    """Measured before the detector learned from the held-out frames."""

    held_out: list[int]  # indices of examples
    qualities: list[Quality]
    mistakes: list[Mistake]  # the most confident first
