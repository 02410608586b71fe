import numpy as np
import pytest

from models_registry.monitoring.queue import CAP
from models_registry.versions.models import Version
from tests.catalogs import Catalog
from tests.people import eventually


def monitor(catalog, concept):
    catalog.team.settle(catalog.id)
    return catalog.team.viewer.get(f"concepts/{concept}/monitor/")


def said_yes(catalog, concept):
    return {
        row["clip_id"]
        for row in catalog.team.viewer.rows(f"concepts/{concept}/scores/", decision=True, limit=1000)
    }


@pytest.fixture
def large(team):
    return Catalog(team, clips=800)


def test_signed_off_corrections_train_a_version_that_replaces_the_live_one(large):
    concept = large.deployed(0)
    labels = large.answer(concept, large.of(1)[10:50], large.other_than(0, 1)[100:140])
    assert monitor(large, concept)["corrections"] == 0
    large.approve(labels[:29])
    state = monitor(large, concept)
    assert (state["corrections"], state["candidate"], state["live"]["number"]) == (29, None, 1)

    unsigned = labels.pop()
    large.approve(labels[29:])
    live = monitor(large, concept)["live"]
    assert (live["number"], live["created_by"]) == (2, None)
    assert len(said_yes(large, concept) & set(large.of(1))) > 80
    with large.team.scope():
        assert unsigned["revision"] not in Version.objects.get(number=2).revisions

    large.team.owner.post(f"concepts/{concept}/rollback/")
    large.approve([unsigned])
    assert monitor(large, concept)["live"]["number"] == 1


def test_a_version_waits_until_there_are_enough_labels_to_judge_it(large):
    concept = large.deployed(0)
    large.team.owner.patch(f"projects/{large.id}/", retrain_after=50)
    large.approve(large.answer(concept, no=large.other_than(0)[100:150]))
    state = monitor(large, concept)
    assert (state["live"]["number"], state["candidate"]["number"]) == (1, 2)
    assert "few" in state["waiting_reason"]
    [row] = large.team.viewer.rows("overview/")
    assert (row["concepts"][0]["live_version"], row["concepts"][0]["waiting_reason"]) == (
        1,
        state["waiting_reason"],
    )

    large.approve(large.answer(concept, large.of(0)[20:30], large.other_than(0)[200:210]))
    assert monitor(large, concept)["live"]["number"] == 2


def test_a_version_that_is_worse_for_one_class_waits_and_says_why(large):
    concept = large.deployed(0)
    large.approve(large.answer(concept, large.of(0)[10:40], large.other_than(0)[100:130], source="audit"))
    large.approve(large.answer(concept, no=large.of(0)[45:]))
    state = monitor(large, concept)
    assert (state["live"]["number"], state["candidate"]["number"]) == (1, 2)
    judged = large.team.viewer.get(f"versions/{state['candidate']['id']}/comparison/")["unseen_labels"]
    assert (judged["verdict"], judged["reason"]) == ("worse", state["waiting_reason"])


def test_an_audit_measures_the_catalog_and_its_precision_carries_over_to_later_versions(team, large):
    concept = large.deployed(0, 1)
    [version] = team.viewer.rows(f"concepts/{concept}/versions/")
    audit = team.annotator.post(f"versions/{version['id']}/audits/")
    assert team.annotator.post(f"versions/{version['id']}/audits/")["id"] == audit["id"]
    assert audit["precision"] is None
    route = f"audits/{audit['id']}"
    team.viewer.get(f"{route}/threshold/", precision=0.8, expect=409)

    # The auditor rejects the fifth of the live version's yes answers that it is least sure of.
    ranked = [
        row["clip_id"] for row in team.viewer.rows(f"concepts/{concept}/scores/", decision=True, limit=1000)
    ]
    truth = set(ranked[: len(ranked) * 4 // 5])
    asked = [
        item["clip"]["id"] for item in team.viewer.get(f"{route}/clips/")["results"] if item["label"] is None
    ]
    labels = large.answer(concept, truth.intersection(asked), set(asked) - truth, source="audit")
    [measured] = team.viewer.rows(f"concepts/{concept}/audits/")
    assert measured["precision"]["low"] - 0.05 <= 0.8 <= measured["precision"]["high"] + 0.05
    assert team.viewer.get(f"{route}/threshold/", precision=0.95)["threshold"] > version["threshold"]

    assert team.annotator.post(f"{route}/calibrate/", precision=0.95, expect=409)["code"] == "unsigned_labels"
    large.approve(labels)
    calibrated = team.annotator.post(f"{route}/calibrate/", precision=0.95)
    team.annotator.post(f"versions/{calibrated['id']}/deploy/")
    live = monitor(large, concept)["live"]
    assert (live["id"], live["positives"]) == (calibrated["id"], version["positives"])
    strict = said_yes(large, concept)
    assert len(strict & truth) / len(strict) > 0.88
    assert team.annotator.post(f"versions/{live['id']}/reproduce/")["identical"]

    large.approve(large.answer(concept, no=[clip for clip in large.of(5) if clip not in asked][-3:]))
    assert large.deploy(concept)["wanted_precision"] == 0.95
    assert len(said_yes(large, concept)) < len(ranked)


def test_new_video_unlike_the_old_is_flagged_and_more_of_the_same_is_not(team, large):
    concept = large.deployed(0)
    large.add(np.arange(400) % 8)
    assert not monitor(large, concept)["drift"]["drifted"]
    large.add(np.zeros(600, int))
    state = monitor(large, concept)
    assert (state["drift"]["drifted"], state["drift"]["clips"], state["periods"][-1]["yes_share"]) == (
        True,
        1000,
        1,
    )
    eventually(lambda: team.viewer.rows("overview/")[0]["concepts"][0]["drifted"])


def test_the_queue_holds_reports_then_unsure_new_clips_and_is_capped(team, catalog):
    concept, old = catalog.deployed(0), catalog.of(3)[-1]
    mix = np.linspace(0, 1, 600)[:, None]
    between = (
        mix * catalog.directions[0]
        + (1 - mix) * catalog.directions[1]
        + catalog.random.normal(size=(600, 768))
    )
    new = catalog.add(np.zeros(600, int), between)
    team.settle(catalog.id)
    for _ in range(2):
        team.viewer.post(f"concepts/{concept}/reports/", clip=old, answer="yes", note="Seen in the app")

    reported, *unsure = team.annotator.get(f"concepts/{concept}/queue/")["results"]
    assert (reported["clip"]["id"], reported["report"]["note"], len(unsure)) == (
        old,
        "Seen in the app",
        CAP - 1,
    )
    assert {item["clip"]["id"] for item in unsure} <= set(new[60:-60])
    catalog.answer(concept, no=[item["clip"]["id"] for item in [reported, *unsure]], source="monitor")
    assert team.annotator.get(f"concepts/{concept}/queue/")["results"] == []


def test_confirming_a_reported_label_ends_the_report_and_keeps_its_sign_off(team, catalog):
    concept, clip = catalog.deployed(0), catalog.of(0)[0]
    team.viewer.post(f"concepts/{concept}/reports/", clip=clip, answer="no")
    assert len(team.annotator.get(f"concepts/{concept}/queue/")["results"]) == 1
    [label] = catalog.answer(concept, yes=[clip], source="monitor")
    assert label["sign_off"]["verdict"] == "approved"
    assert team.annotator.get(f"concepts/{concept}/queue/")["results"] == []
