"""How unlike the labelled frames a picture is: in any one place, or in its light."""

from collections.abc import Sequence
from typing import NamedTuple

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
MIN_TURNS = 64
WIDTH = 2 * WIDTHS[1] + 12
COLOUR_STEP = 12  # grey levels that count as much as a feature's deviation
SPOT = 3  # cells each way
# For cells and for the light.
MARGINS = (1.3, 3.0)  # times what seven in ten unseen frames stay under
MIN_LIMITS = (2.0, 0.06)  # deviations; natural logarithms of a colour's level


class Look(NamedTuple):
    cells: Tensor  # (rows, columns, WIDTH)
    light: Tensor  # (3,) logarithms of the mean colour


def colours_of(picture: Picture) -> Tensor:
    """(rows, columns, 3) at half of a cell."""
    shrink = 2 / CELL
    return torch.from_numpy(cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))


def look_of(maps: Maps, colours: Tensor) -> Look:
    fine = functional.avg_pool2d(maps[1].permute(2, 0, 1).float(), 2).permute(1, 2, 0)
    quarters = functional.pixel_unshuffle(colours.permute(2, 0, 1), 2).permute(1, 2, 0)
    cells = [fine / STEPS, maps[2][..., : WIDTHS[1]] / STEPS, (quarters.float() - 128) / COLOUR_STEP]
    return Look(torch.cat(cells, dim=2), (colours.float().mean((0, 1)) + 10).log())


def _nearest(cells: Tensor, memory: Tensor) -> Tensor:
    products = torch.addmm(memory.square().sum(1), cells, memory.T, alpha=-2)
    return (products.amin(1) + cells.square().sum(1)).clamp(min=0).sqrt()


class Novelty(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.cells: Tensor = nn.Buffer(torch.zeros(REMEMBERED_CELLS, WIDTH))
        self.lights: Tensor = nn.Buffer(torch.zeros(REMEMBERED_LIGHTS, 3))
        self.limits: Tensor = nn.Buffer(torch.ones(2))

    def forward(self, look: Look) -> tuple[float, Floats]:
        """The level, and the strangest spot."""
        distances, spot = self._distances(look)
        return float((distances / self.limits).max()), spot

    def fit(self, views: Sequence[View], held_out: set[int]) -> None:
        """Sets the limits by the held-out frames, or else by every fourth, and then remembers those too."""
        looks = {view.example: look_of(view.maps, view.colours) for view in views if view.colours is not None}
        held_out = held_out or set(list(looks)[1::4])
        self._remember([look for at, look in looks.items() if at not in held_out])
        usual = torch.stack([self._distances(looks[at])[0] for at in held_out] or [torch.zeros(2)])
        self.limits = (usual.quantile(0.7, dim=0) * torch.tensor(MARGINS)).maximum(torch.tensor(MIN_LIMITS))
        self._remember(list(looks.values()))

    def _distances(self, look: Look) -> tuple[Tensor, Floats]:
        apart = _nearest(look.cells.flatten(0, 1), self.cells).view(1, *look.cells.shape[:2])
        apart = functional.avg_pool2d(apart, 2, 1)[0]
        row, column = np.unravel_index(int(apart.argmax()), apart.shape)
        spot = CELL * np.array([column + 1 - SPOT / 2, row + 1 - SPOT / 2, SPOT, SPOT])
        return torch.stack([apart.max(), (self.lights - look.light).abs().amax(1).min()]), spot

    def _remember(self, looks: Sequence[Look]) -> None:
        """Each frame in turn adds the cells that are least like those that are remembered so far."""
        self.lights = torch.stack([look.light for look in looks])[torch.arange(len(self.lights)) % len(looks)]
        turns = np.resize(np.random.default_rng(0).permutation(len(looks)), max(MIN_TURNS, len(looks)))
        memory = looks[0].cells[0, :1]
        for done, turn in enumerate(turns.tolist()):
            cells = looks[turn].cells.flatten(0, 1)
            apart = _nearest(cells, memory)
            added = []
            for _ in range((REMEMBERED_CELLS - len(memory)) // (len(turns) - done)):
                added.append(cells[apart.argmax()])
                apart = apart.minimum((cells - added[-1]).norm(dim=1))
            memory = torch.cat([memory, torch.stack(added)])
        self.cells = memory
