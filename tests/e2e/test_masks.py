import json
import re
import zipfile

import numpy as np
from playwright.sync_api import expect

from tests.e2e.mask_editor import MaskEditor
from tests.labeling.masks.pictures import as_jpeg, box_around, cogwheel, overlap
from tests.labeling.masks.steps import pixels_of

WIDTH, HEIGHT = 800, 600
SPECK, PINHOLE = (60, 80), (400, 400)


def test_a_photo_becomes_a_refined_reviewed_and_exported_mask(owner, newcomer, team, tmp_path):
    picture, truth = cogwheel(WIDTH, HEIGHT)
    (tmp_path / "cogwheel.jpg").write_bytes(as_jpeg(picture))
    owner.upload([tmp_path / "cogwheel.jpg"])
    owner.click("cogwheel.jpg")
    owner.button("Draw masks").click()
    editor = MaskEditor(owner, WIDTH, team.viewer)
    editor.shows(0)
    owner.press("n")
    owner.fill(Name="Cogwheel")
    owner.button("Create class").click()
    owner.sees("partly out of frame")
    editor.is_prepared()
    editor.draw(box_around(truth))
    assert overlap(editor.pixels(), truth) > 0.9
    expect(owner.page.get_by_role("img", name="Uncertainty")).to_be_visible()

    first = editor.shows_region()
    expect(owner.page.get_by_role("img", name="Overview")).to_be_visible()
    owner.press("Enter")
    editor.settles()
    expect(owner.page.get_by_role("img", name=f"Region {' '.join(map(str, first))}")).to_have_count(0)

    # An outline drawn in a region of the person's choice decides there, also against the picture.
    owner.press("0")
    editor.click((150, 500))
    editor.settles()
    x, y, width, height = editor.window()
    owner.press("w")
    for across, down in ((0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)):
        editor.click((x + across * width, y + down * height))
    editor.drag((x + 0.2 * width, y + 0.2 * height), (x + 0.05 * width, y + 0.05 * height))
    owner.press("Enter")
    assert editor.pixels()[
        [y + height // 2, y + round(0.15 * height)], [x + width // 2, x + round(0.15 * width)]
    ].all()
    owner.press("Control+z")
    assert not editor.pixels()[y + height // 2, x + width // 2]

    owner.press("3", "0", *[","] * 12)
    editor.click(np.add(SPECK, 0.5))
    owner.press("4")
    editor.click(np.add(PINHOLE, 0.5))
    pixels = editor.pixels()
    assert pixels[77:84, 57:64].sum() == (~pixels[397:404, 397:404]).sum() > 0
    assert overlap(pixels, truth) > 0.9
    assert np.array_equal(editor.drawn([390, 330, 20, 80]), pixels[330:410, 390:410])

    reviewer = newcomer().visit(re.sub("mask-editor.*", "masks", owner.page.url), team.reviewer)
    expect(reviewer.page.get_by_role("list", name="Masks").get_by_role("listitem")).to_have_count(1)
    reviewer.click("Review masks")
    reviewer.sees("Does the mask follow the object?")
    reviewer.press("a")
    expect(reviewer.page.get_by_text("Approved").filter(visible=True)).to_have_count(2)

    reviewer.open_tab("Import and export")
    reviewer.button("Export masks").click()
    with reviewer.page.expect_download() as download:
        reviewer.click("Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        [annotation] = json.loads(archive.read("annotations/instances_train.json"))["annotations"]
    assert np.array_equal(pixels_of(annotation["segmentation"]), pixels)
