"""The shape of a detector, worked out from its labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workers.detection.records import Example, Label
from workers.detection.views import Scene

# A picture is resized to an area at which objects have these sizes (the root of a box's area), in pixels.
USUAL_SIZE = 32  # the smaller objects of the largest family; more, if their sizes vary
LEAST_SIZE = 7  # the middling objects of the smallest family
USUAL_PIXELS = (190_000, 440_000)
MAX_PIXELS = 1280 * 720
FAMILY_GAP = 2.5  # between the sizes of two classes


@dataclass(frozen=True)
class Family:
    """Classes of about one size. They are found together and then told apart, so an object gets one box."""

    classes: dict[str, dict[str, list[str]]]  # each one's attributes, and their values
    width: float  # of the median box, in working pixels
    height: float

    @property
    def has_choices(self) -> bool:
        """Between classes, or between an attribute's values."""
        values = [each for attributes in self.classes.values() for each in attributes.values()]
        return any(len(answers) > 1 for answers in (self.classes, *values))


@dataclass(frozen=True)
class Plan:
    pixels: int  # the area to which pictures are resized
    families: list[Family]

    def family_of(self, label: Label) -> int:
        return next(at for at, family in enumerate(self.families) if label.name in family.classes)


def make_plan(examples: Sequence[Example], sample: Sequence[Scene]) -> Plan:
    """`sample` shows every class of `examples`."""
    # Sides, as shares of the root of the picture's area.
    whole: dict[str, list[np.ndarray]] = defaultdict(list)
    cut: dict[str, list[np.ndarray]] = defaultdict(list)
    for scene in sample:
        for label, box, at_edge in zip(scene.labels, scene.boxes, scene.cut, strict=True):
            (cut if at_edge else whole)[label.name].append(box[2:] / np.sqrt(scene.pixels))
    sides = {name: np.array(found) for name, found in (cut | whole).items()}
    size = {name: np.median(_sizes(found)) for name, found in sides.items()}
    names = sorted(sides, key=lambda name: size[name])
    gaps = np.flatnonzero(np.diff(np.log([size[name] for name in names])) > np.log(FAMILY_GAP)) + 1
    groups = [sorted(names[at] for at in part) for part in np.split(np.arange(len(names)), gaps)]
    boxes = [np.concatenate([sides[name] for name in group]) for group in groups]

    least = min(USUAL_PIXELS[0], max(scene.pixels for scene in sample))
    small, large = np.quantile(_sizes(boxes[-1]), [0.05, 0.95])
    usual = np.clip((USUAL_SIZE * np.cbrt(large / small) / small) ** 2, least, USUAL_PIXELS[1])
    pixels = int(np.clip((LEAST_SIZE / np.median(_sizes(boxes[0]))) ** 2, usual, MAX_PIXELS))
    values = _values(examples)
    return Plan(
        pixels,
        [
            Family({name: values[name] for name in group}, *(np.median(found, axis=0) * pixels**0.5).tolist())
            for group, found in zip(groups, boxes, strict=True)
        ],
    )


def _sizes(sides: np.ndarray) -> np.ndarray:
    return np.sqrt(sides.prod(axis=1))


def _values(examples: Sequence[Example]) -> dict[str, dict[str, list[str]]]:
    """For each class and attribute, the values that occur, the commonest first."""
    counts = Counter(kind for example in examples for label in example.labels for kind in label.kinds)
    values: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for (name, attribute, value), _ in counts.most_common():
        if attribute is not None and value is not None:
            values[name].setdefault(attribute, []).append(value)
    return values
