"""Overlap, guidelines, versions, audits and drift, on generated embeddings."""

import json
import re
import zipfile

import numpy as np
from playwright.sync_api import expect

from tests.e2e.person import clip_of


def test_a_second_opinion_is_blind_and_a_disagreement_goes_to_review(newcomer, team, catalog):
    concept = catalog.concept()
    path = f"/projects/{catalog.id}/concepts/{concept}"
    catalog.answer(concept, yes=catalog.of(0)[:4])
    owner = newcomer().visit(f"{path}/guidelines", team.owner)
    owner.button("Edit concept").click()
    owner.page.get_by_label("People who answer each clip").select_option("2")
    owner.button("Save").click()
    expect(owner.page.get_by_role("dialog")).to_be_hidden()

    owner.open_step("Learn")
    assert clip_of(owner.cards.first) == catalog.of(0)[0]
    expect(owner.cards.filter(has_text="Yes")).to_have_count(0)
    owner.press("2", "1", "1", "1")
    owner.open_step("Review")
    owner.sees("Agreement is 75% on 4 clips")
    expect(owner.cards.first).to_contain_text(re.compile("Disputed.*Annotator: yes"))
    owner.press("Shift+A")
    expect(owner.cards.filter(has_text="Approved")).to_have_count(3)
    owner.click("Settle 1 disagreement")
    expect(owner.cards).to_have_text([re.compile("Owner: no")])
    owner.press("a")
    owner.sees("Nothing waits for your sign-off")


def test_guidelines_keep_their_versions_and_the_latest_is_shown_while_labelling(newcomer, team, catalog):
    path = f"/projects/{catalog.id}/concepts/{catalog.concept()}"
    reviewer = newcomer().visit(f"{path}/guidelines", team.reviewer)
    for number, text in enumerate(["Any boat", "Boats under sail"], 1):
        reviewer.button("Edit").click()
        reviewer.fill(What=text)
        reviewer.button("Save as a new version").click()
        reviewer.sees(f"Guidelines v{number}")
    reviewer.button("v1").click()
    reviewer.sees("Any boat")

    reviewer.open_step("Learn")
    panel = reviewer.page.get_by_role("complementary", name="Guidelines")
    expect(panel).to_contain_text("Boats under sail")
    reviewer.press("i")
    expect(panel).to_be_hidden()


def test_a_version_is_reproduced_downloaded_audited_calibrated_and_watched(newcomer, team, catalog):
    concept = catalog.deployed(0, 1)
    annotator = newcomer().visit(f"/projects/{catalog.id}/concepts/{concept}/deploy", team.annotator)
    page = annotator.page
    expect(annotator.cards.first).to_be_visible()
    reported = clip_of(annotator.cards.first)
    annotator.press("w")
    annotator.sees("Sent 1 clip to the queue")

    annotator.click("Version 1")
    annotator.button("Reproduce").click()
    annotator.sees("Reproduced.")
    expect(page.get_by_role("img", name="by recall")).to_be_visible()
    with page.expect_download() as download:
        annotator.click("Download")
    assert "labels" in json.loads(zipfile.ZipFile(download.value.path()).read("version.json"))

    annotator.open_step("Monitor")
    assert clip_of(annotator.cards.first) == reported
    annotator.open_step("Audit")
    page.get_by_label("Sample size").select_option("40")
    annotator.button("Start audit").click()
    expect(annotator.cards.first).to_be_visible()
    annotator.press(*("1" if catalog.topic[clip] < 2 else "2" for clip in annotator.clips_shown()))
    with_interval = re.compile(r"\d+% \(\d+% to \d+%\)")
    expect(page.get_by_role("group", name="Recall")).to_contain_text(with_interval)
    page.get_by_label("Wanted precision").select_option("80%")
    expect(page.get_by_role("group", name="Recall then")).to_contain_text(with_interval)
    expect(annotator.button("Make a calibrated version")).to_be_disabled()

    unsigned = team.reviewer.rows(f"concepts/{concept}/labels/", status="unsigned", order="newest")
    catalog.approve([row["label"] for row in unsigned])
    page.reload()
    annotator.button("Make a calibrated version").click()
    annotator.sees("calibrated by an audit, for a precision of 80%")

    catalog.add(np.zeros(400, int))
    team.settle(catalog.id)
    annotator.open_step("Monitor")
    annotator.sees("Scores drifted")
    expect(page.get_by_role("region", name="Audited precision")).to_contain_text(with_interval)
