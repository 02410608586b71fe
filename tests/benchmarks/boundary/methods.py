"""Ways to spend points. Each yields the points placed so far and the mask that they gave."""

import cv2
import numpy as np

from tests.benchmarks.boundary.annotator import BOX_POINTS


def by_both(refinement, step, random):
    """The product's own choice."""
    return step.region and step.region.window


def by_uncertainty(refinement, step, random):
    candidates = refinement.candidates
    return step.region and _window(candidates, candidates.gains.argmax())


def by_cost(refinement, step, random):
    candidates = refinement.candidates
    unchecked = _unchecked(candidates)
    return _window(candidates, unchecked[candidates.costs[unchecked].argmin()]) if len(unchecked) else None


def at_random(refinement, step, random):
    """A random size, then a random place: small windows far outnumber large ones."""
    candidates = refinement.candidates
    unchecked = _unchecked(candidates)
    if not len(unchecked):
        return None
    sides = candidates.windows[unchecked, 2:].max(1)
    return _window(candidates, random.choice(unchecked[sides == random.choice(np.unique(sides))]))


def _unchecked(candidates):
    """Windows with a fair stretch of boundary still to check, so that these choices waste nothing on empty ones."""
    fair = np.minimum(candidates.windows[:, 2:].min(1), candidates.lengths.max()) / 2
    return np.flatnonzero(candidates.lengths > fair)


def _window(candidates, number):
    return tuple(candidates.windows[number].tolist())


def trace_regions(refinement, annotator, choose, random):
    inputs, points = [], BOX_POINTS
    while True:
        step = refinement.after(inputs)
        yield points, step.mask
        if not (window := choose(refinement, step, random)):
            return
        trace, cost = annotator.trace(window)
        inputs.append(trace)
        points += cost


def click_with_sam(segmenter, embedding, box, annotator, shape):
    """As SAM's authors do: its best answer to the box, then its single answer to every click and its last logits."""
    features, (x, y, width, height) = segmenter.open(embedding), box
    points, labels, previous = [(x, y), (x + width, y + height)], [2, 3], None
    while True:
        places = np.divide(points, shape[::-1])
        logits, overlaps = segmenter.sam.decode(features, places, np.array(labels), previous)
        previous = logits[overlaps.argmax() if previous is None else 0]
        mask = cv2.resize(previous, shape[::-1], interpolation=cv2.INTER_CUBIC) > 0
        yield len(points), mask
        if not annotator.error(mask):
            return
        click = annotator.click(mask)
        points.append(click.point)
        labels.append(int(click.inside))
