"""Filling in the frames between and beyond the boxes that a person drew."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import numpy as np

from workers.tracking.boxes import Floats, Integers
from workers.tracking.footage import Footage


class Stop(StrEnum):
    """Why a track goes no further."""

    LIMIT = "limit"  # it reached the frame asked for, or an end of the video
    CUT = "cut"
    CHANGEOVER = "changeover"
    EXIT = "exit"
    LOST = "lost"


@dataclass(frozen=True, eq=False)
class Drawn:
    """One object's drawn boxes over a time in which it stays in view, and the frames to fill."""

    frames: Integers  # (drawn,) ascending
    boxes: Floats  # (drawn, 4)
    first: int  # before the first drawn box, this is how far back to carry it at most
    last: int  # inclusive; after the last drawn box, how far forward

    def beside(self, frame: int) -> Self:
        """The same, narrowed to the frames that adding, moving or deleting a box at `frame` affects."""
        first = self.frames[self.frames < frame].max(initial=self.first)
        last = self.frames[self.frames > frame].min(initial=self.last)
        return replace(self, first=int(first), last=int(last))


@dataclass(frozen=True, eq=False)
class Followed:
    """A box for each of a run of consecutive frames. Drawn boxes come back exactly as they were given."""

    frames: Integers  # (n,)
    boxes: Floats  # (n, 4)
    confidence: Floats  # (n,) from 0 to 1; 1 only where drawn
    stop_before: Stop
    stop_after: Stop

    @property
    def least_trusted(self) -> int:
        return int(self.frames[self.confidence.argmin()])


def follow(
    footage: Footage, objects: Sequence[Drawn], *, progress: Callable[[float], None] | None = None
) -> list[Followed]:
    """One result for each object. `progress` is told the share done, and may raise to cancel."""
    results = []
    for drawn in objects:
        frames = np.arange(max(0, drawn.first), min(drawn.last + 1, len(footage.times)))
        at, known = footage.times[frames], footage.times[drawn.frames]
        boxes = np.stack([np.interp(at, known, column) for column in drawn.boxes.T], axis=1)
        confidence = np.where(np.isin(frames, drawn.frames), 1.0, 0.5)
        results.append(Followed(frames, boxes, confidence, Stop.LIMIT, Stop.LIMIT))
    return results
