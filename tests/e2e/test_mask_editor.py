import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.e2e.mask_editor import MaskEditor
from tests.labeling.masks.pictures import overlap
from tests.labeling.masks.steps import draw_mask, filled, pixels_of
from tests.labeling.tracks.scenes import SIZE, Scene, leftward, rightward
from tests.people import Team, eventually

REQUESTS = re.compile(r"/masks/(refine/)?$")


@pytest.fixture(scope="module")
def scene(stack):
    return Scene(Team(stack))


@pytest.fixture
def open_editor(newcomer, scene):
    def open_at(frame, query="", account=scene.team.annotator):
        path = f"/projects/{scene.project}/frames/mask-editor/{scene.video}?frame={frame}&{query}"
        editor = MaskEditor(newcomer().visit(path, account), SIZE[0], scene.team.viewer)
        editor.shows(frame)
        return editor

    return open_at


def test_a_tracks_mask_is_carried_to_its_next_sampled_frame_beside_others(open_editor, scene):
    track = scene.along("t", rightward, 10, 40)
    scene.team.annotator.post(f"{scene.path}samples/", frames=[10, 25], kept=True)
    editor = open_editor(10)
    person = editor.person
    person.sees("no mask yet")
    editor.is_prepared()
    person.press("]", "Enter")
    person.sees(re.compile(r"Bottle mask \d"))
    assert overlap(editor.pixels(10), filled(rightward(10))) > 0.85

    person.press("g")
    editor.shows(25)
    [carried] = editor.saved(25)
    assert (carried["track"], carried["source"]) == (track["id"], "carried")
    assert overlap(pixels_of(carried["rle"]), filled(rightward(25))) > 0.85

    x, y, width, height = leftward(25)
    person.press("Escape", "Shift+N")
    for corner in ((x - 1, y - 1), (x + width, y - 1), (x + width, y + height), (x - 1, y + height)):
        editor.click(corner)
    person.press("Enter")
    assert overlap(pixels_of(editor.saved(25)[1]["rle"]), filled(leftward(25))) > 0.85
    person.press("Delete")
    assert len(editor.saved(25)) == 1
    person.press("Control+z")
    assert len(editor.saved(25)) == 2
    person.press("Control+y", "Escape", "n")
    editor.click((x + 16, y + 16))
    assert overlap(pixels_of(editor.saved(25)[1]["rle"]), filled(leftward(25))) > 0.85

    person.press("?")
    person.sees("Carry the mask to its track")
    person.press("Escape")
    expect(person.page.get_by_role("dialog")).to_have_count(0)
    person.press("b")
    expect(person.page).to_have_title(re.compile("^Editor"))
    editor.shows(25)


def test_points_are_removed_added_nudged_and_pinned_and_clicks_add_and_take_away(open_editor, scene):
    draw_mask(scene, "points", filled([100, 40, 20, 20]), frame=10)
    editor = open_editor(10, "mask=points")
    person = editor.person

    def at(*points):
        [mask] = [each for each in editor.saved(10) if each["key"] == "points"]
        return [pixels_of(mask["rle"])[y, x] for x, y in points]

    editor.is_prepared()
    editor.click((110, 50))
    window = editor.shows_region()
    editor.click((120, 60), button="right")
    editor.drag((110, 40), (110, 32))
    person.press(*["ArrowUp"] * 12, "Enter")
    assert at((103, 43), (117, 57), (110, 31)) == [True, False, True]

    person.press("Control+z")
    assert editor.shows_region() == window == [85, 25, 50, 50]
    person.page.keyboard.down("Shift")
    editor.click((124, 50))
    person.page.keyboard.up("Shift")
    assert at((122, 50), (126, 50)) == [True, False]

    x, y, _, _ = rightward(10)
    person.press("2", "0")
    editor.click((x + 16.5, y + 16.5))
    editor.click((110.5, 50.5), button="right")
    assert at((x + 16, y + 16), (110, 50)) == [True, False]


def test_strokes_survive_an_outage_a_reload_and_an_expired_sign_in(open_editor, scene):
    noise = np.random.default_rng(0).random(SIZE[::-1]) < 0.5
    before = noise & (filled([0, 0, 24, SIZE[1]]) | filled([300, 180, 20, 12]))
    draw_mask(scene, "noise", before, frame=0)
    editor = open_editor(0, "mask=noise")
    person, page = editor.person, editor.page
    for x, y in ((0, 0), (0, 172), (296, 172)):
        assert np.array_equal(editor.drawn([x, y, 24, 20]), before[y : y + 20, x : x + 24])

    page.route(REQUESTS, lambda route: route.abort())
    person.press("3")
    editor.drag((100, 50), (150, 50))
    editor.drag((100, 80), (150, 80))
    person.sees("1 mask not saved yet")
    page.reload()
    person.sees("1 mask not saved yet")
    page.context.clear_cookies()
    page.unroute(REQUESTS)
    person.sign_in(scene.team.annotator)
    after = editor.pixels(0)
    assert after[[50, 80], 100:150].all()
    assert np.array_equal(after[:, :90], before[:, :90])


def test_a_lost_reply_is_no_conflict_but_another_members_edit_is(open_editor, scene):
    def lose_reply(route):
        route.fetch()
        route.abort()

    draw_mask(scene, "a", frame=50)
    editor = open_editor(50, "mask=a")
    person, page = editor.person, editor.page
    page.route(REQUESTS, lose_reply, times=1)
    page.get_by_label("cap").select_option("on")
    person.sees("1 mask not saved yet")
    page.get_by_label("cap").select_option("off")
    [mask] = editor.saved(50)
    assert mask["attributes"] == {"cap": "off"}

    theirs = filled([200, 20, 30, 30])
    page.route(REQUESTS, lambda route: route.abort())
    page.get_by_label("cap").select_option("on")
    person.sees("1 mask not saved yet")
    draw_mask(scene, "a", theirs, mask["revision"], frame=50, by=scene.team.reviewer)
    page.unroute(REQUESTS)
    person.sees("A mask had been changed meanwhile")
    assert np.array_equal(editor.pixels(50), theirs)
    person.button("Use mine instead").click()
    assert editor.saved(50)[0]["rle"] == mask["rle"]
    person.button("History").click()
    person.button("Go back to revision 4").click()
    assert np.array_equal(editor.pixels(50), theirs)


def test_a_rejected_mask_goes_back_to_its_author_with_the_comment(open_editor, newcomer, scene):
    mask = draw_mask(scene, "rejected", filled(rightward(60)), frame=60)
    desk = f"/projects/{scene.project}/frames/review?kind=masks&mask={mask['id']}"
    reviewer = newcomer().visit(desk, scene.team.reviewer)
    reviewer.sees("Does the mask follow the object?")
    reviewer.press("x")
    reviewer.fill(Comment="The left edge is off")
    reviewer.press("Enter")
    eventually(lambda: scene.team.viewer.get(f"masks/{mask['id']}/")["sign_off"])

    editor = open_editor(0)
    editor.person.click("Masks returned to you")
    editor.person.sees("The left edge is off")
    editor.person.button("Open").click()
    editor.person.button("Send back unchanged").click()
    [again] = editor.saved(60)
    assert (again["sign_off"], again["rle"]) == (None, mask["rle"])
