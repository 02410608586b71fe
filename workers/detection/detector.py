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
from workers.detection.describer import Describer
from workers.detection.features import Maps, Reduction
from workers.detection.locator import Locator
from workers.detection.novelty import Novelty, colours_of, look_of
from workers.detection.plan import Plan
from workers.detection.records import Detection, Findings, Picture, UnusableDetector, as_box
from workers.detection.signatures import concern
from workers.detection.views import cut_off, resized, size_of
from workers.tracking.boxes import Floats, clipped

FORMAT = 1
USUAL_DOUBT = 0.7
UNMEASURED_ERRORS = 0.25


@dataclass(frozen=True)
class _Header:
    format: int
    backbone: str
    revision: str
    plan: Plan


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
        # On frames that it had not learned from: the share of labels wrong, and of frames with a false box.
        self.error_rates = nn.Buffer(torch.full((2,), UNMEASURED_ERRORS))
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
        novelty, strange = self.novelty(look_of(maps, colours_of(working)))
        scale = np.tile(size_of(picture) / size, 2)
        return Findings(
            scaled(detections, scale),
            unsure=concern(doubt / float(self.doubt_limit), as_box(doubted * scale), picture),
            novel=concern(novelty, as_box(clipped(strange, size) * scale), picture),
        )


def scaled(detections: Sequence[Detection], scale: Floats) -> list[Detection]:
    return [replace(each, box=as_box(each.box * scale)) for each in detections]
