"""From what walks saw to one pose and one confidence a frame.

Departures are measured in boxes: a shift over the box's mean side, and a change of log size.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from workers.tracking.boxes import Floats, interpolated, to_boxes, to_poses
from workers.tracking.follower import SETTLING_FRAMES
from workers.tracking.holding import held
from workers.tracking.smoothing import denoised, smoothed
from workers.tracking.walk import Trail

CENTRE_S, SIZE_S = 0.05, 0.06  # of smoothing
NOISE = np.array([0.04, 0.04, 0.06, 0.06])  # how far drawn boxes wander on an object that bends
MOST_DENOISING = 0.25
BENDING_LIKENESS = 0.7  # from frame to frame, that of a walker; a rigid object has nearly 1
STEADY_JITTER, AGREEING_OUTLINES = 0.035, 0.3  # a silhouette this unsteady or disputed counts half
LASTING_BIAS = 0.7  # the rest of a silhouette's misfit at a drawn box is chance
STEADY_DRIFT = 0.09  # a matched filter that drifts less needs no silhouette
OFF_CENTRE_S = 0.5  # a drawn box that is off the silhouette's centre fades over this time
QUIRK_S = 0.12  # and one that is wide or narrow for its neighbours, over this
HALF_CONFIDENCE = 0.15  # of expected error


def between(forward: Trail, backward: Trail, quirks: Floats) -> tuple[Floats, Floats]:
    """Poses and confidence from one drawn box to the next. `quirks` (2,) are theirs in log width."""
    times = forward.elapsed
    ends = np.array([forward.poses[0], backward.poses[0]])
    line = to_poses(interpolated(times, times[[0, -1]], to_boxes(ends)))
    units = _units(line)
    # Pairs are forward, then backward, and both in the order of `times`.
    progress = np.array([times, times[-1] - times]) / times[-1]
    trust = np.array([forward.trust, backward.trust[::-1]])
    poses = np.array([forward.poses, backward.poses[::-1]])
    holds = held(times, poses[..., :2], units[:, 0], trust)
    both = holds.prod(axis=0)

    # A walk that arrives shows its drift, and how its silhouette differs from what a person draws.
    arrived = holds[[0, 1], [-1, 0]][:, None]
    matched = (poses - line) / units
    outlines = (np.array([forward.outlines, backward.outlines[::-1]]) - line) / units
    drift = arrived * matched[[0, 1], [-1, 0]]
    early = np.array([_outline_bias(backward), _outline_bias(forward)])
    bias = (arrived * outlines[[0, 1], [-1, 0]] + early / 2) / (arrived + 0.5)
    matched -= progress[..., None] * drift[:, None]
    fitted = outlines - LASTING_BIAS * progress.T @ bias

    dispute = np.sqrt(_variance_between(fitted, both).mean()) / AGREEING_OUTLINES
    reshaped = max(forward.reshaped.max(), backward.reshaped.max())
    share = reshaped * both.mean() / (1 + _unsteadiness(fitted, holds) ** 4 + dispute**4)
    share *= (slid := (drift**2).mean()) / (slid + STEADY_DRIFT**2)
    seen = matched + share * (fitted - matched)
    weights, step_s = (2 * holds - 1).clip(0) * trust * (1.5 - progress), times[-1] / (len(times) - 1)
    path = np.hstack(
        [smoothed(seen[..., :2], weights, step_s, CENTRE_S), smoothed(seen[..., 2:], weights, step_s, SIZE_S)]
    )

    support = (holds * trust).max(axis=0)
    likeness = np.average([forward.likeness, backward.likeness[::-1]], weights=holds)
    bending = float(np.clip((1 - likeness) / (1 - BENDING_LIKENESS), 0.05, 1))
    off_centre = np.median((outlines - seen)[holds > 0.5], axis=0)[:2].clip(-0.15, 0.15)
    path[:, :2] += np.outer(_away(times, OFF_CENTRE_S), 0.9 * bending * support.mean() * off_centre)
    noise = ((bending * NOISE) ** 2 + 0.4 * _variance_between(seen, both)) * (1 - 0.9 * share)
    noise += 0.03 * (1 - share) * (drift**2).mean(axis=0)
    noise[2:] *= 5 - 4 * both.mean()
    path = denoised(path, noise, MOST_DENOISING * bending)
    path[:, 2] -= bending * (1 - share) * _away(times, QUIRK_S) * (quirks @ progress[::-1])

    room = np.minimum(4 * progress.prod(axis=0) * times[-1], 4 * progress.prod(axis=0) + 1)
    disagreement = both * ((seen[0] - seen[1]) ** 2).mean(axis=1)
    variance = disagreement + room * (0.003 * bending + 0.1 * (1 - support) + 0.01 * (1 - both))
    return line + path * units, _confidence(variance)


def beyond(trail: Trail) -> tuple[Floats, Floats]:
    """Poses and confidence for a walk with no drawn box ahead of it."""
    units = _units(trail.poses)
    misfit = (trail.outlines - trail.poses) / units - _outline_bias(trail)
    steadiness = 1 / (1 + _unsteadiness((trail.outlines / units.mean(axis=0))[None], trail.trust[None]) ** 4)
    change = gaussian_filter1d(misfit * (trail.trust * trail.reshaped)[:, None], 3, axis=0)
    risk = np.diff(trail.elapsed, prepend=0) * (0.01 * (1.1 - trail.likeness) + 0.05 * (1 - trail.trust))
    variance = risk.cumsum() + 0.1 * (1 - trail.trust) + 0.2 * (change**2).mean(axis=1)
    return trail.poses + steadiness * change * units, _confidence(variance)


def _units(poses: Floats) -> Floats:
    scale = np.exp(poses[:, 2:].mean(axis=1))
    return np.column_stack([scale, scale, np.ones((len(poses), 2))])


def _outline_bias(trail: Trail) -> Floats:
    early = slice(min(1, len(trail.poses) - 1), SETTLING_FRAMES + 1)
    return ((trail.outlines[early] - trail.poses[early]) / _units(trail.poses[early])).mean(axis=0)


def _unsteadiness(outlines: Floats, weights: Floats) -> float:
    """1 for a silhouette that counts half."""
    shaking = (weights[..., None] * (outlines - gaussian_filter1d(outlines, 2, axis=1)) ** 2)[:, 4:-4]
    return float(np.sqrt(shaking.mean()) / STEADY_JITTER) if shaking.size else np.inf


def _variance_between(paths: Floats, weights: Floats) -> Floats:
    return (weights @ (paths[0] - paths[1]) ** 2 + 0.01) / (weights.sum() + 1)


def _away(times: Floats, fading_s: float) -> Floats:
    """0 at both ends, and near 1 far from them."""
    return np.expm1(-times / fading_s) * np.expm1((times - times[-1]) / fading_s)


def _confidence(variance: Floats) -> Floats:
    return 0.99 / (1 + variance / HALF_CONFIDENCE**2)
