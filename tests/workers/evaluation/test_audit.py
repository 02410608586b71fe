import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from tests.workers.evaluation import simulation
from workers.evaluation import Estimate, Interval, Stratum, draw_sample, estimate


@given(
    st.lists(
        st.tuples(st.sampled_from([0, 0.5, 1]) | st.floats(0, 1, width=32), st.booleans()), max_size=300
    ),
    st.sampled_from([0, 0.3, 0.5, 1]),
    st.integers(1, 100),
)
def test_strata_divide_the_eligible_clips_at_the_threshold(clips, threshold, size):
    scores = np.array([score for score, _ in clips], np.float32)
    eligible = np.array([flag for _, flag in clips], bool)
    strata = draw_sample(scores, eligible, threshold, size, seed=1)
    drawn = [ordinal for stratum in strata for ordinal in stratum.ordinals]
    assert len(drawn) == len(set(drawn)) == min(size, eligible.sum())
    assert eligible[drawn].all()
    assert sum(stratum.size for stratum in strata) == eligible.sum()
    assert (
        sum(stratum.size for stratum in strata if stratum.accepted) == (scores[eligible] >= threshold).sum()
    )
    assert all(((scores[each.ordinals] >= threshold) == each.accepted).all() for each in strata)


def test_a_seed_gives_one_sample_which_survives_json():
    world = simulation.generated(5_000, 0.02, 3)
    strata, _ = world.audit(seed=1)
    stored = json.dumps([asdict(stratum) for stratum in strata])
    assert (
        [Stratum(**fields) for fields in json.loads(stored)]
        == world.audit(seed=1)[0]
        != world.audit(seed=2)[0]
    )


def test_half_of_the_sample_is_accepted_however_rare_the_concept():
    strata, _ = simulation.generated(100_000, 0.001, 3).audit(seed=0)
    assert sum(len(stratum.ordinals) for stratum in strata if stratum.accepted) == pytest.approx(40, abs=1)


def test_a_catalog_answered_whole_gives_exact_figures():
    scores = np.linspace(0, 1, 20, dtype=np.float32)  # the last ten are accepted
    strata = draw_sample(scores, np.ones(20, bool), 0.5)
    result = estimate(strata, {ordinal: ordinal in (0, 5, 14, 15, 16, 17, 18, 19) for ordinal in range(20)})
    assert result == Estimate(Interval(0.6, 0.6, 0.6), Interval(0.75, 0.75, 0.75))


@pytest.mark.parametrize("right", [0, 1, 17, 39, 40])
def test_one_stratum_gives_the_clopper_pearson_interval(right):
    precision = estimate([Stratum(10**6, list(range(40)), True)], {i: i < right for i in range(40)}).precision
    assert (precision.low, precision.high) == pytest.approx(binomtest(right, 40).proportion_ci(), abs=1e-3)


def test_figures_wait_for_five_answers_on_their_side_of_the_threshold():
    strata = [Stratum(100, list(range(10)), True), Stratum(900, list(range(10, 20)), False)]
    assert estimate(strata, {}) == estimate(strata, dict.fromkeys(range(4), True)) == Estimate(None, None)
    result = estimate(strata, dict.fromkeys(range(14), True))
    assert result.precision.value == 1
    assert result.recall is None


def test_a_version_that_accepts_nothing_has_no_precision_and_no_recall_to_speak_of():
    strata = [Stratum(900, list(range(10)), False)]
    assert estimate(strata, {i: i == 0 for i in range(10)}) == Estimate(None, Interval(0, 0, 0))
    assert estimate([], {}) == Estimate(None, None)


def test_seeing_no_miss_in_a_huge_stratum_does_not_promise_recall():
    strata = [Stratum(500, list(range(40)), True), Stratum(499_500, list(range(40, 80)), False)]
    recall = estimate(strata, {i: i < 40 for i in range(80)}).recall
    assert recall.value == 1
    assert recall.low == pytest.approx(500 / (500 + 499_500 * binomtest(0, 40).proportion_ci().high), rel=0.1)


@pytest.mark.parametrize("answered", [1, 0.3])
@pytest.mark.parametrize(
    ("clips", "prevalence", "separation", "hidden", "slope"),
    [(120, 0.5, 1.5, 0, 1), (2_000, 0.1, 3, 0, 5), (20_000, 0.003, 4, 0.3, 0.2), (10_000, 0.5, 3, 0.2, 1)],
)
def test_intervals_cover_the_truth(clips, prevalence, separation, hidden, slope, answered):
    world = simulation.generated(clips, prevalence, separation, hidden, slope)
    for rows in simulation.estimates(world, [world.audit(seed, answered) for seed in range(200)]):
        assert len(rows) > 150
        assert rows[:, 0].mean() >= 0.94


def test_estimates_of_a_common_concept_are_unbiased_and_narrow():
    world = simulation.generated(10_000, 0.5, 2)
    for rows in simulation.estimates(world, [world.audit(seed) for seed in range(200)]):
        _, width, error = rows.mean(axis=0)
        assert width < 0.27
        assert abs(error) < 0.015


def test_intervals_cover_on_real_scores(data):
    results = [
        simulation.estimates(world, [world.audit(seed) for seed in range(10)])
        for path in sorted(data.glob("learning/*.npz"))
        for world in simulation.real(path)
    ]
    for rows in zip(*results, strict=True):
        assert np.concatenate(rows)[:, 0].mean() >= 0.95
