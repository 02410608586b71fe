"""Which frames of a clip are worth the encoder's time."""

import numpy as np

from workers.video.likeness import difference, is_blank, novelty
from workers.video.scan import Glimpse

# A clip gets a second frame only if it is this long and its picture changes this much.
SECOND_SAMPLE_S = 3.0
NEW_CONTENT_NOVELTY = 0.75


def choose_samples(glimpses: list[Glimpse]) -> list[Glimpse]:
    """The most typical glimpse first, then any that shows something which it does not."""
    glimpses = [g for g in glimpses if not g.stand_in] or glimpses
    glimpses = [g for g in glimpses if not is_blank(g.sketch)] or glimpses
    distances = np.array([[difference(a.sketch, b.sketch) for b in glimpses] for a in glimpses])
    typical = int(distances.sum(axis=1).argmin())
    other = int(distances[typical].argmax())
    if (
        glimpses[-1].seconds - glimpses[0].seconds >= SECOND_SAMPLE_S
        and novelty(glimpses[typical].sketch, glimpses[other].sketch) > NEW_CONTENT_NOVELTY
    ):
        return [glimpses[typical], glimpses[other]]
    return [glimpses[typical]]
