import pytest
from django.db import IntegrityError

from labeling.review.models import Revision, SignOff


@pytest.fixture
def concept(catalog):
    return catalog.concept()


def answer(person, concept, clip, value, expect=None, **more):
    reply = person.post(
        f"concepts/{concept}/labels/", answers=[{"clip": clip, "answer": value, **more}], expect=expect
    )
    return reply if expect else reply["results"][0]["label"]


def counts(team, concept):
    return {name: n for name, n in team.viewer.get(f"concepts/{concept}/")["counts"].items() if n}


def test_an_edit_adds_a_revision_and_a_repeat_adds_none(team, catalog, concept):
    clip = catalog.of(0)[0]
    first = answer(team.annotator, concept, clip, "yes")
    assert answer(team.annotator, concept, clip, "yes") == first
    for _ in range(2):
        answer(team.owner, concept, clip, "no", revision=first["revision"])
    history = team.viewer.rows(f"labels/{first['id']}/revisions/")
    assert [(each["content"]["answer"], each["author"]["name"]) for each in history] == [
        ("no", "Owner"),
        ("yes", "Annotator"),
    ]


def test_a_stale_edit_saves_nothing_and_shows_the_current_label(team, catalog, concept):
    taken, free = catalog.of(0)[:2]
    current = answer(team.owner, concept, taken, "yes")
    answers = [{"clip": free, "answer": "no"}, {"clip": taken, "answer": "no"}]
    refusal = team.annotator.post(f"concepts/{concept}/labels/", answers=answers, expect=409)
    assert refusal["conflicts"] == [{"clip": taken, "label": current}]
    assert counts(team, concept) == {"yes": 1, "unsigned": 1}


def test_an_answer_can_be_taken_back(team, catalog, concept):
    clip = catalog.of(0)[0]
    answer(
        team.annotator, concept, clip, None, revision=answer(team.annotator, concept, clip, "yes")["revision"]
    )
    assert counts(team, concept) == {}


def test_nobody_signs_off_their_own_work_not_even_past_the_api(team, catalog, concept):
    revision = answer(team.reviewer, concept, catalog.of(0)[0], "yes")["revision"]
    assert (
        team.reviewer.post("sign-offs/", revisions=[revision], verdict="approved", expect=400)["code"]
        == "own_work"
    )
    with pytest.raises(IntegrityError, match="other than its author"), team.scope():
        SignOff.objects.create(revision_id=revision, reviewer=team.reviewer.user, verdict="approved")
    with pytest.raises(IntegrityError, match="cannot be changed"), team.scope():
        Revision.objects.filter(pk=revision).update(author=team.owner.user)


def test_an_edit_voids_the_sign_off_and_a_correction_needs_someone_else(team, catalog, concept):
    clip = catalog.of(0)[0]
    label = answer(team.annotator, concept, clip, "yes")
    catalog.approve([label])
    assert counts(team, concept) == {"yes": 1, "approved": 1}
    corrected = answer(team.reviewer, concept, clip, "no", revision=label["revision"])
    assert counts(team, concept) == {"no": 1, "unsigned": 1}
    assert (
        team.owner.post("sign-offs/", revisions=[label["revision"]], verdict="approved", expect=409)["code"]
        == "stale"
    )
    team.reviewer.post("sign-offs/", revisions=[corrected["revision"]], verdict="approved", expect=400)
    team.owner.post("sign-offs/", revisions=[corrected["revision"]], verdict="approved")


def test_a_rejection_returns_to_its_author_who_can_send_it_back(team, catalog, concept):
    clip = catalog.of(0)[0]
    revision = answer(team.annotator, concept, clip, "yes")["revision"]
    team.reviewer.post("sign-offs/", revisions=[revision], verdict="rejected", comment="That is a ferry")
    answer(team.annotator, concept, clip, "yes")
    [returned] = team.annotator.rows(
        f"concepts/{concept}/labels/", status="rejected", author=team.annotator.user.pk
    )
    assert returned["label"]["sign_off"]["comment"] == "That is a ferry"
    answer(team.annotator, concept, clip, "yes", revision=revision)
    assert counts(team, concept) == {"yes": 1, "unsigned": 1}


def test_a_deleted_concept_comes_back_with_its_labels(team, catalog, concept):
    answer(team.annotator, concept, catalog.of(0)[0], "yes")
    team.owner.delete(f"concepts/{concept}/")
    answer(team.annotator, concept, catalog.of(0)[1], "yes", expect=404)
    assert team.owner.post(f"concepts/{concept}/restore/")["counts"]["yes"] == 1


def test_guidelines_keep_their_versions_and_refuse_a_stale_edit(team, catalog, concept):
    route, example = (
        f"concepts/{concept}/guidelines/",
        {"text": "Like this", "clip": catalog.of(0)[0], "answer": "yes"},
    )
    team.reviewer.post(route, based_on=0, text="First", rules=[example])
    team.owner.post(route, based_on=0, text="Unaware of the first", rules=[], expect=409)
    team.owner.post(route, based_on=1, text="Second", rules=[])
    second, first = team.annotator.rows(route)
    assert (second["text"], first["text"], first["rules"][0]["clip"]["id"]) == (
        "Second",
        "First",
        example["clip"],
    )


def test_a_rule_settles_the_label_that_it_was_made_from(team, catalog, concept):
    upheld, overruled = catalog.of(0)[:2]
    catalog.answer(concept, yes=[upheld, overruled])
    team.reviewer.post(f"concepts/{concept}/rules/", text="Dinghies count", clip=upheld, answer="yes")
    guideline = team.reviewer.post(
        f"concepts/{concept}/rules/", text="Ferries do not", clip=overruled, answer="no"
    )
    assert [rule["text"] for rule in guideline["rules"]] == ["Dinghies count", "Ferries do not"]
    assert counts(team, concept) == {"yes": 1, "no": 1, "approved": 1, "unsigned": 1}


def test_with_overlap_a_second_person_answers_blind_and_disagreements_go_to_review(team, catalog):
    concept, clips = catalog.concept(overlap=2), list(catalog.topic)[:4]
    catalog.answer(concept, yes=clips[:2], no=clips[2:])
    handed = team.owner.post(f"concepts/{concept}/feed/", limit=4)["results"]
    assert [(item["clip"]["id"], item["label"], item["second_opinion"]) for item in handed] == [
        (c, None, True) for c in clips
    ]
    for clip, opinion in zip(clips, ["yes", "no", "no", "no"], strict=True):
        assert answer(team.owner, concept, clip, opinion, second_opinion=True) is None

    assert counts(team, concept) == {"yes": 2, "no": 2, "unsigned": 4, "disputed": 1}
    assert team.reviewer.rows(f"concepts/{concept}/labels/")[0]["clip"]["id"] == clips[1]
    # Krippendorff by hand: 3 yes and 5 no among 8 answers, one unlike pair: 1 - 7 * 1 / (3 * 5).
    expected = {"clips": 4, "disagreements": 1, "agreement": 0.75, "alpha": pytest.approx(8 / 15)}
    assert team.viewer.get(f"concepts/{concept}/agreement/") == expected
    assert not any(
        item["second_opinion"] for item in team.reviewer.post(f"concepts/{concept}/feed/")["results"]
    )
