import json
from dataclasses import asdict

import numpy as np
import pytest
from scipy.stats import ks_2samp

from tests.workers.evaluation.simulation import footage
from workers.evaluation import drift


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_figures_agree_with_scipy_and_numpy(rng):
    before, now = footage(rng, 30_000, 1), footage(rng, 5_000, 1, shift=1)
    result = drift(before, now, 0.5)
    assert result.distance == pytest.approx(ks_2samp(before, now).statistic, abs=1e-3)
    assert result.histogram_now == pytest.approx(np.histogram(now, 20, (0, 1))[0] / 5_000)
    assert (result.yes_share_before, result.yes_share_now) == pytest.approx((0.5, 0.84), abs=0.02)
    assert json.loads(json.dumps(asdict(result)))["drifted"] is True


@pytest.mark.parametrize("clips", [0, 1, 49])
def test_too_few_clips_never_drift(clips):
    few, many = np.ones(clips, np.float32), np.zeros(1_000, np.float32)
    assert not drift(many, few, 0.5).drifted
    assert not drift(few, many, 0.5).drifted


def test_a_small_shift_is_no_drift_however_certain(rng):
    assert not drift(footage(rng, 100_000, 1), footage(rng, 100_000, 1, shift=0.2), 0.5).drifted


def test_a_few_long_videos_of_the_usual_kind_rarely_raise_an_alarm(rng):
    results = [drift(footage(rng, 20_000, 100), footage(rng, 400, 100), 0.9) for _ in range(100)]
    assert sum(result.distance > 0.2 for result in results) > 30
    assert sum(result.drifted for result in results) <= 3


def test_a_change_half_way_through_is_found(rng):
    recent = np.concatenate([footage(rng, 2_000, 10), footage(rng, 2_000, 10, shift=-2)])
    assert drift(footage(rng, 20_000, 10), recent, 0.5).drifted


@pytest.mark.parametrize(("share_now", "drifted"), [(0.025, True), (0, True), (0.007, False)])
def test_a_rare_concept_drifts_when_its_yes_share_changes_severalfold(rng, share_now, drifted):
    before, now = ((rng.random(10_000) < share).astype(np.float32) for share in (0.005, share_now))
    result = drift(before, now, 0.5)
    assert result.distance < 0.03
    assert result.drifted == drifted


def test_one_scene_of_a_rare_concept_is_no_drift(rng):
    before, now = (rng.random(20_000) < 0.002).astype(np.float32), np.zeros(2_000, np.float32)
    now[1_000:1_030] = 1
    assert not drift(before, now, 0.5).drifted


def test_a_lasting_change_part_of_the_way_through_is_drift():
    usual = np.where(np.random.default_rng(0).random(1200) < 0.125, 0.95, 0.02)
    assert drift(usual[:800], np.append(usual[800:], np.full(600, 0.95)), 0.5).drifted
