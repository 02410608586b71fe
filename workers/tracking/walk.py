"""Carrying one drawn box through the frames in one direction, and knowing when to stop."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from workers.tracking.boxes import Floats, clipped, to_boxes
from workers.tracking.follower import Follower, Sighting
from workers.tracking.footage import SHORTEST_STEP_S
from workers.tracking.patches import View

DOUBT = 0.4  # of trust
PATIENCE_S = 1.0  # an object may be hidden for this long
LAST_PIXELS = 4  # of an object that is leaving the picture
PAUSE_S = 5.0  # between two frames: the recording was stopped


class Stop(StrEnum):
    """Why a track goes no further."""

    LIMIT = "limit"  # it reached the frame asked for, or an end of the video
    CUT = "cut"
    CHANGEOVER = "changeover"
    EXIT = "exit"
    LOST = "lost"


@dataclass(frozen=True)
class Trail:
    """What a walk saw: the fields of `Sighting` for each frame, the drawn one first."""

    elapsed: Floats  # seconds
    poses: Floats
    outlines: Floats
    trust: Floats
    likeness: Floats
    reshaped: Floats

    @classmethod
    def of(cls, elapsed: list[float], sightings: list[Sighting]) -> Self:
        return cls(np.array(elapsed), *(np.array(column) for column in zip(*sightings, strict=True)))


class Walk:
    """With a `goal`, the pose drawn on the last of `frames`, it goes all the way. Without, it may stop."""

    def __init__(
        self, frames: range, times: Floats, start: Floats, goal: Floats | None, at_end: Stop = Stop.LIMIT
    ) -> None:
        self.frames, self.goal, self._times, self._at_end = frames, goal, times, at_end
        self.stop: Stop | None = at_end if len(frames) == 1 else None
        self._follower: Follower | None = None
        self._elapsed = [0.0]
        self._sightings = [Sighting(start, start, 1.0, 1.0, 0.0)]
        self._sure = 0  # the last step at which the object was seen

    def trail(self) -> Trail:
        return Trail.of(self._elapsed, self._sightings)

    def step(self, view: View) -> None:
        """Takes the next of `frames`."""
        if self._follower is None:
            self._follower = Follower(view, self._sightings[0].pose, bold=self.goal is not None)
            return
        n = len(self._sightings)
        seconds = max(self._between(n - 1, n), SHORTEST_STEP_S)
        sighting = self._follower.step(view, seconds)
        self._sightings.append(sighting)
        self._elapsed.append(self._elapsed[-1] + seconds)
        if self.goal is None:
            self._look_out(view, n, seconds)
        else:
            left, start = self._between(n, -1) + seconds, self._sightings[0].pose
            along = self._elapsed[-1] / (self._elapsed[-1] + self._between(n, -1))
            size = start[2:] + along * (self.goal[2:] - start[2:])
            self._follower.guide(size, (self.goal[:2] - sighting.pose[:2]) / left, sighting.trust, seconds)
        if self.stop is None and n + 1 == len(self.frames):
            self._end(n + 1, self._at_end)

    def meet_cut(self, frame: int) -> None:
        """`frame` is the first of another shot. The news may come after the walk has passed it."""
        if frame in self.frames[1 : len(self._sightings) + 2] and (count := self.frames.index(frame)):
            self._end(count, Stop.CUT)

    def _between(self, a: int, b: int) -> float:
        return abs(float(self._times[self.frames[b]] - self._times[self.frames[a]]))

    def _look_out(self, view: View, n: int, seconds: float) -> None:
        box = to_boxes(self._sightings[n].pose)
        shown = clipped(box, view.size)[2:]
        if self._sightings[n].trust >= DOUBT:
            self._sure = n
        if seconds > PAUSE_S:
            self._end(n, Stop.CUT)
        elif (shown < np.minimum(LAST_PIXELS, box[2:] / 2 + 0.5)).any() and (shown < 0.99 * box[2:]).any():
            # A box that only coasted out of the picture says nothing about where the object went.
            last = to_boxes(self._sightings[self._sure].pose)
            left = (clipped(last, view.size)[2:] < 0.99 * last[2:]).any() or self._sure >= n - 2
            self._end(*((n, Stop.EXIT) if left else (self._sure + 1, Stop.LOST)))
        elif self._elapsed[n] - self._elapsed[self._sure] > PATIENCE_S:
            self._end(self._sure + 1, Stop.LOST)

    def _end(self, count: int, stop: Stop) -> None:
        del self._sightings[count:], self._elapsed[count:]
        self.stop, self._follower = stop, None
