import re
from collections import defaultdict
from itertools import chain
from typing import Annotated, Any
from urllib.parse import unquote

from pydantic import AfterValidator, Field

from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import (
    DEFAULT_CLASS,
    LARGEST,
    POINTS_SKIPPED,
    Box,
    Clock,
    Dataset,
    Source,
    Track,
    outlined,
    plain_attributes,
)
from labeling.exchange.formats.geometry import scaled
from labeling.exchange.formats.names import ENDING
from labeling.exchange.formats.outlines import polygon
from labeling.exchange.formats.records import Amount, Number, Record, checked
from labeling.table_file import BadFile, comparable

# Label Studio puts this before the name of a file that was uploaded to it.
UPLOADED = re.compile(r"^/?data/upload/(?:\d+/)?(?:[0-9a-f]{8}-)?")
CAUSES = {
    "keypoint": POINTS_SKIPPED,
    "brush": "VA cannot read Label Studio's brush masks. Export them as PNG or COCO.",
}
# The kinds of result that describe a region, each with the key of its value.
DESCRIPTIONS = {"choices": "choices", "textarea": "text", "number": "number", "rating": "rating"}


class Details(Record):
    """What VA's exports add to a box."""

    track_id: str | None = None
    occluded: bool = False
    drawn: bool = True
    attributes: dict[str, Any] = {}


class Rectangle(Record):
    x: Number
    y: Number
    width: Number
    height: Number
    rotation: Number | None = None


class Keyframe(Rectangle, Details):
    frame: Annotated[int, Field(ge=0, le=LARGEST)]
    enabled: bool = True
    time: Number | None = None


class Sequence(Record):
    sequence: list[Keyframe]
    framesCount: Amount | None = None
    duration: Amount | None = None


class Polygon(Record):
    points: Annotated[list[tuple[Number, Number]], Field(min_length=1)]


class Result(Record):
    type: Annotated[str, AfterValidator(lambda kind: comparable(kind).lower())]
    id: str | None = None
    from_name: str = ""
    value: dict[str, Any] = {}
    original_width: Amount | None = None
    original_height: Amount | None = None
    meta: Details | None = None


class Annotation(Record):
    result: list[Result] | None = None
    was_cancelled: bool | None = None
    ground_truth: bool | None = None
    updated_at: str | None = None


class Task(Record):
    data: dict[str, Any] | None = None
    annotations: list[Annotation] | None = None
    predictions: list[Any] | None = None


def recognise(archive: Archive) -> list[str]:
    def is_task(content: Any) -> bool:
        marks = {"data", "annotations", "annotation_id"}
        return isinstance(content, dict) and "images" not in content and not marks.isdisjoint(content)

    return [path for path, content in archive.documents().items() if any(map(is_task, _tasks(content)))]


def _tasks(content: Any) -> list[Any]:
    return content if isinstance(content, list) else [content]


def read(archive: Archive, paths: list[str], into: Dataset) -> None:
    for path in paths:
        for number, content in enumerate(_tasks(archive.documents()[path]), 1):
            place = f"{path}, task {number}"
            task = checked(Task, content, place)
            if "annotation_id" in content:
                raise BadFile(f"{path} is Label Studio's JSON-MIN. Export the project as JSON instead.")
            source = Source(path, _media(task.data or {}), is_video=False, fractions=True)
            if task.predictions:
                into.skip(source, "Predictions are not imported.", len(task.predictions))
            done = [each for each in task.annotations or [] if not each.was_cancelled]
            if not done:
                into.skip(source, "The task has no annotation.")
                continue
            if len(done) > 1:
                into.skip(
                    source, "Only a task's ground truth or latest annotation is imported.", len(done) - 1
                )
            chosen = max(reversed(done), key=lambda each: (bool(each.ground_truth), each.updated_at or ""))
            regions = defaultdict(list)
            for at, result in enumerate(chosen.result or []):
                regions[result.id or at].append(result)
            source.is_video = "video" in (task.data or {}) and "image" not in (task.data or {})
            for results in regions.values():
                _region(results, source, place, into)
            source.image = None if source.is_video else archive.image(source.name, near=path)
            into.sources.append(source)


