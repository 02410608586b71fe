import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.cvat.groups import Group, merged
from labeling.exchange.formats.dataset import (
    DEFAULT_CLASS,
    LARGEST,
    POINTS_SKIPPED,
    Box,
    Dataset,
    Source,
    Track,
    box_around,
    is_true,
    outlined,
)
from labeling.exchange.formats.geometry import between, turned_about_centre
from labeling.exchange.formats.markup import each_child
from labeling.exchange.formats.outlines import Patch, polygon, reading_runs
from labeling.masks.rle import Rle
from labeling.table_file import BadFile

ROOT = re.compile(r"<(\w+:)?annotations[\s>/]")
# How CVAT declared an attribute before 2019.
OLD_CHOICE = re.compile(r"[~@](?:select|radio)=([^:]+):(.+)")
SHAPES = ("box", "polygon", "mask")
CAUSES = {
    "points": POINTS_SKIPPED,
    "skeleton": POINTS_SKIPPED,
    "polyline": "VA cannot hold lines.",
    "tag": "VA cannot hold tags.",
}


@dataclass
class Task:
    source: Source
    # A project's dump numbers its frames on through the tasks of a subset.
    offset: int = 0
    step: int = 1
    groups: list[Group] = field(default_factory=list)


@dataclass
class Reading:
    archive: Archive
    path: str
    into: Dataset
    tasks: dict[str | None, Task] = field(default_factory=dict)

    def take(self, element: Element) -> None:
        if element.tag == "meta":
            self._meta(element)
        elif element.tag == "image":
            self._image(element)
        elif element.tag == "track":
            self._track(element)
        elif element.tag != "version":
            self.into.skips[self.path, _cause(element)] += 1

    def _number(self, text: str | None, what: str) -> float:
        try:
            if abs(number := float(text or "")) <= LARGEST:
                return number
        except ValueError:
            pass
        raise BadFile(f"{self.path}: {what} should be a number, but is {(text or '')[:40]!r}.")

    def _numbers(self, element: Element, *names: str) -> list[float]:
        return [self._number(element.get(name), f"“{name}” of a <{element.tag[:40]}>") for name in names]

    def _meta(self, meta: Element) -> None:
        for label in meta.iter("label"):
            for attribute in label.iter("attribute"):
                if old := OLD_CHOICE.fullmatch((attribute.text or "").strip()):
                    self.into.choices[label.findtext("name", ""), old[1]] = old[2].split(",")
                elif attribute.findtext("input_type") in ("select", "radio"):
                    values = [
                        line.strip() for line in attribute.findtext("values", "").splitlines() if line.strip()
                    ]
                    self.into.choices[label.findtext("name", ""), attribute.findtext("name", "")] = values
        offsets: dict[str | None, int] = {}
        for task in [*meta.iter("task"), *meta.iter("job")]:
            given = (task.findtext("source"), meta.findtext("source"), task.findtext("name"))
            name, *others = [each.strip() for each in given if each and each.strip()] or [""]
            source = Source(self.path, name, is_video=True, other_names=others)
            if (size := task.find("original_size")) is not None or (
                size := meta.find("original_size")
            ) is not None:
                width, height = (self._number(size.findtext(side), side) for side in ("width", "height"))
                source.size = (width, height) if width and height else None
            stepped = re.search(r"step\s*=\s*([1-9]\d{0,8})", task.findtext("frame_filter", ""))
            subset, step = task.findtext("subset"), int(stepped[1]) if stepped else 1
            self.tasks[task.findtext("id", "").strip()] = Task(source, offsets.get(subset, 0), step)
            start, count = (
                int(self._number(task.findtext(each) or "0", each)) for each in ("start_frame", "size")
            )
            offsets[subset] = offsets.get(subset, 0) + start + step * count

    def _image(self, image: Element) -> None:
        name, subset = image.get("name", ""), image.get("subset")
        name = name if not subset or name.startswith(f"{subset}/") else f"{subset}/{name}"
        width, height = (
            self._number(image.get(side) or "0", f"an image's {side}") for side in ("width", "height")
        )
        source = Source(self.path, name, is_video=False, size=(width, height) if width and height else None)
        if len(self.tasks) == 1:
            video = next(iter(self.tasks.values())).source
            source.other_names = [video.name, *video.other_names]
        source.image = self.archive.image(name, near=self.path)
        groups = []
        for shape in image:
            if shape.tag not in SHAPES:
                self.into.skip(source, _cause(shape))
            if box := self._box(shape, 0):
                attributes = dict(box.attributes)
                identity = attributes.pop("track_id", None)
                box = box._replace(attributes=attributes)
                track = Track(shape.get("label", DEFAULT_CLASS), [box], identity)
                groups.append((shape.get("group_id"), track))
        source.tracks = merged(groups)
        self.into.sources.append(source)

    def _box(self, shape: Element, frame: int) -> Box | None:
        if shape.tag == "box":
            box = box_around(frame, self._numbers(shape, "xtl", "ytl", "xbr", "ybr"))
            if shape.get("rotation") and (degrees := self._numbers(shape, "rotation")[0]):
                box = turned_about_centre(box, degrees)
        elif shape.tag == "mask":
            box = outlined(frame, self._patch(shape))
        elif shape.tag == "polygon":
            points = [self._number(each, "a point") for each in re.split("[,;]", shape.get("points", ""))]
            box = outlined(frame, polygon(points, self.path))
        else:
            return None
        return box._replace(
            occluded=is_true(shape.get("occluded")),
            drawn=is_true(shape.get("keyframe", True)) and shape.get("source") != "auto",
            attributes={each.get("name", ""): each.text or "" for each in shape.findall("attribute")},
        )

    def _patch(self, mask: Element) -> Patch:
        left, top, width, height = map(int, self._numbers(mask, "left", "top", "width", "height"))
        runs = [int(self._number(each, "a run of a <mask>")) for each in mask.get("rle", "").split(",")]
        with reading_runs(self.path, width, height, max_pixels=self.archive.limits.picture_pixels):
            return Patch(left, top, Rle.from_runs(runs, height=width, width=height))

    def _task(self, track: Element) -> Task:
        if not self.tasks:
            self.tasks[None] = Task(Source(self.path, "", is_video=True))
        if len(self.tasks) == 1:
            return next(iter(self.tasks.values()))
        if task := self.tasks.get(track.get("task_id")):
            return task
        raise BadFile(f"{self.path}: a track belongs to none of the file's tasks.")

    def _track(self, track: Element) -> None:
        task = self._task(track)
        shapes: list[tuple[Box, bool]] = []
        for shape in track:
            outside = is_true(shape.get("outside"))
            if shape.tag not in SHAPES and not outside:
                self.into.skip(task.source, _cause(shape))
            if (box := self._box(shape, 0)) is not None:
                frame = self._numbers(shape, "frame")[0] - task.offset
                if frame < 0 or not frame.is_integer():
                    raise BadFile(f"{self.path}: {frame:g} is not the number of a frame.")
                shapes.append((box._replace(frame=int(frame)), outside))
        shapes.sort(key=lambda shape: shape[0].frame)
        boxes = []
        for (box, outside), (after, leaves) in pairwise([*shapes, *((box, True) for box, _ in shapes[-1:])]):
            if not outside:
                # CVAT moves a box towards the keyframe at which it has left.
                slides = leaves and after.frame - task.step > box.frame
                boxes.append(box._replace(continues=slides or not leaves))
                if slides:
                    boxes.append(between(box, after, after.frame - task.step))
        if boxes:
            made = Track(track.get("label", DEFAULT_CLASS), boxes, str(len(task.groups)))
            task.groups.append((track.get("group_id") or track[0].get("group_id"), made))


def _cause(element: Element) -> str:
    return CAUSES.get(element.tag, f"VA cannot hold CVAT's <{element.tag[:40]}>.")


def recognise(archive: Archive) -> list[str]:
    return [path for path in archive.of_kind(".xml", "<") if ROOT.search(archive.opening(path))]


def read(archive: Archive, paths: list[str], into: Dataset) -> None:
    for path in paths:
        reading = Reading(archive, path, into)
        each_child(archive, path, reading.take)
        for task in reading.tasks.values():
            task.source.tracks = merged(task.groups)
            if task.source.tracks:
                task.source.other_names.append(PurePosixPath(path).stem)
                into.sources.append(task.source)
