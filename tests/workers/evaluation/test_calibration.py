import numpy as np
import pytest

from tests.workers.evaluation import simulation
from workers.evaluation import draw_sample
from workers.evaluation.calibration import calibrate
from workers.learning import Head


@pytest.mark.parametrize("version", ["audited", "later"])
@pytest.mark.parametrize("slope", [0.15, 6])
def test_timid_and_overconfident_scores_become_probabilities(slope, version):
    world = simulation.generated(10_000, 0.1, 3, slope=slope, yes_ratio=2)
    assert simulation.calibration_error(world.truth, world.scores[version]) > 0.8
    errors = simulation.calibrations(world, [world.audit(seed) for seed in range(15)], version)
    assert np.median(errors) < 0.25


def test_sampling_weights_undo_the_audits_preference_for_positives():
    world = simulation.generated(10_000, 0.1, 4)
    strata, answers = world.audit(seed=0)  # about half are yes
    blind = np.random.default_rng(0).standard_normal(10_000)
    head = calibrate(simulation.unit_head(), {o: blind[o] for o in answers}, strata, answers)
    assert head.scores(blind * head.weights[0]).mean() == pytest.approx(0.1, abs=0.04)


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.97])
@pytest.mark.parametrize("kind", ["separable", "backwards", "all yes", "all no", "one", "none"])
def test_decisions_and_order_survive_any_answers(kind, threshold):
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((3_000, 8), np.float32)
    head = Head(rng.standard_normal(8, np.float32), -2.0, threshold)
    products = vectors @ head.weights
    before = head.scores(products)
    strata = draw_sample(before, np.ones(3_000, bool), threshold)
    drawn = [ordinal for stratum in strata for ordinal in stratum.ordinals]
    answers = {
        "separable": {o: before[o] >= threshold for o in drawn},
        "backwards": {o: before[o] < threshold for o in drawn},
        "all yes": dict.fromkeys(drawn, True),
        "all no": dict.fromkeys(drawn, False),
        "one": {drawn[0]: True},
        "none": {},
    }[kind]
    calibrated = calibrate(head, {o: products[o] for o in drawn}, strata, answers)
    after = calibrated.scores(vectors @ calibrated.weights)
    assert ((after >= calibrated.threshold) == (before >= threshold)).all()
    assert (np.diff(after[np.argsort(products)]) > -1e-6).all()
    assert len(np.unique(after)) > 2_700