def _media(data: dict[str, Any]) -> str:
    for value in (data.get("image"), data.get("video"), *data.values()):
        if isinstance(value, str):
            local = re.search(r"[?&]d=([^&]+)", value)
            name = UPLOADED.sub("", unquote(local[1] if local else value.partition("?")[0]))
            if ENDING.search(name) or value in (data.get("image"), data.get("video")):
                return name
    return ""


def _region(results: list[Result], source: Source, place: str, into: Dataset) -> None:
    """The results that share an id: a shape, and what is said about it."""
    shape = next(
        (each for each in results if each.type.startswith(("rectangle", "videorect", "polygon"))), None
    )
    if shape is None:
        kind = results[0].type.removesuffix("labels")
        into.skip(source, CAUSES.get(kind, f"VA cannot hold Label Studio's “{results[0].type[:40]}”."))
        return
    if shape.original_width and shape.original_height:
        source.size = shape.original_width, shape.original_height
    labels, attributes = [], {}
    for result in results:
        labels += [_texts(value) for key, value in result.value.items() if key.endswith("labels")]
        if result.type in DESCRIPTIONS:
            attributes[result.from_name] = ", ".join(_texts(result.value.get(DESCRIPTIONS[result.type])))
        elif result is not shape and not result.type.endswith("labels"):
            into.skip(source, f"VA cannot hold Label Studio's “{result.type[:40]}”.")
    object_class, *more = list(dict.fromkeys(chain(*labels))) or [DEFAULT_CLASS]
    if more:
        into.skip(source, "A box has one class, so only a region's first label was kept.", len(more))

    def finished(box: Box, details: Details) -> Box:
        described = attributes | plain_attributes(details.attributes, source, into)
        return scaled(box, 0.01, 0.01)._replace(
            occluded=details.occluded, drawn=details.drawn, attributes=described
        )

    if shape.type == "videorectangle":
        source.is_video = True
        boxes = [finished(*each) for each in _sequence(checked(Sequence, shape.value, place), source)]
        source.tracks += [Track(object_class, boxes, str(len(source.tracks)))] if boxes else []
        return
    if shape.type.startswith("polygon"):
        points = polygon(list(chain(*checked(Polygon, shape.value, place).points)), place)
        box = outlined(0, points)._replace(parts=(points / 100,))
    else:
        box = _box(checked(Rectangle, shape.value, place))
    details = shape.meta or Details()
    source.tracks.append(Track(object_class, [finished(box, details)], details.track_id))


def _texts(value: Any) -> list[str]:
    return [
        str(each)
        for each in (value if isinstance(value, list) else [value])
        if isinstance(each, str | int | float)
    ]


def _box(given: Rectangle) -> Box:
    return Box(0, given.x, given.y, given.width, given.height, rotation=given.rotation or 0)


def _sequence(given: Sequence, source: Source) -> list[tuple[Box, Details]]:
    keyframes = sorted(given.sequence, key=lambda each: each.frame)
    if not keyframes:
        return []
    last = keyframes[-1]
    if given.framesCount and given.duration:
        source.clock = Clock(given.framesCount / given.duration, given.duration)
    if last.frame and last.time and last.time > 1e-6 and not (source.clock and last.time < 1):
        rate = last.frame / last.time
        source.clock = Clock(rate, given.duration or (given.framesCount and given.framesCount / rate))
    # Label Studio shows an enabled last box until the video ends. Converters give no length, and do not mean that.
    lasts = bool(given.framesCount)
    return [
        (
            _box(key)._replace(
                frame=max(0, key.frame - 1), continues=key.enabled and (key is not last or lasts)
            ),
            key,
        )
        for key in keyframes
    ]
