"""The backbone's maps, reduced to the directions in which one project's pictures vary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from workers.detection.backbone import CHANNELS, STRIDES, Guesses
from workers.detection.records import Label
from workers.detection.views import Variation
from workers.tracking.boxes import Floats

WIDTHS = (32, 64, 128, 192)
STEPS = 16  # to a standard deviation, as maps are kept in 8 bits
CELLS = 1024  # sampled from each map, and as many again from its boxes

Maps = list[Tensor]  # (rows, columns, width) int8, at each stride


@dataclass(frozen=True)
class View:
    """What training keeps of a scene."""

    example: int
    maps: Maps
    labels: Sequence[Label]
    boxes: Floats
    families: np.ndarray  # of the labels
    variation: Variation
    # Only a plain view has these.
    guesses: Guesses | None
    colours: Tensor | None


def size_of_maps(maps: Maps) -> Floats:
    """The picture's width and height."""
    return np.array(maps[0].shape[1::-1], float) * STRIDES[0]


def whitening(cells: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """The mean, and (channels, width) main directions, scaled to nearly equal variance."""
    variances, directions = torch.linalg.eigh(torch.cov(cells.T, correction=0))
    variances, directions = variances.flip(0)[:width].clamp(min=0), directions.flip(1)[:, :width]
    return cells.mean(0), directions / (variances + 0.1 * variances.mean() + 1e-6).sqrt()


def sampled_cells(maps: list[Tensor], boxes: Floats) -> list[Tensor]:
    """(cells, channels) from each map. Every box weighs the same, however small."""
    random = np.random.default_rng(0)
    whole = np.r_[0, 0, size_of_maps(maps)][None]
    regions = np.vstack([random.choice(each, CELLS) for each in (whole, boxes) if len(each)])
    points = regions[:, :2] + regions[:, 2:] * random.uniform(size=(len(regions), 2))
    cells = []
    for values, stride in zip(maps, STRIDES, strict=True):
        columns, rows = np.minimum(np.rint(points / stride).astype(int), np.array(values.shape[1::-1]) - 1).T
        cells.append(values[rows, columns])
    return cells


class Reduction(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.levels = nn.ModuleList(map(nn.Linear, CHANNELS, WIDTHS)).requires_grad_(False)

    def fit(self, samples: Iterable[list[Tensor]]) -> None:
        """From the `sampled_cells` of some pictures."""
        for level, cells, width in zip(self.levels, zip(*samples, strict=True), WIDTHS, strict=True):
            mean, directions = whitening(torch.cat(cells), width)
            level.load_state_dict({"weight": STEPS * directions.T, "bias": -STEPS * mean @ directions})

    def forward(self, maps: list[Tensor]) -> Maps:
        return [
            level(values).round_().clamp_(-127, 127).to(torch.int8)
            for level, values in zip(self.levels, maps, strict=True)
        ]
