"""From generated footage of a bottling line to a reviewed export, with the real workers."""

import json
import re
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.e2e.editor import Editor
from tests.e2e.test_exchange import choose_file
from tests.labeling.tracks.scenes import Scene, leftward, rightward
from tests.people import eventually
from workers.video.demo.line import FPS, Line

HEIGHT = 360


def bottles_on(line, frame):
    """Those that are wholly in the picture, by identity."""
    whole = [each for each in line.bottles(frame) if each.visible > 0.999]
    return {each.identity: [*each.box[:2], *np.subtract(each.box[2:], each.box[:2])] for each in whole}


def sample(person, folder):
    """Gives a frame that was kept for the imported event."""
    page = person.page
    person.click("line.mp4")
    person.button("Set the recording’s start").click()  # noqa: RUF001
    page.get_by_label("Start").fill("2025-03-04T14:00:01")
    page.get_by_role("dialog").get_by_label("Time zone").fill("+01:00")
    person.button("Save").click()
    person.sees("Recorded 2025-03-04 14:00:01 +01:00")
    person.button("Mark an event").click()
    person.fill(Name="start-up")
    person.button("Mark").click()
    person.sees("0:00.0 start-up")

    person.open_tab("Frames")
    (folder / "events.csv").write_text("time,event\n2025-03-04 14:00:05,jam\n2025-03-05 09:00:00,later\n")
    person.button("Import events").click()
    page.get_by_label("File of events").set_input_files(folder / "events.csv")
    person.button("Import").click()
    person.sees("Imported 1 event, skipped 1")
    person.button("Close").click()
    person.fill(Interval="0.25", Budget="12")
    person.button("Sample").click()

    cards = page.get_by_role("list", name="Frames").get_by_role("listitem")
    expect(cards.filter(has_text="photo.png")).to_contain_text("Still")
    kept = cards.count()
    page.get_by_role("button", name="dropped").click()
    expect(cards.first).to_contain_text(re.compile(r"Repeats frame \d+|Over the budget"))
    person.press("Delete")
    person.button(f"{kept + 1} kept").click()
    expect(cards.filter(has_text="Restored")).to_have_count(1)

    jam = cards.filter(has_text="Near the event “jam”").first
    frame = int(re.search(r"frame=(\d+)", jam.get_by_role("link").first.get_attribute("href"))[1])
    expect(jam).to_contain_text(f"2025-03-04 14:00:{1 + frame // FPS:02}")
    jam.get_by_role("link").first.click()
    return frame


def test_footage_becomes_a_reviewed_export(newcomer, team, tmp_path):
    line = Line(3, 8, script=[], height=HEIGHT)
    line.write(tmp_path / "line.mp4")
    Image.fromarray(line.picture(0)).save(tmp_path / "photo.png")
    author = newcomer().visit("/", team.owner)
    author.create_project("Line")
    author.upload([tmp_path / "line.mp4", tmp_path / "photo.png"])
    frame = sample(author, tmp_path)

    editor, drawn = Editor(author, line.width), bottles_on(line, frame)
    editor.shows(frame)
    author.press("n")
    author.fill(Name="Bottle")
    author.button("Create class").click()
    author.sees("partly out of frame")
    for box in drawn.values():
        editor.draw(box)
    expect(editor.boxes("drawn")).to_have_count(len(drawn))
    editor.settles()
    author.sees("Least trusted: frame")

    # Each bottle was drawn once, and is found on the next frame.
    author.press("s", "f")
    editor.shows(frame + 1)
    found = [editor.place_of(box) for box in editor.boxes("tracked").all()]
    for identity in drawn.keys() & (later := bottles_on(line, frame + 1)).keys():
        assert min(abs(box - later[identity]).max() for box in found) < HEIGHT / 60
    author.sees(re.compile(r"Ends at frame \d+: "))
    author.press("d")
    editor.shows(frame)
    author.press("1")
    expect(author.button("Complete")).to_have_attribute("aria-pressed", "true")
    editor.settles()

    reviewer = newcomer().visit(re.sub("editor.*", "review", author.page.url), team.reviewer)
    queue = reviewer.page.get_by_role("listbox", name="Queue").get_by_role("option")
    expect(queue).to_have_count(len(drawn))
    reviewer.sees("Speed in px/s")
    for position in range(len(drawn)):
        expect(reviewer.button("Approve")).to_be_enabled()
        reviewer.press("a")
        expect(queue.nth(position)).to_contain_text("Approved")
    reviewer.press("]")
    reviewer.sees("Does every object have its box?")
    reviewer.press("a")
    expect(reviewer.page.get_by_text("Approved").filter(visible=True)).to_have_count(2)

    reviewer.open_tab("Import and export")
    reviewer.button("Export boxes").click()
    with reviewer.page.expect_download() as download:
        reviewer.click("Download")
    reviewer.sees(f"1 frame with {len(drawn)} boxes")
    with zipfile.ZipFile(download.value.path()) as archive:
        [coco] = [json.loads(archive.read(name)) for name in archive.namelist() if name.endswith(".json")]
        [image] = coco["images"]
        assert any(name.endswith(image["file_name"]) for name in archive.namelist())
    assert re.search(rf"line.*\D0*{frame}\D", image["file_name"])
    exported = sorted(each["bbox"] for each in coco["annotations"])
    assert np.allclose(exported, sorted(drawn.values()), atol=1.5)


