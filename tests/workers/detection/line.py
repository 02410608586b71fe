"""Labelled frames of the generated bottling line."""

import cv2
import numpy as np

from workers.detection import Example, Label
from workers.video.demo.line import FPS

MIN_VISIBLE = 0.25  # of a bottle's width, for a person to draw it


def as_jpeg(picture):
    """As a camera would send it."""
    _, encoded = cv2.imencode(
        ".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 85]
    )
    return cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB)


def sides(corners):
    left, top, right, bottom = corners
    return left, top, right - left, bottom - top


def as_attribute(bottle):
    return [Label(sides(bottle.box), "bottle", {"cap": "on" if bottle.capped else "missing"})]


def as_class(bottle):
    return [Label(sides(bottle.box), "bottle" if bottle.capped else "uncapped bottle")]


def as_part(bottle):
    part = [Label(sides(bottle.mouth), "cap" if bottle.capped else "open neck")] if bottle.mouth else []
    return [Label(sides(bottle.box), "bottle"), *part]


def example(line, frame, labelling, source="line"):
    shown = [bottle for bottle in line.bottles(frame) if bottle.visible >= MIN_VISIBLE]
    return Example(source, frame / FPS, [label for bottle in shown for label in labelling(bottle)])


def frames_to_label(line, count):
    """One of each missing cap, at different places along the belt, and the rest spread evenly."""
    lost = [event for event in line.events if event.kind == "missing_cap"]
    places = np.linspace(0.25, 0.75, len(lost))
    rare = [
        round(FPS * (event.start_s + place * (event.end_s - event.start_s)))
        for event, place in zip(lost, places, strict=True)
    ]
    return sorted({*rare, *np.linspace(0, line.frame_count - 1, count - len(rare)).astype(int).tolist()})
