"""A second opinion on families that DETR already knows, such as people and cars.

A few dozen frames cannot show every pose and backdrop. They can show which of its classes is meant, how
boxes are drawn here, and how far to trust it at each size.
"""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression, Ridge
from torch import nn

from workers.boxes import overlap
from workers.detection.backbone import Guesses
from workers.detection.features import View, size_of_maps
from workers.detection.plan import Family
from workers.detection.suppression import Candidates, paired, suppressed
from workers.tracking.boxes import Floats, clipped, to_boxes, to_poses

CLASSES = 91
MIN_PROBABILITY = 0.005
MIN_MATCHES = 10
MIN_SHARE = 0.1  # of the matched guesses' probability, for a class to be meant
MIN_FOUND = 0.4  # of the labels, as a sum of probabilities
DUPLICATE = 0.7  # DETR seldom repeats itself, so it may keep boxes that overlap more
AGREEMENT = 0.35  # the overlap from which the two opinions may mean one object
OWN_BOX = 0.4  # the locator's weight beside DETR's: it misjudges sizes that it has not seen
CUES = 5


class Everyday(nn.Module):
    def __init__(self, family: Family) -> None:
        super().__init__()
        self._usual = np.log([family.width, family.height])
        self.meant = nn.Buffer(torch.zeros(CLASSES))  # all zero: this opinion is not asked
        self.redrawing = nn.Buffer(torch.zeros(CUES, 4, dtype=torch.float64))
        self.trust = nn.Buffer(torch.zeros(CUES, dtype=torch.float64))

    @property
    def asked(self) -> bool:
        return bool(self.meant.any())

    def dismiss(self) -> None:
        self.meant.zero_()

    def fit(self, views: Sequence[View], family: int) -> None:
        """Stays dismissed unless DETR finds a fair share of the family's labels."""
        self.dismiss()
        frames = [
            (view.guesses, size_of_maps(view.maps), view.boxes[view.families == family])
            for view in views
            if view.guesses
        ]
        mass = np.zeros(CLASSES)
        for (probabilities, boxes), _, truth in frames:
            order = np.argsort(-probabilities.max(axis=1))
            mass += probabilities[order][paired(boxes[order], truth) >= 0].sum(axis=0)
        meant = mass > MIN_SHARE * mass.sum()
        if mass[meant].sum() < max(MIN_MATCHES, MIN_FOUND * sum(len(truth) for *_, truth in frames)):
            return
        self.meant.copy_(torch.from_numpy(meant))

        cues, changes = [], []
        for guesses, size, truth in frames:
            raw = self._raw(guesses, size)
            partners = paired(raw.boxes, truth)
            change = to_poses(truth[partners[partners >= 0]]) - to_poses(raw.boxes[partners >= 0])
            change[:, :2] /= raw.boxes[partners >= 0, 2:]
            cues.append(self._cues(raw)[partners >= 0])
            changes.append(change)
        ridge = Ridge(fit_intercept=False).fit(np.vstack(cues), np.vstack(changes))
        self.redrawing.copy_(torch.from_numpy(ridge.coef_.T))

        # One imagined guess of each outcome, as DETR may have been right every time.
        cues, right = [np.array([[1, -1, 0, 0, 0], [1, 1, 0, 0, 0]])], [np.array([False, True])]
        for guesses, size, truth in frames:
            raw = self._raw(guesses, size)
            cues.append(self._cues(raw))
            right.append(paired(self._redrawn(raw, size), truth) >= 0)
        fitted = LogisticRegression(fit_intercept=False).fit(np.vstack(cues), np.concatenate(right))
        self.trust.copy_(torch.from_numpy(fitted.coef_[0]))

    def joined(self, own: Candidates, guesses: Guesses, size: Floats) -> Candidates:
        """The mean of both opinions. One that has no box there gives a score of 0."""
        raw = self._raw(guesses, size)
        boxes, scores = self._redrawn(raw, size), expit(self._cues(raw) @ self.trust.numpy())
        overlaps = overlap(boxes[:, None], own.boxes)
        merits = (overlaps > AGREEMENT) * overlaps * np.sqrt(scores[:, None] * own.scores)
        pairs = np.array(linear_sum_assignment(merits, maximize=True))
        both, partners = pairs[:, merits[*pairs] > 0]
        pull = OWN_BOX * own.scores[partners]
        boxes[both] += (own.boxes[partners] - boxes[both]) * (pull / (pull + scores[both]))[:, None]
        scores[both] += own.scores[partners]
        alone = np.setdiff1d(np.arange(len(own.scores)), partners)
        joint = Candidates(np.vstack([boxes, own.boxes[alone]]), np.r_[scores, own.scores[alone]] / 2)
        return suppressed(joint, DUPLICATE)

    def _raw(self, guesses: Guesses, size: Floats) -> Candidates:
        scores = guesses[0] @ self.meant.numpy()
        likely = scores > MIN_PROBABILITY
        return suppressed(
            Candidates(clipped(guesses[1][likely], size), scores[likely].astype(float)), DUPLICATE
        )

    def _cues(self, raw: Candidates) -> Floats:
        width, height = (np.log(raw.boxes[:, 2:]) - self._usual).T
        sureness = logit(raw.scores.clip(max=0.9999)) / 3
        return np.c_[np.ones(len(width)), sureness, width - height, height.clip(max=0), height.clip(0, 0.5)]

    def _redrawn(self, raw: Candidates, size: Floats) -> Floats:
        change = self._cues(raw) @ self.redrawing.numpy()
        change[:, :2] *= raw.boxes[:, 2:]
        return clipped(to_boxes(to_poses(raw.boxes) + change), size)
