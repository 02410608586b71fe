"""How far each of two walks, which set out towards each other, stayed on the object.

Every pair of places at which the two may have slipped is weighed. Where both still hold they must
agree, and where neither does the object must be able to cross the gap without swerving.
"""

import numpy as np

from workers.tracking.boxes import Floats, interpolated

CANDIDATES = 150  # places at which a walk may have slipped
AGREEMENT = 0.28  # boxes; walks further apart than this speak against each other
VELOCITY_S = 0.4
SWERVE = 0.2  # boxes a second of change in velocity make a gap e times less likely
SLACK = 0.1  # boxes
# Log likelihood a second.
SEEN, AGREED = 0.5, 5.0


def held(times: Floats, centres: Floats, scale: Floats, trust: Floats) -> Floats:
    """(2, n) the chance that the forward and the backward walk are on the object in each frame.

    `centres` (2, n, 2) and `trust` (2, n) are in the order of `times`. `scale` (n,) is the size of the box.
    """
    at = np.unique(np.linspace(0, len(times) - 1, CANDIDATES).round().astype(int))
    steps = np.gradient(times)
    distance = np.linalg.norm(centres[0] - centres[1], axis=1) / scale
    agreement = (1 - (distance / AGREEMENT) ** 2).clip(-4)
    agreed, discord = AGREED * (agreement * steps).cumsum()[at], np.minimum(agreement[at], 0)
    seen = SEEN * (trust * steps).cumsum(axis=1)[:, at]
    slip = np.log((0.1 + (1 - trust[:, at]) ** 2) * np.gradient(times[at]))
    slip[0, -1] = slip[1, 0] = 0  # a walk that arrives has not slipped

    # Rows are the forward walk's last good frame, and columns the backward walk's.
    overlapping = (agreed + discord)[:, None] + (discord - agreed)
    score = np.where(at[:, None] < at, _crossing(times, centres, scale, at), overlapping)
    score += (slip[0] + seen[0])[:, None] + (slip[1] - seen[1])
    chance = np.exp(score - score.max())
    chance /= chance.sum()
    lasting = chance.sum(axis=1)[::-1].cumsum()[::-1], chance.sum(axis=0).cumsum()
    return np.array([np.interp(times, times[at], chances) for chances in lasting]).clip(0, 1)


def _crossing(times: Floats, centres: Floats, scale: Floats, at: np.ndarray) -> Floats:
    """The log likelihood of going from each place on the forward walk to each on the backward walk."""
    now = times[at]
    gap = np.maximum(now - now[:, None], 0)
    way = centres[1, at] - centres[0, at, None]
    size = (scale[at] + scale[at, None]) / 2
    # Across a long gap, nothing confirms a walk that has left the straight line.
    line = interpolated(now, times[[0, -1]], centres[[0, 1], [0, -1]])
    strays = np.log1p(((centres[:, at] - line) ** 2).sum(axis=2) / (AGREEMENT * scale[at]) ** 2)
    score = -(strays[0, :, None] + strays[1]) * gap / (gap + VELOCITY_S)
    for walk, behind, shape in ((0, -VELOCITY_S, (-1, 1)), (1, VELOCITY_S, (1, -1))):
        then = (now + behind).clip(0, times[-1])
        moved = interpolated(then, times, centres[walk]) - centres[walk, at]
        velocity = moved / np.copysign(np.maximum(np.abs(then - now), 1e-6), behind)[:, None]
        off = np.linalg.norm(way - velocity.reshape(*shape, 2) * gap[..., None], axis=2) / size
        # Near its drawn box a walk has no velocity yet, and only a leap is unlikely.
        known = ((then - now) / behind).reshape(shape)
        score -= known * np.maximum(off - SLACK, 0) / (gap + 0.2) / SWERVE
        score -= (1 - known) * (1 + 0.2 * off / (gap + 0.04))
    return score