@pytest.fixture
def scene(team):
    return Scene(team)


def test_a_reviewer_mends_a_swap_with_one_key(newcomer, team, scene):
    scene.draw("plain", {5: [1, 1, 9, 9]})
    changes = [
        scene.change(key, {frame: (before if frame < 40 else after)(frame) for frame in (0, 39, 40, 79)})
        for key, before, after in (("a", rightward, leftward), ("b", leftward, rightward))
    ]
    one, _ = map(scene.checked, scene.save(*changes))

    reviewer = newcomer().visit(f"/projects/{scene.project}/frames/review", team.reviewer)
    reviewer.sees("Possible swap at 40")
    expect(reviewer.page.get_by_role("group", name="Crops").get_by_role("button").first).to_be_visible()
    reviewer.sees("Mend the swap")
    reviewer.press("w")
    reviewer.sees("last changed by you")
    assert np.allclose(list(scene.boxes(one).values()), list(map(rightward, range(80))))
    expect(reviewer.button("Approve")).to_be_disabled()


def test_a_verdict_can_be_undone_and_a_rejection_reaches_the_author_with_its_comment(newcomer, team, scene):
    scene.along("a", rightward, 0, 40)
    frames = f"/projects/{scene.project}/frames"
    reviewer = newcomer().visit(f"{frames}/review", team.reviewer)
    approved = reviewer.page.get_by_text("Approved").filter(visible=True)
    reviewer.button("Approve").click()
    expect(approved).to_have_count(2)
    reviewer.press("Control+z")
    expect(approved).to_have_count(0)
    reviewer.button("Reject").click()
    reviewer.fill(Comment="Ends too early")
    reviewer.press("Enter")
    reviewer.sees("“Ends too early”")

    author = newcomer().visit(frames, team.annotator)
    author.click("Tracks returned to you")
    author.button("Open").click()
    expect(author.page.get_by_role("complementary", name="Details")).to_contain_text("“Ends too early”")


def test_imported_boxes_bring_their_class_and_what_is_skipped_is_named(newcomer, team, scene, tmp_path):
    images = [{"id": 1, "file_name": "line/frame_000012.png"}, {"id": 2, "file_name": "elsewhere.jpg"}]
    boxes = [{"id": n, "image_id": n, "category_id": 1, "bbox": rightward(12)} for n in (1, 2)]
    coco = {"images": images, "annotations": boxes, "categories": [{"id": 1, "name": "Crate"}]}
    (tmp_path / "boxes.json").write_text(json.dumps(coco))

    person = newcomer().visit(f"/projects/{scene.project}/exchange", team.annotator)
    choose_file(person, "Import boxes", tmp_path / "boxes.json")
    person.sees("New classes: Crate.")
    person.sees("elsewhere.jpg")

    reviewer = newcomer().visit(f"/projects/{scene.project}/frames/review?kind=frames", team.reviewer)
    expect(reviewer.page.get_by_role("img", name="Crate")).to_be_visible()
    reviewer.press("Shift+A")
    [track] = eventually(lambda: team.viewer.rows(f"{scene.path}tracks/", status="approved"))
    assert scene.boxes(track) == {12: rightward(12)}
    assert scene.statements()[12]["sign_off"]["verdict"] == "approved"
