"""Finding labelled kinds of object in pictures. docs/detection.md describes the method.

A box is (x, y, width, height) in the picture's pixels. Importing this package loads no model runtime:
that takes `training` (train), `detector` (Detector) or `comparison` (compare).
"""

from workers.detection.records import (
    Box,
    Concern,
    Detection,
    Example,
    Findings,
    Label,
    Mistake,
    Quality,
    Read,
    Report,
    UnusableDetector,
    UnusableExamples,
)
from workers.detection.signatures import repeats

__all__ = [
    "Box",
    "Concern",
    "Detection",
    "Example",
    "Findings",
    "Label",
    "Mistake",
    "Quality",
    "Read",
    "Report",
    "UnusableDetector",
    "UnusableExamples",
    "repeats",
]
