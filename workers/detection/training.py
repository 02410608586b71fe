"""Training a detector: first without the held-out stretches, to measure it, and then on with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import torch

from workers.detection import measuring
from workers.detection.calibration import calibrate
from workers.detection.detector import Detector, scaled
from workers.detection.preparation import untrained, views_of
from workers.detection.records import Detection, Example, Read, Report, UnusableExamples
from workers.detection.stretches import choose, split

MAX_FRAMES = 400
SAMPLE_FRAMES = 16
STEPS_PER_FRAME = 14
STEP_RANGE = (80, 1000)
CONTINUED = 0.6  # of the steps, and of the learning rate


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
    detector = untrained(examples, choose(examples, list(parts.first), SAMPLE_FRAMES), read)
    views, scales = [], {}
    for at, (scale, seen) in zip(chosen, views_of(detector, examples, chosen, read), strict=True):
        views += seen
        scales[at] = scale
        progress(0.4 * len(scales) / len(chosen))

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
    held_out = calibrate(
        detector, [view for view in views if view.example in parts.held_out and view.guesses]
    )
    held_out = {at: scaled(found, scales[at]) for at, found in held_out.items()}

    if parts.held_out:
        detector.locator.fit(views, further, CONTINUED, tick)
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
