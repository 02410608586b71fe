"""Labelled frames of the generated bottling line."""

import cv2

from workers.detection import Example, Label
from workers.video.demo.line import FPS
from workers.video.demo.line.labelling import frames_to_label as frames_to_label
from workers.video.demo.line.labelling import recognisable, sides


def as_jpeg(picture):
    """As a camera would send it."""
    _, encoded = cv2.imencode(
        ".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 85]
    )
    return cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB)


def as_attribute(bottle):
    return [Label(sides(bottle.box), "bottle", {"cap": "on" if bottle.capped else "missing"})]


def as_class(bottle):
    return [Label(sides(bottle.box), "bottle" if bottle.capped else "uncapped bottle")]


def as_part(bottle):
    part = [Label(sides(bottle.mouth), "cap" if bottle.capped else "open neck")] if bottle.mouth else []
    return [Label(sides(bottle.box), "bottle"), *part]


def example(line, frame, labelling, source="line"):
    shown = recognisable(line, frame)
    return Example(source, frame / FPS, [label for bottle in shown for label in labelling(bottle)])
