"""Turning one family's scored boxes into detections."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import nn

from workers.detection.backbone import Guesses
from workers.detection.details import Question, insides
from workers.detection.everyday import Everyday
from workers.detection.features import Maps, View, size_of_maps
from workers.detection.plan import Family
from workers.detection.records import Detection, Label, as_box
from workers.detection.suppression import Candidates
from workers.tracking.boxes import clipped

MAX_DETECTIONS = 200  # in one picture
USUAL_THRESHOLD = 0.45


class Describer(nn.Module):
    """What a detector knows of one family, besides where its objects are."""

    def __init__(self, family: Family) -> None:
        super().__init__()
        self.family = family
        self.everyday = Everyday(family)
        self.threshold = nn.Buffer(torch.tensor(USUAL_THRESHOLD))
        self.which = Question(list(family.classes), family)
        self._asked = [(name, each) for name, attributes in family.classes.items() for each in attributes]
        self.questions: Sequence[Question] = nn.ModuleList(  # type: ignore[assignment]
            Question(family.classes[name][each], family) for name, each in self._asked
        )

    def fit_details(self, views: Sequence[View]) -> None:
        self.which.fit(views, lambda label: label.name if label.name in self.family.classes else None)
        for (name, attribute), question in zip(self._asked, self.questions, strict=True):
            question.fit(views, partial(_value, name, attribute))

    def forward(self, maps: Maps, found: Candidates, guesses: Guesses | None) -> list[Detection]:
        size = size_of_maps(maps)
        found = Candidates(clipped(found.boxes, size), found.scores)
        if guesses and self.everyday.asked:
            found = self.everyday.joined(found, guesses, size)
        boxes, scores = (part[:MAX_DETECTIONS] for part in found)
        if not len(boxes):
            return []
        questions = [self.which, *self.questions]
        inside = insides(maps, boxes, self.family) if self.family.has_choices else None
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


def _value(name: str, attribute: str, label: Label) -> str | None:
    return label.attributes.get(attribute) if label.name == name else None
