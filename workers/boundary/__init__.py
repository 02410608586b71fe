"""Pixel-accurate masks from few points, by active boundary annotation. Importing this loads no model runtime."""

from workers.boundary.inputs import (
    INPUTS,
    Accept,
    BadInput,
    Carried,
    Click,
    Existing,
    Input,
    Pins,
    Prompt,
    Start,
    Stroke,
    Trace,
)
from workers.boundary.refinement import Refinement
from workers.boundary.segmenter import DEFAULT_SEGMENTER, Segmenter, UnsupportedSegmenter, load_segmenter
from workers.boundary.steps import Region, Step

__all__ = [
    "DEFAULT_SEGMENTER",
    "INPUTS",
    "Accept",
    "BadInput",
    "Carried",
    "Click",
    "Existing",
    "Input",
    "Pins",
    "Prompt",
    "Refinement",
    "Region",
    "Segmenter",
    "Start",
    "Step",
    "Stroke",
    "Trace",
    "UnsupportedSegmenter",
    "load_segmenter",
]
