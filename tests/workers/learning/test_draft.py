import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import chisquare

from tests.workers.learning.worlds import World
from workers.learning import FEEDS


def feed(draft, name, limit=10, exclude=(), seed=0):
    return draft.feed(name, limit=limit, exclude=np.array(exclude, np.int64), seed=seed)


@pytest.fixture(scope="module")
def draft(world):
    return world.draft(world.taught([0], 8, 21))


@pytest.mark.parametrize("name", FEEDS)
def test_a_feed_offers_each_living_unanswered_clip_once_with_its_score(world, name):
    draft = world.draft(world.examples([0, 8], [1, 2]), alive=np.arange(240) < 200)
    ordinals, scores = feed(draft, name, limit=1000, exclude=[16, 17, 9999])
    assert sorted(ordinals) == sorted(set(range(200)) - {0, 8, 1, 2, 16, 17})
    assert scores == pytest.approx(world.scores(draft.head)[ordinals], abs=1e-3)
    assert len(feed(draft, name, limit=7)[0]) == 7


def test_ranked_feeds_follow_their_names(world, draft):
    ordinals, scores = feed(draft, "top_positive")
    assert (world.topic[ordinals] == 0).all() and (np.diff(scores) <= 0).all()
    ordinals, scores = feed(draft, "top_negative")
    assert (world.topic[ordinals] != 0).all() and (np.diff(scores) >= 0).all()
    distances = np.abs(logit(world.scores(draft.head)) - logit(draft.head.threshold))
    distances[world.taught([0], 8, 21).ordinals] = np.inf
    assert feed(draft, "borderline")[0][0] == distances.argmin()


def test_the_random_feed_is_uniform_and_repeats_with_its_seed(world, draft):
    drawn = np.concatenate([feed(draft, "random", seed=seed)[0] for seed in range(300)])
    unanswered = np.setdiff1d(np.arange(240), world.taught([0], 8, 21).ordinals)
    assert chisquare(np.bincount(drawn, minlength=240)[unanswered]).pvalue > 0.01
    assert np.array_equal(feed(draft, "random")[0], drawn[:10])


def test_the_useful_feed_starts_with_the_phrase(world):
    assert (world.topic[feed(world.draft(world.examples()), "useful", limit=2)[0]] == 0).all()


def test_the_useful_feed_finds_a_topic_that_the_phrase_does_not_name(world):
    truth, asked = world.topic < 3, np.zeros(0, np.int64)
    for seed in range(10):
        draft = world.draft(world.examples(asked[truth[asked]], asked[~truth[asked]]))
        asked = np.concatenate([asked, feed(draft, "useful", limit=4, seed=seed)[0]])
    assert set(world.topic[asked[truth[asked]]]) == {0, 1, 2}


@pytest.mark.parametrize("name", ["useful", "top_negative", "borderline"])
def test_copies_of_answered_or_offered_clips_wait(tmp_path, name):
    world = World(tmp_path, 40, dimension=64, copies=3)
    originals = feed(world.draft(world.examples([0], [1])), name)[0] % 40
    assert len(set(originals) - {0, 1}) == 10


def test_top_positive_offers_copies_of_a_yes_before_any_no(tmp_path):
    world = World(tmp_path, 40, dimension=64, copies=3)
    ordinals = feed(world.draft(world.taught([0], 5, 21)), "top_positive", limit=12)[0]
    assert (world.topic[ordinals] == 0).tolist() == [True] * 10 + [False] * 2


def test_an_unknown_feed_is_refused(draft):
    with pytest.raises(ValueError, match="no feed named 'best'"):
        feed(draft, "best")
