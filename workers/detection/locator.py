"""Finding each family's objects: a small network that gives every 8 x 8 cell a score and a box."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from workers.detection.backbone import STRIDES
from workers.detection.features import STEPS, WIDTHS, Maps, View, size_of_maps
from workers.detection.plan import Family
from workers.detection.suppression import Candidates, suppressed
from workers.tracking.boxes import centres, to_boxes

CELL = STRIDES[1]
WIDTH = 64
DROPOUT = 0.15
SPREAD = 0.15  # of a box's side: the deviation of the bell of cells that answer for it
MIN_SCORE = 0.03
MAX_PEAKS = 300
WINDOW = 7  # cells of the coarsest map, each way
BATCH = 8
ON_OBJECTS = 0.6  # the share of windows
LEARNING_RATE = 4e-3


class Locator(nn.Module):
    def __init__(self, families: Sequence[Family]) -> None:
        super().__init__()
        self._usual = np.log([(family.width, family.height) for family in families])
        inputs = (WIDTHS[3], WIDTHS[2], WIDTHS[1] + 4 * WIDTHS[0])
        self.inlets = nn.ModuleList(nn.Conv2d(width, WIDTH, 1) for width in inputs)
        self.mixers = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=1) for _ in inputs)
        self.outlet = nn.Conv2d(WIDTH, 5 * len(families), 1)
        self.outlet.load_state_dict(
            {"weight": 0.1 * self.outlet.weight, "bias": torch.tensor([-4.0, 0, 0, 0, 0] * len(families))}
        )

    def forward(self, maps: Maps) -> Tensor:
        """From batches of maps to (batch, families, 5, rows, columns): a logit, and the box as in `_targets`."""
        finest, fine, *coarse = maps
        blocks = finest.unflatten(1, (-1, 2)).unflatten(3, (-1, 2)).transpose(2, 3).flatten(3)
        levels = [*reversed(coarse), torch.cat([fine, blocks], dim=3)]
        mixed = torch.empty(0)
        for values, inlet, mixer in zip(levels, self.inlets, self.mixers, strict=True):
            values = values.permute(0, 3, 1, 2).float()
            kept = functional.dropout(torch.ones_like(values[..., :1, :1]), DROPOUT, self.training)
            values = inlet(values.mul_(kept / STEPS))
            if len(mixed):
                values = values + functional.interpolate(mixed, scale_factor=2, mode="bilinear")
            mixed = values + mixer(values.relu())
        return self.outlet(functional.relu(mixed)).unflatten(1, (-1, 5))

    def locate(self, maps: Maps) -> list[Candidates]:
        """For each family."""
        found = []
        for output, usual in zip(self([each[None] for each in maps])[0], self._usual, strict=True):
            scores = output[:1].sigmoid()
            sides = output[3:].clamp(-5, 5) + torch.from_numpy(usual).float()[:, None, None]
            places = torch.from_numpy(_places(*scores.shape[1:])).float().permute(2, 0, 1)
            poses = torch.cat([places + output[1:3] * sides.exp() / 2, sides])
            # A peak's neighbours vote on its box.
            votes = functional.avg_pool2d(torch.cat([poses * scores**3, scores**3]), 3, 1, 1)
            peaks = ((scores == functional.max_pool2d(scores, 3, 1, 1)) & (scores > MIN_SCORE))[0]
            best = scores[0, peaks].argsort(descending=True)[:MAX_PEAKS]
            boxes = to_boxes((votes[:4, peaks] / votes[4, peaks]).T[best].double().numpy())
            found.append(suppressed(Candidates(boxes, scores[0, peaks][best].double().numpy())))
        return found

    def fit(self, views: Sequence[View], steps: int, pace: float, tick: Callable[[], None]) -> None:
        """Goes on from the present weights. `pace` scales the learning rate."""
        device = "cuda" if torch.cuda.is_available() else "cpu"
        self.to(device, memory_format=torch.channels_last).train().requires_grad_()  # type: ignore[call-overload]
        windows = _Windows(views, [self._targets(view) for view in views])
        optimizer = torch.optim.AdamW(self.parameters(), weight_decay=0.05, fused=True)
        for step in range(steps):
            rate = min(1, (step + 1) / 10, 1.5 * (1 - step / steps))
            optimizer.param_groups[0]["lr"] = pace * LEARNING_RATE * rate
            *maps, targets = (part.to(device) for part in windows.batch())
            optimizer.zero_grad()
            _loss(self(maps), targets.permute(0, 3, 4, 1, 2).float()).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 2)
            optimizer.step()
            tick()
        self.cpu().eval().requires_grad_(False)

    def _targets(self, view: View) -> Tensor:
        """(rows, columns, families, 6): the bell's height, the cell's weight, and the box that it belongs to.

        That is the way to its centre in half sides, and the logarithms of its sides over the usual ones.
        """
        places = _places(*view.maps[1].shape[:2])
        targets = np.zeros((*places.shape[:2], len(self._usual), 6), np.float16)
        targets[..., 1] = 1
        for box, family in zip(view.boxes, view.families, strict=True):
            away = centres(box) - places
            distances = np.square(away / np.maximum(SPREAD * box[2:], CELL / 3)).sum(axis=2)
            bell = np.exp((distances.min() - distances) / 2)
            own = bell > np.maximum(targets[:, :, family, 0], 0.05)
            alike = np.r_[min(1, 2 / bell.sum() ** 0.5), np.log(box[2:]) - self._usual[family]]
            alike = np.tile(alike, (own.sum(), 1))
            offsets = (2 * away[own] / box[2:]).clip(-4, 4)
            targets[own, family] = np.c_[bell[own], alike[:, 0], offsets, alike[:, 1:]]
        return torch.from_numpy(targets)


def _places(rows: int, columns: int) -> np.ndarray:
    """(rows, columns, 2) the x and y of each cell."""
    return (np.indices((rows, columns))[::-1].transpose(1, 2, 0) + 0.5) * CELL


def _loss(output: Tensor, targets: Tensor) -> Tensor:
    """Each family counts the same, however rare."""
    logits, bell, weight = output[:, :, 0], targets[:, :, 0], targets[:, :, 1]
    wanted = (bell / 0.7).clamp(max=1)
    surprise = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    scoring = surprise * (logits.sigmoid() - wanted).abs()
    placing = (output[:, :, 1:] - targets[:, :, 2:]).abs().sum(2) * bell
    return (
        ((scoring + placing) * weight).sum((0, 2, 3)) / (bell * weight).sum((0, 2, 3)).clamp(min=4)
    ).mean()


class _Windows:
    """Draws equal parts of views: most of them round an object, of each family in turn."""

    def __init__(self, views: Sequence[View], targets: list[Tensor]) -> None:
        self._views, self._targets = views, targets
        self._random = np.random.default_rng(len(views))
        self._shape = np.min([(WINDOW, WINDOW), *(view.maps[-1].shape[1::-1] for view in views)], axis=0)
        objects: dict[int, list[tuple[int, np.ndarray]]] = {}
        for at, view in enumerate(views):
            for centre, family in zip(centres(view.boxes), view.families, strict=True):
                objects.setdefault(family, []).append((at, centre))
        self._objects = list(objects.values())

    def batch(self) -> list[Tensor]:
        """The four maps, then the targets."""
        return [torch.stack(parts) for parts in zip(*(self._draw() for _ in range(BATCH)), strict=True)]

    def _draw(self) -> list[Tensor]:
        random = self._random
        if random.random() < ON_OBJECTS:
            objects = self._objects[random.integers(len(self._objects))]
            at, point = objects[random.integers(len(objects))]
        else:
            at = int(random.integers(len(self._views)))
            point = size_of_maps(self._views[at].maps) * random.uniform(size=2)
        maps = self._views[at].maps
        corner = np.rint(point / STRIDES[-1] - self._shape * random.uniform(0.2, 0.8, 2)).astype(int)
        corner = corner.clip(0, maps[-1].shape[1::-1] - self._shape)
        parts = []
        for values, stride in zip([*maps, self._targets[at]], [*STRIDES, CELL], strict=True):
            left, top, right, bottom = np.r_[corner, corner + self._shape] * (STRIDES[-1] // stride)
            parts.append(values[top:bottom, left:right])
        return parts
