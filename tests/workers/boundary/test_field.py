from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import entropy

from workers.boundary.field import CERTAIN, Field, gumbel, pixel_field

NODES = 6
LABELLINGS = np.array(list(product([False, True], repeat=NODES)))
PAIRS = np.array([(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)], np.int32)
DRAWS = 5000


def tiny(odds, weight):
    return Field(np.full(NODES, odds, np.float32), *PAIRS.T, np.full(len(PAIRS), weight, np.float32))


def scores(field):
    """Of every labelling."""
    return (
        LABELLINGS @ field.odds - (LABELLINGS[:, field.first] != LABELLINGS[:, field.second]) @ field.weights
    )


def draw(field):
    """Many samples and entropy estimates at once, from a field of that many unconnected copies."""
    shifts = NODES * np.arange(DRAWS, dtype=np.int32)[:, None]
    first, second = ((end + shifts).ravel() for end in (field.first, field.second))
    copies = Field(np.tile(field.odds, DRAWS), first, second, np.tile(field.weights, DRAWS))
    noise = gumbel(np.random.default_rng(0), NODES * DRAWS)
    samples, terms = copies.perturb(copies.best(), noise)
    return samples.reshape(-1, NODES), terms.reshape(-1, NODES).sum(1), noise.reshape(2, -1, NODES)


def noise_at(labels, noise):
    return np.where(labels, noise[1], noise[0]).sum(-1)


@given(st.integers(0, 10_000))
def test_the_cut_finds_the_best_of_all_labellings(seed):
    random = np.random.default_rng(seed)
    field = tiny(random.normal(0, 2, NODES), random.uniform(0, 2, len(PAIRS)))
    found = (field.best() == LABELLINGS).all(1)
    assert scores(field)[found] == pytest.approx(scores(field).max(), abs=0.01)


def test_the_noise_has_mean_zero_and_a_gumbels_variance():
    noise = gumbel(np.random.default_rng(0), 100_000)
    assert noise.mean(1) == pytest.approx([0, 0], abs=0.02)
    assert noise.var(1) == pytest.approx([np.pi**2 / 6] * 2, rel=0.03)


def test_without_pairs_samples_and_bound_are_exact():
    odds = np.array([-3, -1, 0, 0.5, 1, 2])
    samples, bounds, _ = draw(tiny(odds, 0))
    assert samples.mean(0) == pytest.approx(expit(odds), abs=0.025)
    assert bounds.mean() == pytest.approx(entropy([expit(odds), expit(-odds)]).sum(), abs=0.1)


@pytest.mark.parametrize("weight", [0.5, 1, 3])
def test_the_bound_lies_above_the_entropy_of_a_histogram_of_exact_maximisations(weight):
    field = tiny([1, -0.5, 0.2, 0.7, -1, 0], weight)
    samples, bounds, noise = draw(field)
    exact = (scores(field) + noise_at(LABELLINGS, noise[:, :, None])).argmax(1)
    assert (samples == LABELLINGS[exact]).all(1).mean() > 0.995  # capacities are rounded
    assert entropy(np.bincount(exact)) < bounds.mean() < NODES * np.log(2)


def test_the_bound_is_zero_when_certain_and_largest_when_uniform():
    assert not draw(tiny([CERTAIN, -CERTAIN] * 3, 1))[1].any()
    uniform = draw(tiny(0, 0))[1].mean()
    assert uniform == pytest.approx(NODES * np.log(2), abs=0.1)
    assert all(draw(tiny(odds, weight))[1].mean() < uniform for odds, weight in [(1, 0), (0, 0.5), (-1, 1)])


def test_subtracting_the_noise_at_the_best_labels_keeps_the_mean_and_removes_most_variance():
    samples, bounds, noise = draw(tiny(4, 0.5))
    plain = noise_at(samples, noise)
    assert bounds.mean() == pytest.approx(plain.mean(), abs=0.15)
    assert bounds.var() < plain.var() / 4


def test_a_boundary_with_even_odds_settles_on_the_edge_in_the_picture():
    picture = np.zeros((6, 12, 3), np.uint8)
    picture[:, 8:] = 200
    odds = np.zeros((6, 12), np.float32)
    odds[:, 0], odds[:, -1] = CERTAIN, -CERTAIN
    labels = pixel_field(odds, picture, odds == 0, 1, 20).best().reshape(6, 10)
    assert (labels == (np.arange(1, 11) < 8)).all()
