from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.workers.learning.worlds import World
from workers.learning import Examples, doubts, quality
from workers.learning.folds import footage_groups, split

LABELS = st.lists(st.tuples(st.booleans(), st.integers(0, 7), st.integers(0, 900)), min_size=1, max_size=60)


def assess(world, examples):
    return quality(world.catalog, examples, world.no_texts, world.no_texts)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(LABELS)
def test_each_label_is_tested_once_and_never_within_30_seconds_of_training(labels):
    answers, videos, seconds = map(np.array, zip(*labels, strict=True))
    examples = Examples(np.arange(len(labels)), np.zeros((len(labels), 1)), answers, videos, seconds)
    folds = split(examples, footage_groups(examples))
    assert (sum(test for _, test in folds) == 1).all()
    many = min(len(set(videos[answers])), len(set(videos[~answers]))) >= 5
    for train, test in folds:
        same_video = videos[train, None] == videos[test]
        assert not (same_video & (many | (np.abs(seconds[train, None] - seconds[test]) < 30))).any()


def test_folds_share_out_the_yeses(world):
    examples = world.taught([0], 5, 40)
    folds = split(examples, footage_groups(examples))
    assert [(test.sum(), examples.answers[test].sum()) for _, test in folds] == [(9, 1)] * 5


def test_a_clear_concept_is_perfect_with_an_interval_that_narrows(world):
    few, many = (assess(world, world.taught([0], yeses, 28)) for yeses in (8, 24))
    assert (many.average_precision, many.precision, many.recall, many.folds) == (1, 1, 1, 5)
    assert few.low < many.low < 0.9 and many.high == 1
    assert many.curve[-1] == [1, 1]


def test_copies_within_a_video_do_not_make_random_answers_look_learnt(tmp_path):
    world = World(tmp_path, 63, dimension=128, topics=63, copies=3)
    clips = np.arange(189)
    examples = world.examples(clips[clips % 3 == 0], clips[clips % 3 > 0])
    assert assess(world, examples).average_precision > 0.9  # each copy passed off as a video of its own
    found = assess(world, replace(examples, videos=examples.ordinals % 63))
    assert found.low < 1 / 3 < found.high < 0.7


@pytest.mark.parametrize(("yeses", "noes"), [(0, 0), (4, 30), (30, 4)])
def test_too_few_labels_give_no_quality(world, yeses, noes):
    assert assess(world, world.taught([0], yeses, noes)) is None


def test_one_video_gives_a_quality_only_if_its_labels_are_far_apart(world):
    examples = replace(world.taught([0], 10, 30), videos=np.zeros(40, np.int64))
    assert assess(world, replace(examples, seconds=examples.ordinals / 2)) is None
    assert assess(world, replace(examples, seconds=examples.ordinals * 60.0)).average_precision > 0.9


def test_wrong_answers_are_the_most_doubted(world):
    examples = world.taught([0], 15, 35)
    examples.answers[[3, 40]] ^= True
    found = doubts(world.catalog, examples, world.no_texts, world.no_texts)
    assert set(np.argsort(-found)[:2]) == {3, 40}


@pytest.mark.parametrize("count", [0, 1])
def test_doubts_need_no_minimum_of_labels(world, count):
    assert doubts(world.catalog, world.taught([0], count, 0), world.no_texts, world.no_texts).shape == (
        count,
    )
