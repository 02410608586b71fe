"""How unlike the labelled frames a picture is: in any one place, or in its light."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from workers.detection.backbone import STRIDES
from workers.detection.features import STEPS, WIDTHS, Maps, View
from workers.detection.records import Picture
from workers.tracking.boxes import Floats

CELL = STRIDES[2]
REMEMBERED_CELLS = 2048
REMEMBERED_LIGHTS = 1024
MAX_FRAMES = 100  # from which cells are remembered
SPOT = 3  # cells each way
CELL_MARGIN = 1.3  # over what three in four unseen ordinary frames reach
LIGHT_MARGIN = 3
MIN_LIMITS = (2.0, 0.06)  # deviations; natural logarithms of a colour's level


def light_of(picture: Picture) -> Tensor:
    return (torch.tensor(cv2.mean(picture)[:3]) + 10).log()


def _cells(maps: Maps) -> Tensor:
    """(rows, columns, 2 * WIDTHS[1])"""
    fine = functional.avg_pool2d(maps[1].permute(2, 0, 1).float(), 2).permute(1, 2, 0)
    return torch.cat([fine, maps[2][..., : WIDTHS[1]]], dim=2) / STEPS


def _nearest(cells: Tensor, memory: Tensor) -> Tensor:
    products = torch.addmm(memory.square().sum(1), cells, memory.T, alpha=-2)
    return (products.amin(1) + cells.square().sum(1)).clamp(min=0).sqrt()


class Novelty(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.cells = nn.Buffer(torch.zeros(REMEMBERED_CELLS, 2 * WIDTHS[1]))
        self.lights = nn.Buffer(torch.zeros(REMEMBERED_LIGHTS, 3))
        self.limits = nn.Buffer(torch.ones(2))

    def forward(self, maps: Maps, light: Tensor) -> tuple[float, Floats]:
        """The level, and the strangest spot."""
        distances, spot = self._distances(maps, light)
        return float((distances / self.limits).max()), spot

    def fit(self, views: Sequence[View], held_out: set[int]) -> None:
        """Sets the limits by the held-out frames, or else by every fourth, and then remembers those too."""
        frames = [(view.example, view.maps, view.light) for view in views if view.light is not None]
        held_out = held_out or {example for example, *_ in frames[1::4]}
        self._remember([frame[1:] for frame in frames if frame[0] not in held_out])
        usual = [self._distances(*frame[1:])[0] for frame in frames if frame[0] in held_out] or [
            torch.zeros(2)
        ]
        limits = torch.stack(usual).quantile(0.75, dim=0) * torch.tensor([CELL_MARGIN, LIGHT_MARGIN])
        self.limits = limits.maximum(torch.tensor(MIN_LIMITS))
        self._remember([frame[1:] for frame in frames])

    def _distances(self, maps: Maps, light: Tensor) -> tuple[Tensor, Floats]:
        cells = _cells(maps)
        apart = _nearest(cells.flatten(0, 1), self.cells).view(1, *cells.shape[:2])
        apart = functional.avg_pool2d(apart, 2, 1)[0]
        row, column = np.unravel_index(int(apart.argmax()), apart.shape)
        spot = CELL * np.array([column + (1 - SPOT) / 2, row + (1 - SPOT) / 2, SPOT, SPOT])
        return torch.stack([apart.max(), (self.lights - light).abs().amax(1).min()]), spot

    def _remember(self, frames: Sequence[tuple[Maps, Tensor]]) -> None:
        """Each frame in turn adds the cells that are least like those that are remembered so far."""
        self.lights = torch.stack([light for _, light in frames])[
            torch.arange(REMEMBERED_LIGHTS) % len(frames)
        ]
        order = np.random.default_rng(0).permutation(len(frames))[:MAX_FRAMES]
        turns = np.resize(order, max(32, 2 * len(order)))
        memory = _cells(frames[order[0]][0])[0, :1]
        for done, turn in enumerate(turns):
            cells = _cells(frames[turn][0]).flatten(0, 1)
            apart = _nearest(cells, memory)
            added = []
            for _ in range((REMEMBERED_CELLS - len(memory)) // (len(turns) - done)):
                added.append(cells[apart.argmax()])
                apart = apart.minimum((cells - added[-1]).norm(dim=1))
            memory = torch.cat([memory, torch.stack(added)])
        self.cells = memory
