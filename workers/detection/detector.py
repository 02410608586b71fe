"""A trained detector: using it, saving it and loading it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import safetensors.torch
import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError
from torch import nn

from workers.detection.backbone import NAME, REVISION, Guesses, load_backbone, side_by_side
from workers.detection.details import Question, insides
from workers.detection.everyday import Everyday
from workers.detection.features import Maps, Reduction, View, size_of_maps
from workers.detection.locator import MIN_SCORE, Locator
from workers.detection.novelty import Novelty, light_of
from workers.detection.plan import Family, Plan
from workers.detection.records import Box, Detection, Findings, Picture, UnusableDetector
from workers.detection.signatures import concern
from workers.detection.suppression import Candidates
from workers.detection.views import cut_off, resized, size_of
from workers.tracking.boxes import Floats, clipped

FORMAT = 1
MAX_DETECTIONS = 200  # of a family, in one picture
USUAL_THRESHOLD = 0.45
USUAL_DOUBT = 0.7


@dataclass(frozen=True)
class _Header:
    format: int
    backbone: str
    revision: str
    plan: Plan


class Describer(nn.Module):
    """What a detector knows of one family, besides where its objects are."""

    def __init__(self, family: Family) -> None:
        super().__init__()
        self.family = family
        self.everyday = Everyday(family)
        self.threshold = nn.Buffer(torch.tensor(USUAL_THRESHOLD))
        self.which = Question(list(family.classes))
        self._asked = [
            (name, attribute) for name, attributes in family.classes.items() for attribute in attributes
        ]
        self.questions = nn.ModuleList(Question(family.classes[name][each]) for name, each in self._asked)

    def fit_details(self, views: Sequence[View]) -> None:
        self.which.fit(
            views, self.family, lambda label: label.name if label.name in self.family.classes else None
        )
        for (name, attribute), question in zip(self._asked, self.questions, strict=True):
            question.fit(
                views,
                self.family,
                lambda label, name=name, attribute=attribute: (
                    label.attributes.get(attribute) if label.name == name else None
                ),
            )

    def forward(self, maps: Maps, found: Candidates, guesses: Guesses | None) -> list[Detection]:
        size = size_of_maps(maps)
        found = Candidates(clipped(found.boxes, size), found.scores)
        if guesses and self.everyday.asked:
            found = self.everyday.joined(found, guesses, size)
        boxes, scores = (part[found.scores > MIN_SCORE][:MAX_DETECTIONS] for part in found)
        if not len(boxes):
            return []
        questions = [self.which, *self.questions]
        open_questions = any(len(question.answers) > 1 for question in questions)
        inside = insides(maps, boxes, self.family) if open_questions else None
        answers = [
            question.probabilities(inside) if inside else [{question.answers[0]: 1.0}] * len(boxes)
            for question in questions
        ]
        detections = []
        for box, score, classes, *values in zip(boxes, scores.tolist(), *answers, strict=True):
            name = max(classes, key=classes.__getitem__)
            attributes = {
                each: told for (of, each), told in zip(self._asked, values, strict=True) if of == name
            }
            accepted = score >= float(self.threshold)
            detections.append(Detection(as_box(box), name, score, accepted, classes, attributes))
        return detections


class Detector(nn.Module):
    def __init__(self, plan: Plan, backbone: str = NAME, revision: str = REVISION) -> None:
        """Untrained: `training.train` and `load` give usable ones."""
        super().__init__()
        self.plan, self.backbone, self.revision = plan, backbone, revision
        self._network = load_backbone(backbone, revision)
        self.reduction = Reduction()
        self.locator = Locator(plan.families)
        self.describers: Sequence[Describer] = nn.ModuleList(map(Describer, plan.families))  # type: ignore[assignment]
        self.novelty = Novelty()
        self.doubt_limit = nn.Buffer(torch.tensor(USUAL_DOUBT))
        self.eval().requires_grad_(False)

    @property
    def thresholds(self) -> dict[str, float]:
        """The score from which an object of each class is accepted."""
        return {name: float(each.threshold) for each in self.describers for name in each.family.classes}

    def detect(self, pictures: Iterable[Picture]) -> list[Findings]:
        """Pictures are RGB, of any size. Threads may call this."""
        return list(side_by_side(self._findings, pictures))

    def save(self) -> bytes:
        """As safetensors."""
        header = TypeAdapter(_Header).dump_json(_Header(FORMAT, self.backbone, self.revision, self.plan))
        tensors = {name: tensor.contiguous() for name, tensor in self.state_dict().items()}
        # As a tensor, since safetensors reads metadata only from files.
        return safetensors.torch.save(tensors | {"header": torch.tensor(list(header), dtype=torch.uint8)})

    @classmethod
    def load(cls, saved: bytes) -> "Detector":
        try:
            tensors = safetensors.torch.load(saved)
            header = TypeAdapter(_Header).validate_json(tensors.pop("header").numpy().tobytes())
        except (SafetensorError, KeyError, ValueError) as error:
            raise UnusableDetector("The saved detector is damaged.") from error
        if header.format != FORMAT:
            raise UnusableDetector("The detector was saved by another release. Train a new version.")
        detector = cls(header.plan, header.backbone, header.revision)
        detector.load_state_dict(tensors)
        return detector

    def detections(self, maps: Maps, guesses: Guesses | None) -> list[Detection]:
        """In working pixels, best first."""
        families = zip(self.describers, self.locator.locate(maps), strict=True)
        found = [each for describer, located in families for each in describer(maps, located, guesses)]
        return sorted(found, key=lambda each: -each.score)

    def doubt(self, detections: Sequence[Detection], size: Floats) -> tuple[float, Floats]:
        """From 0 to 1, where a decision is a toss-up, and its box. What the edge cuts off is always in doubt."""
        worst, spot, thresholds = 0.0, np.r_[0, 0, size], self.thresholds
        for each in detections:
            doubt = 1 - abs(each.score - thresholds[each.name]) / thresholds[each.name]
            if each.accepted:
                told = (each.classes, *each.attributes.values())
                doubt = max(doubt, *(min(1, 2 * (1 - max(answers.values()))) for answers in told))
            if doubt > worst and not cut_off(np.array([each.box]), size)[0]:
                worst, spot = doubt, np.array(each.box)
        return worst, spot

    def _findings(self, picture: Picture) -> Findings:
        working = resized(picture, self.plan.pixels)
        raw = self._network.maps(working)
        guesses = self._network.guesses(raw) if any(each.everyday.asked for each in self.describers) else None
        maps, size = self.reduction(raw), size_of(working)
        detections = self.detections(maps, guesses)
        doubt, doubted = self.doubt(detections, size)
        novelty, strange = self.novelty(maps, light_of(working))
        scale = np.tile(size_of(picture) / size, 2)
        return Findings(
            scaled(detections, scale),
            unsure=concern(doubt / float(self.doubt_limit), as_box(doubted * scale), picture),
            novel=concern(novelty, as_box(clipped(strange, size) * scale), picture),
        )


def as_box(values: Floats) -> Box:
    x, y, width, height = values.tolist()
    return x, y, width, height


def scaled(detections: Sequence[Detection], scale: Floats) -> list[Detection]:
    return [replace(each, box=as_box(each.box * scale)) for each in detections]
