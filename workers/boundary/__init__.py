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
from workers.boundary.steps import Region, Step

__all__ = [
    "INPUTS",
    "Accept",
    "BadInput",
    "Carried",
    "Click",
    "Existing",
    "Input",
    "Pins",
    "Prompt",
    "Region",
    "Start",
    "Step",
    "Stroke",
    "Trace",
]
