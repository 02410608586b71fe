"""One object's place, speed and look, from one frame to the next."""

from math import exp, sqrt
from typing import NamedTuple

import numpy as np

from workers.tracking.appearance import Appearance
from workers.tracking.boxes import Floats
from workers.tracking.patches import Patch, View
from workers.tracking.search import best_shift, first_leap
from workers.tracking.silhouette import Silhouette

# Seconds over which each is remembered.
LOOK_S, USUAL_LIKENESS_S, VELOCITY_S, OUTLINE_S, GUIDE_S = 0.3, 0.4, 0.25, 0.33, 0.67
LONGEST_BEAT_S = 0.05  # at low frame rates, one frame must not overwrite what is remembered
NO_TRUST, FULL_TRUST = 0.45, 0.8  # shares of the usual likeness
SETTLING_FRAMES = 6  # the silhouette's first frames show how it differs from what a person draws
SIZE_SLACK, CENTRE_SLACK = 0.1, 0.125  # of the box; within these the silhouette does not move it
RIGID_LIKENESS = 0.85  # with the drawn picture; an object this like it has kept its shape


class Sighting(NamedTuple):
    pose: Floats  # from the matched filter
    outline: Floats  # the silhouette's pose
    trust: float  # from 0 to 1
    likeness: float
    reshaped: float  # from 0 to 1: how far the object has turned or bent since it was drawn


class Follower:
    """`bold` keeps learning a look that it doubts, which suits a path that will be checked at its far end."""

    def __init__(self, view: View, pose: Floats, *, bold: bool) -> None:
        self._pose = pose
        self._first: tuple[View, Patch] | None = view, (patch := Patch(view, pose))
        self._look = Appearance(patch)
        self._shape = Silhouette(patch, self._look.belonging(patch))
        self._least_learning = 0.25 if bold else 0.0
        self._steps = 0
        self._velocity = np.zeros(2)  # pixels a second
        self._surprise = 0.15  # the usual error of a prediction, in boxes
        self._unseen_s = 0.0
        self._usual_likeness = 0.0
        self._outline_bias = np.zeros(4)

    def step(self, view: View, seconds: float) -> Sighting:
        self._steps += 1
        beat = min(seconds, LONGEST_BEAT_S)
        if self._first:
            self._velocity = first_leap(self._first[0], view, self._first[1], seconds) / seconds
            self._first = None
        pose = self._pose.copy()
        pose[:2] += self._velocity * seconds
        scale = exp(pose[2:].mean())
        expected = Patch(view, pose.copy())
        reach = (3 * self._surprise + 0.03 + 0.3 * self._unseen_s) * scale
        shift = best_shift(expected, self._look.respond(expected), reach)
        patch = Patch(view, pose + np.append(shift, (0, 0)))
        likeness = self._look.likeness(patch)
        # A sliver at the picture's edge looks much the same wherever it is cut.
        trust = self._judge(likeness, beat) * min(1.0, float(patch.core.sum()) / 25)
        reshaped = min(1, max(0, (RIGID_LIKENESS - self._look.likeness_to_drawn(patch)) / 0.2))
        self._learn_motion(shift, scale, trust, seconds)
        pose[:2] += trust * shift
        pose[2:] += trust * 1.5 * self._look.growth(patch).clip(-0.06, 0.06)  # one step falls short
        self._shape.advance(patch, self._look.belonging(patch), max(trust, self._least_learning))
        self._look.learn(patch, self._shape.mask, max(trust, self._least_learning) * _rate(beat, LOOK_S))
        outline = self._shape.outline()
        pose += self._towards(outline, patch, trust * reshaped, beat)
        pose[2:] = pose[2:].clip(0, np.log(2 * view.size))
        self._pose = pose
        return Sighting(pose.copy(), outline, trust, likeness, reshaped)

    def guide(self, log_size: Floats, velocity: Floats, trust: float, seconds: float) -> None:
        """Leans towards the size, and when in doubt the velocity, that lead to the next drawn box."""
        beat = min(seconds, LONGEST_BEAT_S)
        self._pose[2:] += _rate(beat, GUIDE_S) * (log_size - self._pose[2:])
        self._velocity += (1 - trust) * beat * (velocity - self._velocity)

    def _judge(self, likeness: float, beat: float) -> float:
        if self._steps == 1:
            self._usual_likeness = max(0.4, 0.9 * likeness)
        trust = min(1, max(0, (likeness / self._usual_likeness - NO_TRUST) / (FULL_TRUST - NO_TRUST)))
        rate = max(0.6 / self._steps, _rate(beat, USUAL_LIKENESS_S)) * max(trust, 2 * self._least_learning)
        self._usual_likeness += rate * (max(likeness, 0.25) - self._usual_likeness)
        return trust

    def _learn_motion(self, shift: Floats, scale: float, trust: float, seconds: float) -> None:
        error = float(np.hypot(*shift)) / scale
        rate = max(1 / self._steps, _rate(min(seconds, 0.1), VELOCITY_S), min(0.7, 2 * error * trust**2))
        self._velocity += rate * trust * shift / seconds
        # The first shift is the object's speed, not a surprise.
        change = (error if self._steps > 1 else 0.045) ** 2 - self._surprise**2
        self._surprise = sqrt(self._surprise**2 + trust * max(0.15, 1 / (self._steps + 1)) * change)
        self._unseen_s = (self._unseen_s + seconds) * (1 - trust)

    def _towards(self, outline: Floats, patch: Patch, weight: float, beat: float) -> Floats:
        """(4,) the change of pose that keeps the box on a silhouette which is leaving it."""
        misfit = (outline - patch.pose) / np.append(patch.size, (1, 1))
        if self._steps <= SETTLING_FRAMES:
            self._outline_bias += misfit / SETTLING_FRAMES
            return np.zeros(4)
        misfit -= self._outline_bias
        cells = (np.sign(misfit[:2]) * (np.abs(misfit[:2]) * weight > CENTRE_SLACK)).astype(np.int64)
        if cells.any():
            self._look.recentre(cells)
        beyond = misfit[2:] - misfit[2:].clip(-SIZE_SLACK, SIZE_SLACK)
        return np.append(cells * patch.cell, weight * _rate(beat, OUTLINE_S) * beyond)


def _rate(seconds: float, memory_s: float) -> float:
    return 1 - exp(-seconds / memory_s)
