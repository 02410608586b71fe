from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.catalogs import Catalog


def feed(person, concept, **asked):
    return [item["clip"]["id"] for item in person.post(f"concepts/{concept}/feed/", **asked)["results"]]


def test_the_first_answer_already_steers_the_feeds(team, catalog):
    concept = catalog.concept()
    saved = team.annotator.post(
        f"concepts/{concept}/labels/", answers=[{"clip": catalog.of(3)[0], "answer": "yes"}]
    )
    reply = team.annotator.post(f"concepts/{concept}/feed/", feed="top_positive", limit=10)
    assert (reply["draft"]["serial"], reply["draft"]["labels"]) == (saved["serial"], 1)
    assert sum(catalog.topic[item["clip"]["id"]] == 3 for item in reply["results"]) >= 5


def test_top_feeds_hold_the_two_ends_of_the_catalog(team, catalog):
    concept = catalog.concept()
    catalog.answer(concept, catalog.of(3)[:5], catalog.other_than(3)[:10])
    assert set(feed(team.annotator, concept, feed="top_positive", limit=10)) <= set(catalog.of(3))
    assert set(feed(team.annotator, concept, feed="top_negative", limit=10)) <= set(catalog.other_than(3))


@pytest.mark.parametrize("name", ["useful", "top_positive", "top_negative", "borderline", "random"])
def test_a_feed_gives_every_clip_that_is_not_answered_skipped_deleted_or_on_screen(team, name):
    catalog = Catalog(team, clips=16)
    concept, clips = catalog.concept(), list(catalog.topic)
    answers = [{"clip": clip, "answer": answer} for clip, answer in zip(clips, ["no", "skip"], strict=False)]
    team.annotator.post(f"concepts/{concept}/labels/", answers=answers)
    team.annotator.delete(f"videos/{team.viewer.get(f'clips/{clips[-1]}/')['video_id']}/")
    assert sorted(feed(team.annotator, concept, feed=name, limit=50, exclude=clips[2:4])) == clips[4:12]


def test_an_empty_project_has_empty_feeds(team):
    project = team.owner.post("projects/", name="Empty")["id"]
    concept = team.owner.post(f"projects/{project}/concepts/", name="boat")["id"]
    assert (
        feed(team.owner, concept)
        == team.owner.post(f"concepts/{concept}/search/", text="boat")["results"]
        == []
    )
    assert team.owner.get(f"concepts/{concept}/quality/")["quality"] is None


def test_annotators_asking_at_once_get_different_clips(team, catalog):
    concept = catalog.concept()
    with ThreadPoolExecutor() as pool:
        handed = list(
            pool.map(
                lambda person: feed(person, concept, limit=10), [team.annotator, team.reviewer, team.owner]
            )
        )
    assert len({clip for clips in handed for clip in clips}) == 30


def test_quality_waits_for_enough_labels_and_diversity_grows_with_coverage(team, catalog):
    concept = catalog.concept()
    catalog.answer(concept, catalog.of(0)[:2], catalog.of(1)[:2])
    early = team.viewer.get(f"concepts/{concept}/quality/")
    catalog.answer(concept, catalog.of(0)[:15], catalog.other_than(0)[:40])
    late = team.viewer.get(f"concepts/{concept}/quality/")
    assert early["quality"] is None
    assert 0.5 < late["quality"]["low"] <= late["quality"]["average_precision"] > 0.9
    assert late["diversity"]["score"] > early["diversity"]["score"]


def test_review_puts_planted_mistakes_first_and_pages_through_a_filter(team, catalog):
    concept, yes, no = catalog.concept(), catalog.of(0)[:15], catalog.other_than(0)[:40]
    catalog.answer(concept, [*yes[1:], no[0]], [*no[1:], yes[0]])
    listed = team.reviewer.rows(f"concepts/{concept}/labels/", limit=20)
    assert {item["clip"]["id"] for item in listed[:2]} == {yes[0], no[0]}
    assert len({item["clip"]["id"] for item in listed}) == 55
    assert team.reviewer.get(f"concepts/{concept}/labels/", answer="yes")["count"] == 15
    assert team.annotator.get(f"concepts/{concept}/labels/", not_author=team.annotator.user.pk)["count"] == 0
