"""Which looks show the same as others, and which show only the background."""

import numpy as np
from numpy.typing import NDArray

from workers.sampling.envelopes import Levels, mismatch, with_slack

SAME_LEVELS = 20  # a smaller mismatch is noise
STILL_EVERY_S = 2
RECENT_VIEWS = 96
GLANCE_STEP = 4  # comparing one block in sixteen rules out most views
BACKGROUND_LOOKS = 31
EMPTY_BLOCKS = 2  # may differ from the background, as a burnt-in clock does


def distinct_looks(
    looks: Levels, seconds: NDArray[np.float64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Every look while things move and few while they do not, so that a stop crowds nothing out.

    Also, for every look, how many blocks have changed since the distinct one before it.
    """
    chosen, changes = [0], np.zeros(len(looks), np.int64)
    for look in range(1, len(looks)):
        changes[look] = np.count_nonzero(mismatch(looks[look], looks[chosen[-1], None]) > SAME_LEVELS)
        if changes[look] or seconds[look] - seconds[chosen[-1]] >= STILL_EVERY_S:
            chosen.append(look)
    return np.array(chosen), changes


def first_views(looks: Levels) -> NDArray[np.int32]:
    """For each look, an earlier one that matches it in every block and repeats no other, or else itself."""
    views = np.arange(len(looks), dtype=np.int32)
    glances = np.ascontiguousarray(looks[..., ::GLANCE_STEP, ::GLANCE_STEP])
    recent: list[int] = []
    for look in range(len(looks)):
        alike = np.compress(mismatch(glances[look], glances[recent]).max(axis=(1, 2)) <= SAME_LEVELS, recent)
        for view in reversed(alike.tolist()):
            if mismatch(looks[look], looks[view, None]).max() <= SAME_LEVELS:
                views[look] = view
                recent.remove(view)
                break
        recent = [*recent[1 - RECENT_VIEWS :], int(views[look])]
    return views


def are_empty(looks: Levels, around: Levels, changes: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether each look shows only the background of the distinct looks `around`.

    There are two guesses at it. The median of busy moments leaves out someone who stands in one place, and the
    plain median has the right exposure where the camera adjusts to what passes.
    """
    differing = [
        np.sum(mismatch(_background(around, weights), looks) > SAME_LEVELS, axis=(1, 2))
        for weights in (1 + np.sqrt(changes), np.ones(len(around)))
    ]
    return np.min(differing, axis=0) <= EMPTY_BLOCKS


def _background(looks: Levels, weights: NDArray[np.float64]) -> Levels:
    shares = (np.arange(BACKGROUND_LOOKS) + 0.5) / BACKGROUND_LOOKS
    drawn = np.searchsorted(np.cumsum(weights), shares * weights.sum())
    return with_slack(np.sort(looks[drawn, 0], axis=0, kind="stable")[BACKGROUND_LOOKS // 2])
