"""The few settings that are made on the held-out frames."""

from dataclasses import replace

import numpy as np
import torch

from workers.detection import measuring
from workers.detection.describer import USUAL_THRESHOLD
from workers.detection.detector import UNMEASURED_ERRORS, USUAL_DOUBT, Detector
from workers.detection.features import View, size_of_maps
from workers.detection.records import Detection, as_box

FLAWLESS = 0.99  # average precision
THRESHOLDS = np.linspace(0.25, 0.65, 17)


def calibrate(detector: Detector, held_out: list[View]) -> dict[int, list[Detection]]:
    """Settles which opinions are asked, the thresholds and the limit of doubt. Gives the detections."""
    if not held_out:
        return {}
    labels = [
        [replace(label, box=as_box(box)) for label, box in zip(view.labels, view.boxes, strict=True)]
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
    detector.error_rates.copy_(torch.tensor(_error_rates(list(zip(labels, found, strict=True)))))
    return {view.example: each for view, each in zip(held_out, found, strict=True)}


def _error_rates(frames: measuring.Frames) -> list[float]:
    """With two imagined cases of each, since a few frames may be flawless by chance."""
    false = [[each.kind == "false" for each in measuring.mistakes(0, *frame)] for frame in frames]
    errors = np.array([sum(each.count(False) for each in false), sum(map(any, false))])
    cases = np.array([sum(len(labels) for labels, _ in frames), len(frames)])
    return ((errors + 2 * UNMEASURED_ERRORS) / (cases + 2)).tolist()


def _threshold(ranking: measuring.Ranking) -> float:
    """The fewest mistakes, with a pull towards the usual value that a few labels do not overcome."""
    accepted = ranking.scores >= THRESHOLDS[:, None]
    errors = (accepted != ranking.right).sum(axis=1)
    return float(THRESHOLDS[np.argmin(errors + 200 * (THRESHOLDS - USUAL_THRESHOLD) ** 2)])
