import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from tests.workers.learning.worlds import World, unit
from workers.learning import Catalog, Head, fit
from workers.learning.evidence import log_evidence
from workers.learning.phrases import SLIP


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("topics", [[0], [0, 1], [2, 3, 5, 7]])
def test_decisions_on_separate_topics_are_exact_despite_a_useless_phrase(world, topics, seed):
    head = world.fit(world.taught(topics, 8 * len(topics), 21), world.useless_text(seed))
    assert np.array_equal(world.scores(head) >= head.threshold, np.isin(world.topic, topics))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("yeses", "noes"), [(2, 3), (3, 7)])
def test_a_handful_of_labels_rank_the_topic_first_and_accept_little_else(world, yeses, noes, seed):
    head = world.fit(world.taught([0], yeses, noes), world.useless_text(seed))
    scores = world.scores(head)
    assert (world.topic[np.argsort(-scores)[:15]] == 0).all()
    assert np.mean(scores[world.topic != 0] >= head.threshold) < 0.05


def test_a_phrase_alone_ranks_its_topic_first(world):
    scores = world.scores(world.fit(world.examples(), world.directions[[3]]))
    assert set(world.topic[np.argsort(-scores)[:30]]) == {3}


def test_a_negative_phrase_pushes_its_topic_down(world):
    both = unit(world.directions[[0]] + world.directions[[1]])
    for unwanted, wanted in ((0, 1), (1, 0)):
        scores = world.scores(world.fit(world.examples(), both, world.directions[[unwanted]]))
        assert scores[world.topic == wanted].min() > scores[world.topic == unwanted].max()


def test_answers_overrule_a_misleading_phrase(world):
    head = world.fit(world.taught([0], 8, 21), world.directions[[1]])
    assert np.array_equal(world.scores(head) >= head.threshold, world.topic == 0)


def test_a_concept_that_is_a_detail_of_every_topic_is_learnt_as_a_plain_classifier_would(tmp_path):
    world = World(tmp_path, 1600, dimension=32, noise=0.3)
    detail = np.linalg.svd(world.directions)[2][-1]  # at right angles to every topic
    truth = world.vectors @ detail > np.quantile(world.vectors @ detail, 0.8)
    head = world.fit(world.examples(np.flatnonzero(truth[:800]), np.flatnonzero(~truth[:800])))
    plain = LogisticRegression(C=100).fit(world.vectors[:800], truth[:800]).decision_function(world.vectors)
    ours, theirs = (average_precision_score(truth[800:], each[800:]) for each in (world.scores(head), plain))
    assert ours > theirs - 0.03


@pytest.mark.parametrize("clips", [1, 2, 3, 9])
@pytest.mark.parametrize("copies", [1, 5])
@pytest.mark.parametrize("answers", [{}, {"yes": [0]}, {"no": [0]}])
def test_any_catalog_and_labels_give_probabilities(tmp_path, clips, copies, answers):
    world = World(tmp_path, clips, dimension=16, copies=copies)
    for texts in (None, world.directions[:1]):
        head = world.fit(world.examples(**answers), texts)
        assert ((world.scores(head) > 0) & (world.scores(head) < 1)).all()
        assert 0 < head.threshold < 1


def test_stored_statistics_and_labels_give_the_stored_head_again(world):
    examples, texts = world.taught([0], 4, 9), world.directions[:1]
    stored = Head.from_bytes(world.fit(examples, texts).to_bytes())
    again = fit(Catalog.from_bytes(world.catalog.to_bytes()), examples, texts, world.no_texts)
    assert np.array_equal(again.weights, stored.weights)
    assert (again.bias, again.threshold) == (stored.bias, stored.threshold)


def test_scores_keep_confident_clips_apart():
    head = Head(np.ones(1, np.float32), bias=1.0, threshold=0.5)
    assert (np.diff(head.scores(np.arange(-40, 40))) > 0).all()
    assert head.scores(np.array([-1.0, head.product_at(0.9)])) == pytest.approx([0.5, 0.9])


def test_evidence_matches_sampling_from_the_prior():
    random = np.random.default_rng(0)
    factors, means = random.normal(size=(2, 5, 3)), random.normal(size=(2, 5))
    answers = np.array([True, False, True, True, False])
    logits = means[..., None] + factors @ random.normal(size=(3, 100_000))
    chances = SLIP + (1 - 2 * SLIP) * expit(np.where(answers[:, None], logits, -logits))
    found = log_evidence(means, factors @ factors.transpose(0, 2, 1), answers)
    assert found == pytest.approx(np.log(chances.prod(1).mean(1)), abs=0.15)
