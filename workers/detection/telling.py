"""Searching for the small part that sets some boxes apart from others.

Gradient descent from nothing would as soon settle on the backdrop of a rare answer's few examples.
"""

import torch
from torch import Tensor
from torch.nn import functional

from workers.tracking.boxes import Floats

SEED_BOXES = 8
SEEDS = 5  # cells of each
ROUNDS = 3
GAIN = 0.5  # logits for a standard deviation of a filter's response
MAX_PENALTY = 3  # logits, for a cell far from where the part usually is


def telling_cells(own: Tensor, others: Tensor, places: Floats, frames: int) -> tuple[Tensor, Tensor, Tensor]:
    """Filters that respond to a cell of every `own` box and to none of `others`, best first.

    Both are (boxes, cells, width) and whitened, and `own` come from this many frames. Gives the filters,
    their offsets, and (filters, cells) their leanings towards the `places` at which they respond.
    """
    seeds, grid = own[:SEED_BOXES], torch.from_numpy(places).float()
    strangeness = torch.cdist(seeds.flatten(0, 1), others[:16].flatten(0, 1)).amin(1).view(len(seeds), -1)
    filters = seeds.take_along_dim(strangeness.topk(SEEDS).indices[..., None], 1).flatten(0, 1)
    leanings = torch.zeros(len(filters), len(grid))
    for turn in range(ROUNDS + 1):
        filters = GAIN * functional.normalize(filters, dim=1)
        (ours, here), (theirs, there) = ((part @ filters.T + leanings.T).max(1) for part in (own, others))
        if turn < ROUNDS:
            found, rivals = (
                part.take_along_dim(at[..., None], 1) for part, at in ((own, here), (others, there))
            )
            filters = found.mean(0) - rivals.mean(0)
            leanings = _leanings(grid[here], grid, frames)
    spread = ours.std(0, correction=0) + theirs.std(0, correction=0) + 0.1
    ranked = ((ours.mean(0) - theirs.mean(0)) / spread).argsort(descending=True)
    return filters[ranked], -(ours.mean(0) + theirs.mean(0))[ranked] / 2, leanings[ranked]


def _leanings(found_at: Tensor, grid: Tensor, frames: int) -> Tensor:
    """From (boxes, filters, 2). A few frames may agree by chance, so they narrow it less."""
    centre = found_at.median(0).values
    spread = 1.5 * (found_at - centre).abs().median(0).values + 0.08 + 0.4 / frames
    return -((grid - centre[:, None]) / spread[:, None]).square().sum(2).div(2).clamp(max=MAX_PENALTY)
