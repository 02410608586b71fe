"""Training a detector: first without the held-out stretches, to measure it, and then on with them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import torch

from workers.detection import measuring
from workers.detection.backbone import load_backbone, side_by_side
from workers.detection.detector import USUAL_DOUBT, USUAL_THRESHOLD, Detector, scaled
from workers.detection.features import View, sampled_cells, size_of_maps
from workers.detection.novelty import light_of
from workers.detection.plan import MAX_PIXELS, make_plan
from workers.detection.records import Detection, Example, Read, Report, UnusableExamples
from workers.detection.stretches import choose, kinds_of, split
from workers.detection.views import Scene, size_of, varied, with_copies
from workers.tracking.boxes import Floats

MAX_FRAMES = 400
SAMPLE_FRAMES = 16  # that set the working size and the features' directions
VIEWS = 4  # of a frame, while they fit into
VIEW_PIXELS = 200_000_000  # at 3.2 bytes each
RARE_FRAMES = 12  # a kind on fewer frames, and on under a quarter of them, gets more views
RARE_VIEWS = 32
SMALL = 24  # working pixels: a rare object under this size is copied about its views
STEPS_PER_FRAME = 10
STEP_RANGE = (80, 1200)
CONTINUED = 0.4  # of the steps, and of the learning rate
FLAWLESS = 0.98  # average precision
THRESHOLDS = np.linspace(0.25, 0.65, 17)


@dataclass(frozen=True)
class Trained:
    detector: Detector
    report: Report
    held_out: dict[int, list[Detection]]  # by the example's index, from before it was learned from


def train(
    examples: Sequence[Example], read: Read, progress: Callable[[float], None] = lambda done: None
) -> Trained:
    """`progress` gets the share that is done, and may raise to stop the training."""
    _check(examples)
    chosen = choose(examples, range(len(examples)), MAX_FRAMES)
    parts = split(examples, chosen)
    # The same frames give the same detector, unless another thread draws from torch's generator meanwhile.
    torch.manual_seed(0)
    detector = _prepared(examples, choose(examples, list(parts.first), SAMPLE_FRAMES), read)
    views, scales = [], {}
    for done, (at, scale, seen) in enumerate(_views(detector, examples, chosen, read), 1):
        views += seen
        scales[at] = scale
        progress(0.4 * done / len(chosen))

    steps = int(np.clip(STEPS_PER_FRAME * len(parts.first), *STEP_RANGE))
    further = round(CONTINUED * steps) if parts.held_out else 0
    ticks = count(1)

    def tick() -> None:
        if (step := next(ticks)) % 10 == 0:
            progress(0.4 + 0.55 * step / (steps + further))

    first = [view for view in views if view.example in parts.first]
    detector.locator.fit(first, steps, 1, tick)
    for family, describer in enumerate(detector.describers):
        describer.everyday.fit(first, family)
        describer.fit_details(first)
    held_out = _calibrate(
        detector, [view for view in views if view.example in parts.held_out and view.guesses]
    )
    held_out = {at: scaled(found, scales[at]) for at, found in held_out.items()}

    if parts.held_out:
        # What is new to it comes up twice as often.
        unseen = [view for view in views if view.example not in parts.first]
        detector.locator.fit(views + unseen, further, CONTINUED, tick)
        for family, describer in enumerate(detector.describers):
            if describer.everyday.asked:
                describer.everyday.fit(views, family)
            describer.fit_details(views)
    detector.novelty.fit(views, set(parts.held_out))
    progress(1)
    return Trained(detector, measuring.report(examples, held_out, parts.held_out), held_out)


def _check(examples: Sequence[Example]) -> None:
    boxes = np.array([label.box for example in examples for label in example.labels], float)
    if not len(boxes):
        raise UnusableExamples("None of the frames has a box, so there is nothing to learn to find.")
    if not (np.isfinite(boxes).all() and (boxes[:, 2:] > 0).all()):
        raise UnusableExamples("A box has no area, or a side that is not a number.")


def _prepared(examples: Sequence[Example], sample: list[int], read: Read) -> Detector:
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


def _views(
    detector: Detector, examples: Sequence[Example], chosen: list[int], read: Read
) -> Iterator[tuple[int, Floats, list[View]]]:
    """For each example: its index, the scale from working pixels to its own, and its views."""
    plan, backbone = detector.plan, load_backbone()
    frames = Counter(kind for at in chosen for kind in kinds_of(examples[at]))
    rare = {kind for kind, shown in frames.items() if shown < min(RARE_FRAMES, len(chosen) / 4)}
    wanted = {
        at: max(
            [VIEWS, *(min(3 * VIEWS, RARE_VIEWS // frames[kind]) for kind in kinds_of(examples[at]) & rare)]
        )
        for at in chosen
    }
    affordable = min(1, VIEW_PIXELS / plan.pixels / sum(wanted.values()))
    copied = {
        name
        for family in plan.families
        for name in family.classes
        if max(family.width, family.height) < SMALL
        and all((each, None, None) in rare for each in family.classes)
    }

    def view(at: int, scene: Scene, *, plain: bool) -> View:
        raw = backbone.maps(scene.picture)
        families = np.array([plan.family_of(label) for label in scene.labels], int)
        guesses, light = (backbone.guesses(raw), light_of(scene.picture)) if plain else (None, None)
        return View(
            at, detector.reduction(raw), scene.labels, scene.boxes, families, scene.mirrored, guesses, light
        )

    def seen(item: tuple[int, Scene]) -> tuple[int, Floats, list[View]]:
        at, original = item
        random, scene = np.random.default_rng(at), original.at(plan.pixels)
        views = [view(at, scene, plain=True)]
        for turn in range(1, round(wanted[at] * affordable)):
            other = varied(scene, random, mirrored=turn % 4 == 1)
            small = [number for number, label in enumerate(other.labels) if label.name in copied]
            views.append(view(at, with_copies(other, small, random), plain=False))
        return at, np.tile(size_of(original.picture) / size_of(scene.picture), 2), views

    pictures = zip(chosen, read(chosen), strict=True)
    return side_by_side(seen, ((at, Scene.of(picture, examples[at].labels)) for at, picture in pictures))


def _calibrate(detector: Detector, held_out: list[View]) -> dict[int, list[Detection]]:
    """Settles which opinions are asked, the thresholds and the limit of doubt. Gives the detections."""
    if not held_out:
        return {}
    labels = [
        [replace(label, box=tuple(box)) for label, box in zip(view.labels, view.boxes, strict=True)]
        for view in held_out
    ]

    def detect(*, jointly: bool) -> list[list[Detection]]:
        return [detector.detections(view.maps, view.guesses if jointly else None) for view in held_out]

    opinions = [list(zip(labels, detect(jointly=jointly), strict=True)) for jointly in (False, True)]
    for describer in detector.describers:
        alone, joint = (measuring.of_classes(frames, describer.family.classes) for frames in opinions)
        # DETR's opinion takes time, but it holds up better on new scenes than the held-out frames can show.
        if alone.average_precision() >= min(FLAWLESS, joint.average_precision() + 0.05):
            describer.everyday.dismiss()
        describer.threshold.fill_(_threshold(joint if describer.everyday.asked else alone))
    found = detect(jointly=True)
    doubts = [
        detector.doubt(each, size_of_maps(view.maps))[0] for each, view in zip(found, held_out, strict=True)
    ]
    detector.doubt_limit.fill_(float(np.clip(np.quantile(doubts, 0.9), USUAL_DOUBT, 0.98)))
    return {view.example: each for view, each in zip(held_out, found, strict=True)}


def _threshold(ranking: measuring.Ranking) -> float:
    """The fewest mistakes, with a pull towards the usual value that a few labels do not overcome."""
    accepted = ranking.scores >= THRESHOLDS[:, None]
    errors = (accepted != ranking.right).sum(axis=1)
    return float(THRESHOLDS[np.argmin(errors + 100 * (THRESHOLDS - USUAL_THRESHOLD) ** 2)])
