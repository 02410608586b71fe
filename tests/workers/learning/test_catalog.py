from dataclasses import astuple

import numpy as np
import pytest

from tests.workers.learning.worlds import matrix_of, unit
from workers.learning import FEEDS, Catalog, Draft, diversity


def test_statistics_come_from_living_clips_only(world):
    catalog = Catalog.build(world.matrix, world.topic == 2)
    assert catalog.size == 30
    assert catalog.mean == pytest.approx(world.vectors[world.topic == 2].mean(0), abs=1e-3)


def test_whitening_damps_the_direction_in_which_all_clips_vary(tmp_path):
    spreads = np.array([10] + [1] * 31)
    vectors = unit(np.random.default_rng(0).normal(size=(500, 32)) * spreads + 30 * np.eye(32)[1])
    whitened = Catalog.build(matrix_of(tmp_path, vectors), np.ones(500, bool)).whiten(vectors)
    assert whitened[:, 0].std() < 5 * whitened[:, 2:].std()
    assert np.square(whitened).sum(1).mean() == pytest.approx(1, abs=0.05)


def test_a_catalog_with_no_living_clip_gives_empty_feeds(world):
    dead = np.zeros(240, bool)
    catalog, examples = Catalog.build(world.matrix, dead), world.examples()
    draft = Draft(world.matrix, catalog, dead, examples, world.directions[:1], world.no_texts)
    for name in FEEDS:
        assert not len(draft.feed(name, limit=5, exclude=examples.ordinals, seed=0)[0])
    assert astuple(diversity(catalog, examples)) == (0, 0, 0, 0)


def test_diversity_is_the_share_of_the_catalog_that_each_answer_has_reached(world):
    clips = np.arange(240)
    found = diversity(world.catalog, world.examples(clips[world.topic < 2], clips[world.topic >= 4]))
    assert (found.positive, found.negative, found.score) == pytest.approx((2 / 8, 4 / 8, 3 / 8))
    assert diversity(world.catalog, world.examples()).score == 0
