"""Simulated audits of catalogs whose truth is known. The tests and the report in __main__ share them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from workers.evaluation import draw_sample, estimate, threshold_for
from workers.evaluation.calibration import calibrate
from workers.learning import Head


@dataclass
class World:
    """A catalog, the audited version's log odds, and a later version's. Both say yes from 0 upwards."""

    truth: np.ndarray
    audited: np.ndarray
    later: np.ndarray

    def __post_init__(self):
        self.scores = {name: scores_of(getattr(self, name)) for name in ("audited", "later")}

    def audit(self, seed, answered=1.0, size=80):
        strata = draw_sample(self.scores["audited"], np.ones(len(self.truth), bool), 0.5, size, seed)
        drawn = np.random.default_rng([seed, 1]).permutation([o for each in strata for o in each.ordinals])
        return strata, {int(o): bool(self.truth[o]) for o in drawn[: round(answered * len(drawn))]}

    def quality(self, threshold=0.5, version="audited"):
        says_yes = self.scores[version] >= threshold
        found = np.count_nonzero(says_yes & self.truth)
        return found / max(np.count_nonzero(says_yes), 1), found / np.count_nonzero(self.truth)


def unit_head(threshold=0.5):
    return Head(np.ones(1, np.float32), 0.0, threshold)


def scores_of(log_odds):
    return unit_head().scores(log_odds)


def generated(clips, prevalence, separation, hidden=0.0, slope=1.0, yes_ratio=1.0, seed=0):
    """Normal scores, `separation` deviations higher for positives.

    A `hidden` share of the positives score under the typical negative. The log odds are `slope` times too
    steep, and the version says yes to `yes_ratio` times as many clips as there are positives. The later
    version is somewhat better and shares half of the noise's variance.
    """
    rng = np.random.default_rng(seed)
    positives = max(2, round(clips * prevalence))
    truth = np.arange(clips) < positives
    signal = np.where(np.arange(clips) < hidden * positives, -1.0, separation * truth)
    noise = rng.standard_normal((2, clips))
    versions = signal + noise[0], 1.15 * signal + (noise[0] + noise[1]) / np.sqrt(2)
    share = min(0.9, yes_ratio * positives / clips)
    return World(truth, *(slope * separation * (each - np.quantile(each, 1 - share)) for each in versions))


def real(path):
    """One world for each task of a learning file: text search is audited, and the later version is a
    nearest-mean classifier of 40 other clips' labels."""
    with np.load(path) as arrays:
        vectors, truths, texts = (
            arrays["frames"].astype(np.float32).mean(axis=1),
            arrays["truth"],
            arrays["text"],
        )
    vectors -= vectors.mean(axis=0)
    for truth, text in zip(truths.T, texts.astype(np.float32), strict=True):
        known, yes = vectors[truth >= 0], truth[truth >= 0] == 1
        taught = np.argsort(-(known @ text))[:80:2]
        learned = np.where(yes[taught], 1.0, -0.3) @ known[taught]
        rest = np.setdiff1d(np.arange(len(yes)), taught)
        if yes[rest].sum() >= 2:
            direction = text / np.linalg.norm(text) + learned / np.linalg.norm(learned)
            versions = known[rest] @ text, known[rest] @ direction
            share = yes[rest].mean()
            yield World(yes[rest], *(2 * (v - np.quantile(v, 1 - share)) / v.std() for v in versions))


def covered(interval, true):
    return interval.low - 1e-9 <= true <= interval.high + 1e-9


def estimates(world, audits):
    """For precision and for recall, a row for each interval given: covered, width, error."""
    rows, truths = ([], []), world.quality()
    for strata, answers in audits:
        result = estimate(strata, answers)
        for into, interval, true in zip(rows, (result.precision, result.recall), truths, strict=True):
            if interval:
                into.append((covered(interval, true), interval.high - interval.low, interval.value - true))
    return [np.array(each).reshape(-1, 3) for each in rows]


def choices(world, audits, wanted, version):
    """A row for each threshold offered: true precision, then whether each interval covered."""
    rows, scores = [], world.scores[version]
    for strata, answers in audits:
        if choice := threshold_for(wanted, strata, answers, {o: scores[o] for o in answers}, scores):
            precision, recall = world.quality(choice.threshold, version)
            rows.append((precision, covered(choice.precision, precision), covered(choice.recall, recall)))
    return np.array(rows).reshape(-1, 3)


def calibration_error(truth, scores):
    """Clips miscounted by adding up scores, in ten bins of equal log odds, as a share of the positives."""
    bins = np.searchsorted(expit(np.linspace(logit(0.02), logit(0.98), 9)), scores)
    return abs(np.bincount(bins, scores - truth)).sum() / truth.sum()


def calibrations(world, audits, version):
    """The calibration error after each audit."""
    products, errors = getattr(world, version), []
    for strata, answers in audits:
        head = calibrate(unit_head(), {o: products[o] for o in answers}, strata, answers)
        errors.append(calibration_error(world.truth, head.scores(products * head.weights[0])))
    return np.array(errors)


def footage(rng, clips, video_clips, shift=0.0):
    """Scores of videos of varied length, in which 70% of the variance is shared by a video's clips."""
    lengths = rng.geometric(1 / video_clips, 10 + 3 * clips // video_clips)
    shared = np.resize(np.repeat(rng.standard_normal(len(lengths)), lengths), clips)
    return expit(np.sqrt(0.7) * shared + np.sqrt(0.3) * rng.standard_normal(clips) + shift).astype(np.float32)
