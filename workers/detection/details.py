"""Telling apart the classes of a family, or the values of an attribute, by what is inside a box.

An answer's evidence is the one cell that shows it best, wherever in the box that is, so a cap counts as much
as a bottle. The look of the whole box adds to that as examples accumulate.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from workers.detection.backbone import STRIDES
from workers.detection.features import STEPS, WIDTHS, Maps, View, size_of_maps, whitening
from workers.detection.plan import Family
from workers.detection.records import Label
from workers.detection.views import cut_off
from workers.tracking.boxes import Floats, centres

GRID_CELLS = 256  # at most
PITCH = 3  # pixels between them, at least
MARGIN = 3  # pixels round a box
FINE = WIDTHS[0] + WIDTHS[1]
FILTERS = 4  # for each answer, at most
FRAMES_PER_FILTER = 12
HALF_TRUST_FRAMES = 30  # of the rarest answer, at which the whole box gets half of its say
MAX_SAMPLES = 900
JITTER = 0.04  # of a box's sides
FIT_STEPS = 200
BATCH = 48
DECAY = 0.01


class Insides(NamedTuple):
    cells: Tensor  # (boxes, cells, FINE)
    wholes: Tensor  # (boxes, sum(WIDTHS)) means over the box
    cut: Tensor  # (boxes,) by the picture's edge


def insides(maps: Maps, boxes: Floats, family: Family) -> Insides:
    sides = np.array([family.width, family.height]) + 2 * MARGIN
    counts = np.ceil(sides / max(PITCH, np.sqrt(sides.prod() / GRID_CELLS))).astype(int)
    grid = (np.indices(counts).reshape(2, -1).T + 0.5) / counts - 0.5
    points = centres(boxes)[:, None] + grid * (boxes[:, None, 2:] + 2 * MARGIN)
    size = size_of_maps(maps)
    levels = []
    for level, (values, stride) in enumerate(zip(maps, STRIDES, strict=True)):
        # A cell is centred on its first pixel. The coarse maps are only averaged, so a few points do.
        at = torch.from_numpy(2 * (points[:, :: 1 if level < 2 else 7] + stride / 2) / size - 1).float()
        planes = values.permute(2, 0, 1)[None].float()
        sampled = functional.grid_sample(planes, at[None], padding_mode="border", align_corners=False)
        levels.append(sampled[0].permute(1, 2, 0) / STEPS)
    wholes = torch.cat([level.mean(1) for level in levels], dim=1)
    return Insides(torch.cat(levels[:2], dim=2), wholes, torch.from_numpy(cut_off(boxes, size)))


class Question(nn.Module):
    """Which of two or more answers holds for a box."""

    def __init__(self, answers: Sequence[str]) -> None:
        super().__init__()
        self.answers = list(answers)
        self.filters = nn.Parameter(torch.zeros(len(answers), FILTERS, FINE))
        self.offsets = nn.Parameter(torch.zeros(len(answers), FILTERS))
        self.whole = nn.Parameter(torch.zeros(sum(WIDTHS), len(answers)))
        self.when_cut = nn.Parameter(torch.zeros(len(answers)))
        self.whole_say = nn.Buffer(torch.zeros(()))
        self.whitening = nn.Buffer(torch.eye(FINE))
        self.mean = nn.Buffer(torch.zeros(FINE))

    def forward(self, inside: Insides) -> Tensor:
        """(boxes, answers) logits."""
        filters = self.whitening @ self.filters.flatten(0, 1).T
        best = (inside.cells @ filters).amax(1) - self.mean @ filters
        evidence = (best.unflatten(1, self.offsets.shape) + self.offsets).amax(2)
        return evidence + self.whole_say * inside.wholes @ self.whole + inside.cut[:, None] * self.when_cut

    def probabilities(self, inside: Insides) -> list[dict[str, float]]:
        return [dict(zip(self.answers, row, strict=True)) for row in self(inside).softmax(1).tolist()]

    def fit(self, views: Sequence[View], family: Family, answer_of: Callable[[Label], str | None]) -> None:
        """Starts afresh."""
        random = np.random.default_rng(0)
        samples = self._samples(views, answer_of, random)
        self.load_state_dict(Question(self.answers).state_dict())
        self.requires_grad_(False)
        self.offsets.fill_(-30)  # an answer with no example is never given
        self.offsets[[answer for *_, answer in samples]] = 0
        if len({answer for *_, answer in samples}) < 2:
            return
        parts = []
        for at in sorted({at for at, *_ in samples}):
            boxes = np.array([views[at].boxes[box] for view, box, _ in samples if view == at])
            inside = insides(views[at].maps, _jittered(boxes, random), family)
            cut = torch.from_numpy(cut_off(boxes, size_of_maps(views[at].maps)))
            parts.append(inside._replace(cut=cut))
        inside = Insides(*map(torch.cat, zip(*parts, strict=True)))
        answers = torch.tensor([answer for *_, answer in samples])
        frames = Counter(answer for _, answer in {(views[at].example, answer) for at, _, answer in samples})
        self.whole_say.fill_(min(frames.values()) / (min(frames.values()) + HALF_TRUST_FRAMES))
        self.mean, self.whitening = whitening(inside.cells.flatten(0, 1)[::5], FINE)
        for answer, count in frames.items():
            own, others = (
                (inside.cells[random.permutation(np.flatnonzero(rows))[:limit]] - self.mean) @ self.whitening
                for rows, limit in ((answers == answer, 32), (answers != answer, 64))
            )
            filters, offsets = _telling_cells(own, others)
            used = torch.arange(FILTERS) % min(len(filters), 1 + count // FRAMES_PER_FILTER)
            self.filters[answer], self.offsets[answer] = filters[used], offsets[used]
        self._descend(inside, answers, random)

    def _samples(
        self, views: Sequence[View], answer_of: Callable[[Label], str | None], random: np.random.Generator
    ) -> list[tuple[int, int, int]]:
        """View, box and answer, in order. Mirrored views are left out, since left and right may matter."""
        found: dict[str | None, list[tuple[int, int, bool]]] = {}
        for at, view in enumerate(views):
            for box, cut in enumerate(() if view.mirrored else cut_off(view.boxes, size_of_maps(view.maps))):
                found.setdefault(answer_of(view.labels[box]), []).append((at, box, cut))
        found.pop(None, None)
        samples = []
        for answer, boxes in found.items():
            # What makes an object unusual may be in the part that is cut off.
            if 2 * len(boxes) < max(map(len, found.values())):
                boxes = [box for box in boxes if not box[2]] or boxes
            chosen = random.permutation(len(boxes))[: MAX_SAMPLES // len(found) + 1]
            samples += [(*boxes[at][:2], self.answers.index(str(answer))) for at in chosen]
        return sorted(samples)

    def _descend(self, inside: Insides, answers: Tensor, random: np.random.Generator) -> None:
        chances = answers.bincount()[answers].double().numpy() ** -0.5
        optimizer = torch.optim.Adam(self.requires_grad_().parameters(), fused=True)
        for step in range(FIT_STEPS):
            optimizer.param_groups[0]["lr"] = 0.03 * (1 - step / FIT_STEPS)
            rows = torch.from_numpy(random.choice(len(answers), BATCH, p=chances / chances.sum()))
            loss = functional.cross_entropy(self(Insides(*(part[rows] for part in inside))), answers[rows])
            optimizer.zero_grad()
            (loss + DECAY * (self.filters.square().sum() / FILTERS + self.whole.square().sum())).backward()
            optimizer.step()
        self.requires_grad_(False)


def _jittered(boxes: Floats, random: np.random.Generator) -> Floats:
    return boxes + np.tile(boxes[:, 2:], 2) * random.uniform(-JITTER, JITTER, boxes.shape)


def _telling_cells(own: Tensor, others: Tensor) -> tuple[Tensor, Tensor]:
    """Filters and their offsets, best first: cells that recur in `own` boxes and have no like in `others`.

    Descent from nothing would as soon settle on the backdrop of a rare answer's few examples.
    """
    strangeness = torch.cdist(own[:8].flatten(0, 1), others[:24].flatten(0, 1)).amin(1)
    strangest = strangeness.view(len(own[:8]), -1).topk(6).indices
    candidates = functional.normalize(own[:8].take_along_dim(strangest[..., None], 1), dim=2)
    ours, theirs = (torch.einsum("bcf,snf->bcsn", part, candidates).amax(1) for part in (own, others))
    spread = ours.std(0, correction=0) + theirs.std(0, correction=0) + 0.1
    merits, best = ((ours.mean(0) - theirs.mean(0)) / spread).max(1)
    order = merits.argsort(descending=True)
    middle = (ours.mean(0) + theirs.mean(0)) / 2
    return candidates[order, best[order]] / 2, -middle[order, best[order]] / 2
