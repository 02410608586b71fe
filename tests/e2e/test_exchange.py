"""What client apps and other systems get and give, set up in the browser."""

import numpy as np
from django.conf import settings
from playwright.sync_api import expect
from standardwebhooks import Webhook

from labeling import storage
from tests.labeling.exchange.archives import zipped
from tests.labeling.exchange.receivers import Receiver
from tests.labeling.exchange.steps import csv_rows
from tests.labeling.exchange.test_boxes import picture
from tests.labeling.exchange.test_mask_files import png
from tests.labeling.exchange.test_masks import RING, annotations
from tests.va_project.test_bad_input import NAME


def choose_file(person, section, path):
    person.page.get_by_role("region", name=section).locator("input[type=file]").set_input_files(path)


def test_concepts_are_combined_in_a_query_and_their_scores_exported(newcomer, team, catalog):
    catalog.deployed(0, 1, name="Outdoors")
    night = catalog.deployed(1, name="Night")
    viewer = newcomer().visit(f"/projects/{catalog.id}/query", team.viewer)
    for concept, part in {"Outdoors": "Must be", "Night": "Must not"}.items():
        viewer.page.get_by_role("group", name=concept).get_by_role("button", name=part).click()
    expect(viewer.cards.first).to_contain_text("Night: no")
    assert {catalog.topic[clip] for clip in viewer.clips_shown()[:12]} == {0}

    viewer.open_tab("Import and export")
    viewer.page.get_by_role("combobox", name="Concept").select_option("Night")
    viewer.button("Export").click()
    with viewer.page.expect_download() as download:
        viewer.click("Download")
    rows = csv_rows(download.value.path().read_bytes())
    assert sorted((int(row["clip_id"]), int(row["concept_id"])) for row in rows) == [
        (clip, night) for clip in catalog.topic
    ]


def test_embeddings_and_then_labels_are_imported(owner, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(2, 768))
    np.savez(tmp_path / "clips.npz", video=["a.mp4"] * 2, start_s=[0, 2], end_s=[2, 4], embedding=vectors)
    labels = "concept;answer;video;time\nCafé;yes;a.mp4;1\nCafé;no;b.mp4;1\n"
    (tmp_path / "labels.csv").write_text(labels, "cp1252")

    owner.open_tab("Import and export")
    choose_file(owner, "Import embeddings", tmp_path / "clips.npz")
    owner.sees("Imported 2 clips")
    owner.page.get_by_label("Text encoding").select_option("Windows-1252")
    choose_file(owner, "Import labels", tmp_path / "labels.csv")
    owner.sees("Imported 1 label, skipped 1. New concepts: Café.")


def test_a_webhook_is_signed_with_the_secret_shown_and_its_deliveries_are_listed(owner):
    receiver = Receiver()
    owner.open_tab("Settings")
    owner.click("Webhooks")
    owner.button("Add a webhook").click()
    owner.fill(URL=receiver.url)
    owner.button("Save").click()
    shown = owner.page.get_by_role("textbox", name="Secret")
    replaced = shown.input_value()
    owner.button("Replace secret").click()
    owner.page.get_by_role("dialog").get_by_role("button", name="Replace secret").click()
    expect(shown).not_to_have_value(replaced)
    secret = shown.input_value()
    owner.button("Send a test").click()
    owner.button("Send again").click()
    expect(owner.page.get_by_role("row", name="delivered")).to_have_count(2)
    receiver.stop()
    assert [Webhook(secret).verify(*request)["type"] for request in receiver.requests] == ["ping"] * 2

    owner.button("Edit").click()
    owner.page.get_by_label("video.ready").uncheck()
    owner.button("Save").click()
    expect(owner.page.get_by_role("region", name=receiver.url)).not_to_contain_text("video.ready")


def test_a_connected_bucket_brings_its_new_videos(owner, team):
    folder = f"customer-{team.organization.pk}"

    def put(name):
        storage.client().put_object(Bucket=settings.S3_BUCKET, Key=f"{folder}/{name}", Body=name)

    put("a.mp4")
    owner.open_tab("Settings")
    owner.click("Buckets")
    owner.button("Connect a bucket").click()
    owner.fill(
        Endpoint=settings.S3_ENDPOINT_URL,
        Bucket=settings.S3_BUCKET,
        Folder=folder,
        Access=settings.S3_ACCESS_KEY_ID,
        Secret=settings.S3_SECRET_ACCESS_KEY,
        Region=settings.S3_REGION,
    )
    owner.button("Connect").click()
    owner.sees("1 copied, 0 unchanged")
    put("b.mp4")
    owner.button("Sync now").click()
    owner.sees("1 copied, 1 unchanged")
    owner.button("Edit").click()
    owner.page.get_by_role("combobox", name="Sync").select_option("Only on request")
    owner.button("Save and sync").click()
    owner.sees("0 copied, 2 unchanged")
    owner.open_tab("Videos")
    owner.sees("b.mp4")


def test_masks_are_imported_and_exported_and_their_names_stay_text(newcomer, team, tmp_path):
    project = team.owner.post("projects/", name=NAME)["id"]
    files = {"images/<b>a.png": picture(1), "masks/<b>a.png": png(RING), "masks/<img src=x>.png": png(RING)}
    (tmp_path / "set.zip").write_bytes(zipped(files))
    person = newcomer().visit(f"/projects/{project}", team.owner)
    person.open_tab("Import and export")
    person.fill(Class=NAME)
    choose_file(person, "Import boxes and masks", tmp_path / "set.zip")
    person.sees(f"Imported 1 mask, skipped 1. Added 1 still. New classes: {NAME}.")
    person.sees("images/<img src=x>.jpg")

    section = person.page.get_by_role("region", name="Export masks")
    section.get_by_role("combobox", name="Format").select_option("COCO, polygons")
    section.get_by_role("combobox", name="Masks").select_option("All masks")
    person.button("Export masks").click()
    with person.page.expect_download() as download:
        person.click("Download")
    assert [each["area"] for each in annotations(download.value.path().read_bytes())] == [RING.sum()]
    person.sees("1 frame with 1 mask")
    person.open_tab("Videos")
    person.sees("<b>a.png")
    expect(person.page.locator("img[src=x]")).to_have_count(0)


def test_the_api_reference_works_under_its_security_policy(newcomer):
    person = newcomer()
    person.page.goto("/api/v1/docs/")
    person.sees("Video Annotator API")
