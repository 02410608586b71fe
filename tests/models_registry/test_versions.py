import io
import json
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import load

from labeling.catalog.models import Embedding
from labeling.jobs.models import Job
from tests.people import eventually


def said_yes(team, concept, **query):
    return {row["clip_id"] for row in team.viewer.rows(f"concepts/{concept}/scores/", decision=True, **query)}


def second_version(catalog, concept):
    """Widen a concept from topic 0 to topics 0 and 1, without deploying it."""
    catalog.team.owner.patch(f"projects/{catalog.id}/", retrain_after=0)
    catalog.approve(catalog.answer(concept, yes=catalog.of(1)[:10]))
    version = catalog.team.annotator.post(f"concepts/{concept}/versions/")
    catalog.team.settle(catalog.id)
    return version["id"]


def test_deploying_waits_for_a_second_person_unless_the_project_goes_solo(team, catalog):
    concept = catalog.concept()
    team.viewer.get(f"concepts/{concept}/scores/", expect=409)
    labels = catalog.answer(concept, catalog.of(0)[:6], catalog.other_than(0)[:10])
    assert (
        team.annotator.post(f"concepts/{concept}/deploy/", signed_only=True, expect=400)["code"]
        == "no_positives"
    )
    catalog.approve(labels[:4])
    team.reviewer.post("sign-offs/", revisions=[labels[4]["revision"]], verdict="rejected")
    refusal = team.annotator.post(f"concepts/{concept}/deploy/", expect=409)
    assert (refusal["code"], refusal["unsigned"], refusal["signed"]) == ("unsigned_labels", 11, 4)

    signed = catalog.deploy(concept, signed_only=True)
    assert (signed["positives"], signed["negatives"], signed["solo"]) == (4, 0, False)
    team.owner.patch(f"projects/{catalog.id}/", solo=True)
    solo = catalog.deploy(concept)
    assert (solo["number"], solo["positives"], solo["negatives"], solo["solo"]) == (2, 5, 10, True)
    assert catalog.deploy(concept)["number"] == 2


def test_a_deployed_version_finds_its_concept_in_the_catalog_and_in_clips_added_later(team, catalog):
    concepts = {topic: catalog.deployed(topic, name=f"Topic {topic}") for topic in (0, 1)}
    catalog.add(np.arange(40) % 8)
    team.settle(catalog.id)
    for topic, concept in concepts.items():
        assert said_yes(team, concept) == set(catalog.of(topic))


def test_many_concepts_are_deployed_with_one_scoring_job(team, catalog):
    concepts = [catalog.concept(f"Topic {topic}") for topic in range(4)]
    for topic, concept in enumerate(concepts):
        catalog.approve(catalog.answer(concept, yes=catalog.of(topic)[:3]))
    team.annotator.post(f"projects/{catalog.id}/deploy/", concepts=concepts)
    team.settle(catalog.id)
    assert len(team.viewer.get(f"clips/{catalog.of(0)[0]}/scores/")["results"]) == 4
    with team.scope():
        assert Job.objects.filter(kind="score_clips").count() == 1


def test_a_version_is_reproduced_and_downloaded_as_it_was_after_its_labels_change(team, catalog):
    concept = catalog.deployed(0)
    [version] = team.viewer.rows(f"concepts/{concept}/versions/")
    catalog.answer(concept, no=catalog.of(0)[:8])
    catalog.add(np.arange(200) % 8)
    assert team.annotator.post(f"versions/{version['id']}/reproduce/")["identical"]

    bundle = zipfile.ZipFile(
        io.BytesIO(team.viewer.send("GET", f"versions/{version['id']}/download/").content)
    )
    record, weights = json.loads(bundle.read("version.json")), load(bundle.read("weights.safetensors"))
    assert [label["clip"] for label in record["labels"] if label["answer"] == "yes"] == catalog.of(0)[:8]
    assert record["quality"]["curve"]
    assert len(record["encoder_revision"]) == 40
    with team.scope():
        vectors = dict(Embedding.objects.values_list("clip", "vector"))
    served = team.viewer.get(f"concepts/{concept}/scores/", limit=30)["results"]
    products = [np.dot(vectors[row["clip_id"]], weights["weights"]) for row in served]
    assert products == pytest.approx(sorted(products, reverse=True), abs=1e-3)


def test_a_new_version_is_compared_deployed_and_rolled_back(team, catalog):
    concept = catalog.deployed(0)
    new = second_version(catalog, concept)
    before, after = said_yes(team, concept), said_yes(team, concept, version=2)
    assert (before, after) == (set(catalog.of(0)), set(catalog.of(0, 1)))
    compared = team.viewer.get(f"versions/{new}/comparison/")
    assert (compared["to_yes"], compared["to_no"], compared["unseen_labels"]["verdict"]) == (30, 0, "too_few")
    assert sorted(
        row["clip_id"] for row in team.viewer.rows(f"versions/{new}/flips/", limit=7)
    ) == catalog.of(1)

    assert team.annotator.post(f"versions/{new}/deploy/")["live"]
    late = catalog.add(np.array([0, 1]))
    team.settle(catalog.id)
    team.annotator.post(f"concepts/{concept}/rollback/", live=2)
    team.settle(catalog.id)
    assert said_yes(team, concept) == before | {late[0]}
    assert team.annotator.post(f"concepts/{concept}/rollback/", live=2, expect=409)["code"] == "stale"
    assert team.annotator.post(f"concepts/{concept}/rollback/", expect=409)["code"] == "no_earlier_version"


def test_twenty_swaps_under_constant_reads_give_no_error_and_no_mixed_listing(team, catalog):
    concept, done = catalog.deployed(0), threading.Event()
    new, route = second_version(catalog, concept), f"concepts/{concept}/scores/"
    whole = {number: team.viewer.rows(route, version=number, min_score=0.05) for number in (1, 2)}
    seen = []

    def read():
        while not done.is_set():
            rows = team.viewer.rows(route, limit=12, min_score=0.05)
            assert rows == whole[rows[0]["version"]]
            seen.append(rows[0]["version"])

    def wait_for_a_listing():
        listings = len(seen)
        eventually(lambda: len(seen) > listings or any(reader.done() for reader in readers))

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(read) for _ in range(3)]
        try:
            for swap in range(20):
                assert team.annotator.post(
                    f"concepts/{concept}/rollback/" if swap % 2 else f"versions/{new}/deploy/"
                )["live"]
                wait_for_a_listing()
        finally:
            done.set()
    assert [reader.result() for reader in readers] == [None] * 3
    assert set(seen) == {1, 2}
