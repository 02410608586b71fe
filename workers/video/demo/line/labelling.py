"""What a careful person would label on the generated line."""

import numpy as np

from workers.video.demo.line import FPS, Bottle, Box, Line

MIN_VISIBLE = 0.25  # of a bottle's width, for a person to draw it


def sides(corners: Box) -> Box:
    """x, y, width and height."""
    left, top, right, bottom = corners
    return left, top, right - left, bottom - top


def recognisable(line: Line, frame: int) -> list[Bottle]:
    return [bottle for bottle in line.bottles(frame) if bottle.visible >= MIN_VISIBLE]


def frames_to_label(line: Line, count: int, stop: int | None = None) -> list[int]:
    """Before `stop`: one of each missing cap, at different places along the belt, and the rest spread evenly."""
    stop = stop or line.frame_count
    lost = [event for event in line.events if event.kind == "missing_cap" and event.end_s * FPS <= stop]
    places = np.linspace(0.25, 0.75, len(lost))
    rare = [
        round(FPS * (event.start_s + place * (event.end_s - event.start_s)))
        for event, place in zip(lost, places, strict=True)
    ]
    return sorted({*rare, *np.linspace(0, stop - 1, count - len(rare)).astype(int).tolist()})
