"""A simulated annotator, who draws the first box and then always the worst frame."""

import time
from dataclasses import dataclass

import numpy as np

from workers.tracking import Drawn, follow
from workers.tracking.boxes import centres, interpolated, overlap

GOOD_OVERLAP = 0.7


class Work:
    """One span's boxes so far. A frame with no box holds NaN."""

    def __init__(self, truth):
        self.truth = truth
        self.boxes = np.full_like(truth.boxes, np.nan)
        self.keys = []

    def draw(self):
        """Draws one more box and returns its frame, or None if every frame is good."""
        missing = np.flatnonzero(np.isnan(self.boxes[:, 0]))
        if len(missing):
            key = missing[-1] if self.keys else 0
        else:
            overlaps = overlap(self.boxes, self.truth.boxes)
            if overlaps.min() >= GOOD_OVERLAP:
                return None
            # Of frames that miss altogether, the worst is the one that misses by most.
            distances = np.linalg.norm(centres(self.boxes) - centres(self.truth.boxes), axis=1)
            key = np.lexsort((-distances, overlaps))[0]
        self.keys = sorted([*self.keys, key])
        return int(self.truth.frames[key])

    def drawn(self):
        frames = self.truth.frames
        return Drawn(frames[self.keys], self.truth.boxes[self.keys], int(frames[0]), int(frames[-1]))


def draw_with_interpolation(footage, spans):
    works = [Work(span) for span in spans]
    for work in works:
        times = footage.times[work.truth.frames]
        while work.draw() is not None:
            reach = slice(work.keys[-1] + 1)
            work.boxes[reach] = interpolated(times[reach], times[work.keys], work.truth.boxes[work.keys])
    return sum(len(work.keys) for work in works)


@dataclass
class Effort:
    drawn: int = 0
    computed: int = 0  # boxes, counted again each time that they are re-fitted
    seconds: float = 0.0  # of processor time


def draw_with_tracker(footage, spans):
    """Each round corrects every span that needs it once, and re-fits them together."""
    effort, works = Effort(), [Work(span) for span in spans]
    while corrected := [(work, frame) for work in works if (frame := work.draw()) is not None]:
        works = [work for work, _ in corrected]
        asked = [work.drawn().beside(frame) for work, frame in corrected]
        started = time.process_time()
        results = follow(footage, asked)
        effort.seconds += time.process_time() - started
        for work, drawn, followed in zip(works, asked, results, strict=True):
            start = work.truth.frames[0]
            work.boxes[drawn.first - start : drawn.last + 1 - start] = np.nan
            work.boxes[followed.frames - start] = followed.boxes
            effort.drawn += 1
            effort.computed += int((followed.confidence < 1).sum())
    return effort
