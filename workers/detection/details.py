"""Telling apart the classes of a family, or the values of an attribute, by what is inside a box.

An answer's evidence is the one cell that shows it best, so a cap counts as much as a bottle.
The look of the whole box adds to that as examples accumulate.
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
from workers.detection.telling import telling_cells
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
DECAY = 0.005
COLOUR_MAY_TELL = 0.1  # the error from which it is tried


class Insides(NamedTuple):
    cells: Tensor  # (boxes, cells, FINE)
    wholes: Tensor  # (boxes, sum(WIDTHS)) means over the box
    cut: Tensor  # (boxes,) by the picture's edge


def grid(family: Family) -> Floats:
    """(cells, 2) the places in a box that are looked at, from -0.5 to 0.5."""
    sides = np.array([family.width, family.height]) + 2 * MARGIN
    counts = np.ceil(sides / max(PITCH, np.sqrt(sides.prod() / GRID_CELLS))).astype(int)
    return (np.indices(counts).reshape(2, -1).T + 0.5) / counts - 0.5


def insides(maps: Maps, boxes: Floats, family: Family) -> Insides:
    points = centres(boxes)[:, None] + grid(family) * (boxes[:, None, 2:] + 2 * MARGIN)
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

    def __init__(self, answers: Sequence[str], family: Family) -> None:
        super().__init__()
        self.answers, self._family = list(answers), family
        self.filters = nn.Parameter(torch.zeros(len(answers), FILTERS, FINE))
        self.offsets = nn.Parameter(torch.zeros(len(answers), FILTERS))
        self.leanings = nn.Buffer(torch.zeros(len(answers), FILTERS, len(grid(family))))
        self.whole = nn.Parameter(torch.zeros(sum(WIDTHS), len(answers)))
        self.when_cut = nn.Parameter(torch.zeros(len(answers)))
        self.whole_say = nn.Buffer(torch.zeros(()))
        self.whitening: Tensor = nn.Buffer(torch.eye(FINE))
        self.mean: Tensor = nn.Buffer(torch.zeros(FINE))

    def forward(self, inside: Insides) -> Tensor:
        """(boxes, answers) logits."""
        filters = self.whitening @ self.filters.flatten(0, 1).T
        leanings = self.leanings.flatten(0, 1)
        where = (inside.cells @ filters.detach() + leanings.T).argmax(1)
        cells = inside.cells[torch.arange(len(where))[:, None], where]
        best = ((cells - self.mean) * filters.T).sum(2) + leanings[torch.arange(len(leanings)), where]
        evidence = (best.unflatten(1, self.offsets.shape) + self.offsets).amax(2)
        return evidence + self.whole_say * inside.wholes @ self.whole + inside.cut[:, None] * self.when_cut

    def probabilities(self, inside: Insides) -> list[dict[str, float]]:
        return [dict(zip(self.answers, row, strict=True)) for row in self(inside).softmax(1).tolist()]

    def fit(self, views: Sequence[View], answer_of: Callable[[Label], str | None]) -> None:
        """Starts afresh. It learns to ignore colour, and so carries over to new products, unless colour tells."""
        views = [view for view in views if view.variation != "bold"]
        natural = [view for view in views if view.variation != "recoloured"]
        error = self._fit(views, answer_of)
        if error > COLOUR_MAY_TELL and len(natural) < len(views):
            other = Question(self.answers, self._family)
            if other._fit(natural, answer_of) < error / 4:
                self.load_state_dict(other.state_dict())

    def _fit(self, views: Sequence[View], answer_of: Callable[[Label], str | None]) -> float:
        """Gives the probability that is left for wrong answers in true colours, for the worst answer."""
        random = np.random.default_rng(0)
        samples = self._samples(views, answer_of, random)
        self.load_state_dict(Question(self.answers, self._family).state_dict())
        self.requires_grad_(False)
        self.offsets.fill_(-30)  # an answer with no example is never given
        self.offsets[[answer for *_, answer in samples]] = 0
        if len({answer for *_, answer in samples}) < 2:
            return 0
        parts = []
        for at in sorted({at for at, *_ in samples}):
            boxes = np.array([views[at].boxes[box] for view, box, _ in samples if view == at])
            inside = insides(views[at].maps, _jittered(boxes, random), self._family)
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
                for rows, limit in ((answers == answer, 48), (answers != answer, 96))
            )
            filters, offsets, leanings = telling_cells(own, others, grid(self._family), count)
            used = torch.arange(FILTERS) % min(len(filters), 1 + count // FRAMES_PER_FILTER)
            self.filters[answer], self.offsets[answer] = filters[used], offsets[used]
            self.leanings[answer] = leanings[used]
        natural = torch.tensor([views[at].variation != "recoloured" for at, *_ in samples])
        self._descend(inside, answers, natural, random)
        right = self(inside).softmax(1)
        return max(1 - float(right[natural & (answers == each), each].mean().nan_to_num()) for each in frames)

    def _samples(
        self, views: Sequence[View], answer_of: Callable[[Label], str | None], random: np.random.Generator
    ) -> list[tuple[int, int, int]]:
        """View, box and answer, in order."""
        found: dict[str | None, list[tuple[int, int, bool]]] = {}
        for at, view in enumerate(views):
            for box, cut in enumerate(cut_off(view.boxes, size_of_maps(view.maps))):
                found.setdefault(answer_of(view.labels[box]), []).append((at, box, cut))
        found.pop(None, None)
        samples: list[tuple[int, int, int]] = []
        for answer, boxes in found.items():
            # What makes an object unusual may be in the part that is cut off.
            if 2 * len(boxes) < max(map(len, found.values())):
                boxes = [box for box in boxes if not box[2]] or boxes
            chosen = random.permutation(len(boxes))[: MAX_SAMPLES // len(found) + 1]
            samples += [(boxes[at][0], boxes[at][1], self.answers.index(str(answer))) for at in chosen]
        return sorted(samples)

    def _descend(
        self, inside: Insides, answers: Tensor, natural: Tensor, random: np.random.Generator
    ) -> None:
        chances = (answers.bincount()[answers].double() ** -0.5 * (1 + natural)).numpy()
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
