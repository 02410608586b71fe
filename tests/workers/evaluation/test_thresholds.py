import numpy as np
import pytest

from tests.workers.evaluation import simulation
from workers.evaluation import Interval, Stratum, draw_sample, threshold_for


def choose(wanted, scores, truth):
    scores = np.array(scores, np.float32)
    strata = draw_sample(scores, np.ones(len(scores), bool), 0.5)
    return threshold_for(wanted, strata, dict(enumerate(map(bool, truth))), dict(enumerate(scores)), scores)


def test_a_catalog_answered_whole_gives_the_lowest_threshold_that_is_precise_enough():
    choice = choose(0.8, [0.9, 0.8, 0.7, 0.6, 0.4, 0.2, 0.1, 0.05], [1, 1, 0, 1, 1, 0, 0, 1])
    assert choice.threshold == pytest.approx(0.3)
    assert choice.precision == choice.recall == Interval(0.8, 0.8, 0.8)


def test_no_threshold_parts_tied_scores():
    assert choose(0.9, [0.9, 0.9, 0.9, 0.1, 0.1], [1, 1, 0, 0, 0]) is None


def test_no_threshold_is_offered_without_a_yes():
    assert choose(0.5, [0.9, 0.8, 0.7, 0.1, 0.1], [0] * 5) is None
    assert threshold_for(0.5, [], {}, {}, np.empty(0, np.float32)) is None


def test_clips_that_the_sample_never_reached_are_not_presumed_right():
    strata = [Stratum(100, list(range(40)), True), Stratum(99_900, list(range(40, 80)), False)]
    answers = {i: i < 40 for i in range(80)}
    sample = {i: 0.9 if i < 40 else 0.1 for i in range(80)}
    same, bolder = (np.where(np.arange(100_000) < count, 0.9, 0.1).astype(np.float32) for count in (100, 400))
    assert threshold_for(0.9, strata, answers, sample, same).precision.low > 0.9
    assert threshold_for(0.9, strata, answers, sample, bolder) is None


def test_a_deleted_clip_is_left_out():
    world = simulation.generated(2_000, 0.1, 4)
    strata, answers = world.audit(seed=0)
    scores = world.scores["audited"]
    sample = {ordinal: scores[ordinal] for ordinal in list(answers)[1:]}
    choice = threshold_for(0.8, strata, answers, sample, np.delete(scores, next(iter(answers))))
    assert choice.precision.low < world.quality(choice.threshold)[0] < choice.precision.high


@pytest.mark.parametrize("version", ["audited", "later"])
@pytest.mark.parametrize(("prevalence", "separation", "hidden"), [(0.01, 4, 0.2), (0.1, 3, 0), (0.5, 2, 0)])
def test_the_wanted_precision_is_reached_on_average_and_intervals_cover(
    prevalence, separation, hidden, version
):
    world = simulation.generated(10_000, prevalence, separation, hidden)
    rows = simulation.choices(world, [world.audit(seed) for seed in range(150)], 0.85, version)
    achieved, precision_covered, recall_covered = rows.mean(axis=0)
    assert len(rows) > 130
    assert 0.85 <= achieved <= 0.94
    assert min(precision_covered, recall_covered) >= 0.93
