"""Splitting labels so that a model is never tested on footage like the footage it trained on."""

import numpy as np

from workers.learning.examples import Examples

FOLDS = 5
STRETCHES = 10  # of a video, when videos are too few to be the unit
GAP_SECONDS = 30.0  # between the starts of a tested clip and any training clip of the same video


def footage_groups(examples: Examples) -> np.ndarray:
    """A number from 0 for each label: its video or, with few videos, its stretch of one."""
    videos = np.unique(examples.videos, return_inverse=True)[1]
    if min(len(np.unique(videos[examples.answers == answer])) for answer in (True, False)) >= FOLDS:
        return videos
    stretches = np.zeros(len(examples), np.int64)
    for video in np.flatnonzero(np.bincount(videos) > 1):
        rows = np.flatnonzero(videos == video)
        seconds = examples.seconds[rows] - examples.seconds[rows].min()
        # A stretch is several gaps long, or the gaps would leave nothing to train on.
        length = max(seconds.max() / STRETCHES, 2 * GAP_SECONDS)
        stretches[rows] = np.minimum(seconds // length, STRETCHES - 1)
    return np.unique(videos * STRETCHES + stretches, return_inverse=True)[1]


def split(examples: Examples, groups: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """(train, test) masks. Each label is tested once, with its whole group; answers are spread evenly."""
    counts = np.zeros((len(np.unique(groups)), 2))
    np.add.at(counts, (groups, examples.answers.astype(np.int64)), 1)
    shares = counts / np.maximum(1, counts.sum(0))
    held = np.zeros((FOLDS, 2))
    fold_of = np.zeros(len(shares), np.int64)
    for group in np.argsort(-shares.sum(1), kind="stable"):
        fold_of[group] = np.argmin(held @ shares[group] + 1e-9 * held.sum(1))
        held[fold_of[group]] += shares[group]
    tests = [fold_of[groups] == fold for fold in np.unique(fold_of)]
    return [(~_neighbours(examples, test), test) for test in tests]


def _neighbours(examples: Examples, test: np.ndarray) -> np.ndarray:
    """Which labels start within the gap of a tested one, those included."""
    videos = np.unique(examples.videos, return_inverse=True)[1]
    seconds = examples.seconds.astype(np.float64)
    timeline = videos * (np.ptp(seconds) + 2 * GAP_SECONDS) + seconds
    tested = np.sort(timeline[test])
    return tested.searchsorted(timeline + GAP_SECONDS) > tested.searchsorted(timeline - GAP_SECONDS, "right")
