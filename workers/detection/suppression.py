"""Scored boxes: dropping those that repeat a better one, and pairing them with others."""

from typing import NamedTuple

import numpy as np

from workers.boxes import overlap
from workers.tracking.boxes import Floats, Integers

SAME_OBJECT = 0.5  # intersection over union


class Candidates(NamedTuple):
    boxes: Floats  # (n, 4)
    scores: Floats  # (n,)


def suppressed(candidates: Candidates, limit: float = SAME_OBJECT) -> Candidates:
    """Best first."""
    order = np.argsort(-candidates.scores, kind="stable")
    boxes, kept = candidates.boxes[order], np.ones(len(order), bool)
    for at, repeated in enumerate(overlap(boxes[:, None], boxes) > limit):
        if kept[at]:
            kept[at + 1 :] &= ~repeated[at + 1 :]
    return Candidates(boxes[kept], candidates.scores[order][kept])


def paired(boxes: Floats, others: Floats) -> Integers:
    """Each box in turn takes the free one of `others` that it overlaps most, or -1 if none does enough."""
    partners = np.full(len(boxes), -1)
    overlaps = overlap(boxes[:, None], others)
    for at in np.flatnonzero((overlaps >= SAME_OBJECT).any(axis=1)):
        if overlaps[at].max() >= SAME_OBJECT:
            partners[at] = overlaps[at].argmax()
            overlaps[:, partners[at]] = 0
    return partners
