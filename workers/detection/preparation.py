"""Running the backbone over the labelled frames and their variations, once, for all that learns from them."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from workers.detection.backbone import load_backbone, side_by_side
from workers.detection.detector import Detector
from workers.detection.features import View, sampled_cells
from workers.detection.novelty import colours_of
from workers.detection.plan import MAX_PIXELS, Plan, make_plan
from workers.detection.records import Example, Kind, Read
from workers.detection.stretches import kinds_of
from workers.detection.views import Scene, Variation, size_of, varied, with_copies
from workers.tracking.boxes import Floats

# The views that follow a frame's plain one, in turn: without and with classes or values to tell apart.
FOR_FINDING: list[Variation] = ["bold", "gentle", "bold", "bold"]
FOR_CHOOSING: list[Variation] = ["recoloured", "bold", "gentle", "recoloured"]
USUAL_VIEWS = 5
MAX_VIEWS = 15
RARE_VIEWS = 45  # of all the frames of a rare kind together
RARE_SHARE = 1 / 3  # of the frames, at most
VIEW_PIXELS = 200_000_000  # in all, at 3.2 bytes each
SMALL = 24  # working pixels: a rare object under this size is copied about its views


def untrained(examples: Sequence[Example], sample: list[int], read: Read) -> Detector:
    """The examples in `sample` set its working size and the directions of its features."""
    scenes = []
    for at, picture in zip(sample, read(sample), strict=True):
        scene = Scene.of(picture, examples[at].labels)
        scenes.append(scene.at(MAX_PIXELS) if scene.pixels > MAX_PIXELS else scene)
    detector, backbone = Detector(make_plan(examples, scenes)), load_backbone()
    working = (scene.at(detector.plan.pixels) for scene in scenes)
    detector.reduction.fit(
        side_by_side(lambda scene: sampled_cells(backbone.maps(scene.picture), scene.boxes), working)
    )
    return detector


def views_of(
    detector: Detector, examples: Sequence[Example], chosen: list[int], read: Read
) -> Iterator[tuple[Floats, list[View]]]:
    """For each chosen example: the scale from working pixels to its own, and its views."""
    plan, backbone = detector.plan, load_backbone()
    frames = Counter(kind for at in chosen for kind in kinds_of(examples[at]))
    rare = {kind: RARE_VIEWS // shown for kind, shown in frames.items() if shown <= RARE_SHARE * len(chosen)}
    wanted = {
        at: min(MAX_VIEWS, max([USUAL_VIEWS, *(rare.get(kind, 0) for kind in kinds_of(examples[at]))]))
        for at in chosen
    }
    affordable = min(1, VIEW_PIXELS / plan.pixels / sum(wanted.values()))
    turns = FOR_CHOOSING if any(family.has_choices for family in plan.families) else FOR_FINDING
    copied = _small_and_rare(plan, set(rare))

    def view(at: int, scene: Scene, variation: Variation) -> View:
        raw = backbone.maps(scene.picture)
        families = np.array([plan.family_of(label) for label in scene.labels], int)
        extras = (backbone.guesses(raw), colours_of(scene.picture)) if variation == "plain" else (None, None)
        return View(at, detector.reduction(raw), scene.labels, scene.boxes, families, variation, *extras)

    def seen(item: tuple[int, Scene]) -> tuple[Floats, list[View]]:
        at, original = item
        random, scene = np.random.default_rng(at), original.at(plan.pixels)
        views = [view(at, scene, "plain")]
        for turn in range(int(wanted[at] * affordable + random.random()) - 1):
            variation = turns[(at + turn) % len(turns)]
            other = varied(scene, random, variation)
            small = [number for number, label in enumerate(other.labels) if label.name in copied]
            views.append(view(at, with_copies(other, small, random), variation))
        return np.tile(size_of(original.picture) / size_of(scene.picture), 2), views

    pictures = zip(chosen, read(chosen), strict=True)
    return side_by_side(seen, ((at, Scene.of(picture, examples[at].labels)) for at, picture in pictures))


def _small_and_rare(plan: Plan, rare: set[Kind]) -> set[str]:
    small = [family.classes for family in plan.families if max(family.width, family.height) < SMALL]
    return {name for names in small if all((each, None, None) in rare for each in names) for name in names}
