"""Scoring detections against labels. A detection is right from an overlap of 0.5."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from workers.detection.records import Detection, Example, Kind, Label, Mistake, Quality, Report
from workers.detection.suppression import paired
from workers.evaluation.intervals import TAIL, Interval
from workers.tracking.boxes import Floats, Integers

MIN_LABELS = 5
MIN_FRAMES = 3
RESAMPLES = 200

Frames = Sequence[tuple[Sequence[Label], Sequence[Detection]]]


@dataclass(frozen=True)
class Ranking:
    """The detections of some frames, best first."""

    scores: Floats
    right: np.ndarray
    frames: Integers
    labels: Integers  # how many each frame has

    def average_precision(self, weights: Floats | None = None) -> float:
        """The area under the curve of the best precision at each recall or beyond. `weights` are the frames'."""
        weights = np.ones(len(self.labels)) if weights is None else weights
        hits = weights[self.frames] * self.right
        precision = hits.cumsum() / weights[self.frames].cumsum()
        area = hits @ np.maximum.accumulate(precision[::-1])[::-1]
        return min(1.0, float(area / max(weights @ self.labels, 1e-9)))

    def interval(self, stretches: Integers) -> Interval | None:
        """Whole stretches are resampled, as their frames show the same objects."""
        frames = np.count_nonzero(self.labels)
        if self.labels.sum() < MIN_LABELS or frames < MIN_FRAMES:
            return None
        value = self.average_precision()
        draws = np.random.default_rng(0).exponential(size=(RESAMPLES, stretches.max() + 1))
        resampled = np.quantile([self.average_precision(draw[stretches]) for draw in draws], [TAIL, 1 - TAIL])
        # A few flawless stretches resample to a point, so take Jeffreys' interval where it is wider.
        low, high = betaincinv(value * frames + 0.5, (1 - value) * frames + 0.5, [TAIL, 1 - TAIL])
        return Interval(value, float(min(value, low, resampled[0])), float(max(value, high, resampled[1])))


def of_kind(frames: Frames, kind: Kind) -> Ranking:
    """A detection counts with its score times the probability that it is of this kind."""
    name, attribute, value = kind

    def score(found: Detection) -> float:
        if attribute is None or value is None:
            return found.score * found.classes.get(name, 0)
        return found.score * found.attributes.get(attribute, {}).get(value, 0) if found.name == name else 0

    return _ranking(
        [
            ([label for label in labels if kind in label.kinds], [(score(each), each) for each in found])
            for labels, found in frames
        ]
    )


def of_classes(frames: Frames, names: Collection[str]) -> Ranking:
    """Whether the objects of these classes are found, whichever of them they are taken for."""
    return _ranking(
        [
            (
                [label for label in labels if label.name in names],
                [(each.score, each) for each in found if each.name in names],
            )
            for labels, found in frames
        ]
    )


def _ranking(frames: Sequence[tuple[list[Label], list[tuple[float, Detection]]]]) -> Ranking:
    rows = []
    for frame, (labels, scored) in enumerate(frames):
        scored = sorted((pair for pair in scored if pair[0] > 0), key=lambda pair: -pair[0])
        partners = paired(_boxes([found for _, found in scored]), _boxes(labels))
        rows += [(score, partner >= 0, frame) for (score, _), partner in zip(scored, partners, strict=True)]
    scores, right, numbers = np.array(sorted(rows, key=lambda row: -row[0])).reshape(-1, 3).T
    return Ranking(
        scores, right > 0, numbers.astype(int), np.array([len(labels) for labels, _ in frames], int)
    )


def _boxes(items: Sequence[Label | Detection]) -> Floats:
    return np.array([item.box for item in items], float).reshape(-1, 4)


def mistakes(example: int, labels: Sequence[Label], detections: Sequence[Detection]) -> list[Mistake]:
    """Of the accepted detections. A label is first offered to those of its own class."""
    missed, spare = (
        list(labels),
        sorted((each for each in detections if each.accepted), key=lambda d: -d.score),
    )
    found = []
    for name in [*sorted({label.name for label in labels}), None]:
        wanted = [each for each in missed if name in (each.name, None)]
        offered = [each for each in spare if name in (each.name, None)]
        for detection, partner in zip(offered, paired(_boxes(offered), _boxes(wanted)), strict=True):
            if partner < 0:
                continue
            label = wanted[partner]
            missed.remove(label)
            spare.remove(detection)
            if name is None:
                found.append(Mistake(example, "wrong_class", label, detection))
            elif not label.attributes.items() <= detection.values.items():
                found.append(Mistake(example, "wrong_attribute", label, detection))
    found += [Mistake(example, "missed", label, None) for label in missed]
    return found + [Mistake(example, "false", None, detection) for detection in spare]


def report(
    examples: Sequence[Example], detections: Mapping[int, Sequence[Detection]], stretches: Mapping[int, int]
) -> Report:
    """`detections` and `stretches` have the held-out examples' indices as keys."""
    held_out = sorted(detections)
    frames = [(examples[at].labels, detections[at]) for at in held_out]
    groups = np.array([stretches[at] for at in held_out], int)
    kinds = {kind for example in examples for label in example.labels for kind in label.kinds}
    qualities = []
    for kind in sorted(kinds, key=lambda kind: [part or "" for part in kind]):
        ranking = of_kind(frames, kind)
        qualities.append(Quality(*kind, int(ranking.labels.sum()), ranking.interval(groups)))
    made = [each for at in held_out for each in mistakes(at, examples[at].labels, detections[at])]
    made.sort(key=lambda each: -(each.detection.score if each.detection else 1))
    return Report(held_out, qualities, made)
