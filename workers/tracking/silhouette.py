"""Which cells of a patch are the object, from its colours and from how it moves against its surroundings."""

import cv2
import numpy as np
from scipy.special import expit, logit

from workers.tracking.boxes import Floats
from workers.tracking.patches import CELLS, SIDE, Patch, Plane

# Weights in the log odds that a cell is the object.
LAST_FRAME, FLOW, WARP, COLOUR, BOX = 0.6, 1.6, 1.6, 1.1, 0.6
MAX_ODDS = 6
STRAY_CELLS = 0.3  # flow this far from a fitted motion counts half
THIN = 0.1  # a row or column with less than this share of the fullest counts in part
SPECK = 0.15  # of the largest piece

GRID = np.indices((CELLS, CELLS))[::-1].transpose(1, 2, 0).astype(np.float32)
TERMS = np.hstack([GRID.reshape(-1, 2) - (CELLS - 1) / 2, np.ones((CELLS**2, 1), np.float32)])
STIFFNESS = np.diag([40, 40, 0.01])


class Silhouette:
    def __init__(self, patch: Patch, belonging: Plane) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._flow.setPatchStride(5)
        self._flow.setGradientDescentIterations(8)
        self._patch = patch
        self._odds = 2 * (_box_odds(patch) + 2 * belonging - 1 + patch.core)

    @property
    def mask(self) -> Plane:
        return expit(self._odds) * self._patch.visible

    def advance(self, patch: Patch, belonging: Plane, rate: float) -> None:
        before, self._patch = self._patch, patch
        fine = self._flow.calc(patch.grey, before.grey, np.zeros((SIDE, SIDE, 2), np.float32))
        flow = np.asarray(cv2.resize(fine, (CELLS, CELLS), interpolation=cv2.INTER_AREA)) * (CELLS / SIDE)
        carried = _warp(self._odds, flow)
        was = expit(carried) * patch.visible
        own, ground = _shared_motion(flow, was * was), _shared_motion(flow, patch.around * (1 - was))
        from_own, from_ground = _length(flow - own), _length(flow - ground)
        noise = 0.1 + np.vdot(np.minimum(from_ground, 1), patch.around) / (patch.around.sum() + 1)
        errors = [_warp_error(before, patch, motion) for motion in (ground, own)]
        evidence = (
            FLOW * ((from_ground - from_own) / (_length(own - ground) + 2 * noise)).clip(-1, 1)
            # Ground that the object has just uncovered fits neither motion, so this speaks mostly against.
            + WARP * np.log(errors[0] / errors[1]).clip(-2, 0.7)
            + COLOUR * logit(belonging).clip(-3, 1.5)
            + BOX * np.minimum(_box_odds(patch) + 0.5, 0)
            - 0.2
        )
        odds = LAST_FRAME * carried + cv2.GaussianBlur(evidence, (3, 3), 0)
        self._odds += rate * (odds.clip(-MAX_ODDS, MAX_ODDS) - self._odds)

    def outline(self) -> Floats:
        """The pose of the box round the silhouette."""
        patch, mask = self._patch, self.mask
        count, pieces = cv2.connectedComponents((mask > 0.6).view(np.uint8))
        shares = np.bincount(pieces.ravel(), patch.core.ravel(), count)
        shares[0] = 0
        if shares.max() <= SPECK * patch.core.sum():
            return patch.pose
        solid = (shares > SPECK * shares.max())[pieces] * mask
        edges = np.empty((2, 2))
        for axis, places in enumerate(patch.places):
            profile = solid.sum(axis=axis)
            filled = np.minimum(profile / (THIN * profile.max()), 1)
            middle, half = filled @ places / filled.sum(), filled.sum() * (places[1] - places[0]) / 2
            # What lies outside the picture is taken to be as it was.
            hidden = places[~patch.in_picture[axis] & (np.abs(places) < 1)]
            shown = places[patch.in_picture[axis]]
            edges[axis] = (
                -1 if (hidden < shown[0]).any() else middle - half,
                1 if (hidden > shown[-1]).any() else middle + half,
            )
        spans = np.maximum(edges[:, 1] - edges[:, 0], 0.2) / 2
        return patch.pose + np.concatenate([edges.mean(axis=1) * patch.size / 2, np.log(spans)])


def _box_odds(patch: Patch) -> Plane:
    across, down = (6 * (1 - np.abs(patch.places))).clip(-6, 0.5)
    return np.minimum(down[:, None], across)


def _shared_motion(flow: Plane, weights: Plane) -> Plane:
    """(CELLS, CELLS, 2) the affine motion that most of the weighted cells share."""
    cells = np.flatnonzero(weights.ravel()[::3] > 0.05) * 3
    terms, shifts, prior = TERMS[cells], flow.reshape(-1, 2)[cells], weights.ravel()[cells]
    strays = np.zeros_like(shifts)
    for _ in range(4):
        weighted = terms.T * (prior / (1 + np.einsum("ij,ij->i", strays, strays) / STRAY_CELLS**2))
        _, fit = cv2.solve(weighted @ terms + STIFFNESS, (weighted @ shifts).astype(np.float64))
        strays = shifts - terms @ fit.astype(np.float32)
    return (TERMS @ fit.astype(np.float32)).reshape(flow.shape)


def _length(flow: Plane) -> Plane:
    return np.asarray(cv2.magnitude(*cv2.split(flow)))


def _warp(planes: np.ndarray, flow: Plane) -> np.ndarray:
    across, down = cv2.split(GRID + flow)
    return cv2.remap(planes, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _warp_error(before: Patch, patch: Patch, flow: Plane) -> Plane:
    change = cv2.transform(cv2.absdiff(_warp(before.cells, flow), patch.cells), np.ones((1, 3)))
    return np.asarray(cv2.boxFilter(change, cv2.CV_32F, (3, 3)) + 2, np.float32)
