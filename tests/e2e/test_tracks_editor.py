import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.e2e.editor import Editor
from tests.labeling.tracks.scenes import NUMBER_ROWS, SIZE, Scene, leftward, rightward
from tests.people import eventually
from tests.workers.video.footage import number_in

SAVES = re.compile(r"/videos/\d+/tracks/$")


@pytest.fixture
def scene(team):
    return Scene(team)


@pytest.fixture
def open_editor(newcomer, team, scene):
    def opened(frame, track=""):
        path = f"/projects/{scene.project}/frames/editor/{scene.video}?frame={frame}&track={track}"
        editor = Editor(newcomer().visit(path, team.annotator), SIZE[0])
        editor.shows(frame)
        return editor

    return opened


def tracks_of(scene):
    return scene.team.viewer.rows(f"{scene.path}tracks/")


def spans_of(scene):
    return sorted(track["spans"] for track in tracks_of(scene))


def test_the_picture_is_of_the_frame_that_is_named(open_editor, scene):
    scene.team.annotator.post(f"{scene.path}samples/", frames=[7, 66], kept=True)
    editor = open_editor(49)

    def shows(frame):
        editor.shows(frame)
        picture = Image.open(io.BytesIO(editor.page.locator("canvas").screenshot()))
        assert number_in(np.array(picture.convert("RGB").resize(SIZE))[:NUMBER_ROWS]) == frame

    for keys, frame in ("f", 50), ("cd", 39), ("sf", 66), ("d", 7):
        editor.person.press(*keys)
        shows(frame)
    expect(editor.page).to_have_url(re.compile("frame=7&step=sampled"))
    editor.page.reload()
    shows(7)
    editor.person.press("s")
    editor.go_to(70)
    editor.person.press("Space")
    shows(79)


def test_edits_survive_an_outage_a_reload_and_an_expired_sign_in(open_editor, scene, team):
    editor = open_editor(10)
    person, page = editor.person, editor.page
    page.route(SAVES, lambda route: route.abort())
    editor.draw(rightward(10), "Shift+N")
    person.press("1")
    person.sees("2 edits not saved yet")
    page.reload()
    expect(editor.boxes("drawn")).to_be_visible()
    assert (tracks_of(scene), scene.statements()) == ([], {})

    page.context.clear_cookies()
    page.unroute(SAVES)
    person.sign_in(team.annotator)
    editor.settles()
    [track] = tracks_of(scene)
    assert scene.boxes(track) == {10: pytest.approx(rightward(10), abs=0.5)}
    assert scene.statements()[10]["statement"] == "complete"


def test_a_lost_reply_is_no_conflict_but_another_members_edit_is(open_editor, scene, team):
    def lose_reply(route):
        route.fetch()
        route.abort()

    track = scene.along("a", rightward, 10)
    editor = open_editor(10, "a")
    editor.page.route(SAVES, lose_reply, times=1)
    editor.person.press("q")
    editor.person.sees("1 edit not saved yet")
    editor.person.press("q")
    editor.settles()
    assert not scene.placed(track)[10]["occluded"]

    editor.page.route(SAVES, lambda route: route.abort())
    editor.person.press("q")
    editor.person.sees("1 edit not saved yet")
    scene.draw("a", {10: leftward(10)}, scene.current(track)["revision"], by=team.reviewer)
    editor.page.unroute(SAVES)
    editor.person.sees("1 track had been changed meanwhile")
    assert scene.boxes(track) == {10: leftward(10)}
    editor.person.button("Use mine instead").click()
    eventually(lambda: scene.boxes(track) == {10: rightward(10)})


def test_a_box_is_moved_and_resized_while_zoomed_and_each_edit_can_be_undone(open_editor, scene):
    track = scene.along("a", rightward, 0, 40)
    editor = open_editor(20, "a")
    expect(editor.boxes("interpolated")).to_be_visible()
    editor.person.press("+", "+")
    x, y, width, height = rightward(20)
    editor.drag((x + 10, y + 10), (x + 15, y + 2))
    editor.drag((x + 5 + width, y - 8 + height), (x + 9 + width, y - 2 + height))
    editor.person.press("ArrowLeft", "ArrowLeft")
    editor.page.get_by_label("cap, from this frame").select_option("off")
    editor.settles()
    placed = scene.placed(track)
    assert placed[20]["box"] == pytest.approx([x + 3, y - 8, width + 4, height + 6], abs=0.5)
    assert [placed[frame]["attributes"] for frame in (19, 21)] == [{}, {"cap": "off"}]

    editor.person.press(*["Control+z"] * 4)
    editor.settles()
    assert scene.boxes(track)[20] == rightward(20)
    editor.person.press("Control+y")
    editor.settles()
    assert scene.boxes(track)[20] == pytest.approx([x + 5, y - 8, width, height], abs=0.5)


def test_a_track_is_split_merged_ended_and_deleted_by_key(open_editor, scene):
    scene.along("a", rightward, 0, 40)
    editor = open_editor(20, "a")
    for keys, spans in (
        (["Alt+m"], [[[0, 20]], [[20, 41]]]),
        (["Control+z"], [[[0, 41]]]),
        (["Control+y"], [[[0, 20]], [[20, 41]]]),
        (["m", "]", "Enter"], [[[0, 41]]]),
        (["o"], [[[0, 20], [40, 41]]]),
        (["Delete"], []),
        (["Control+z"], [[[0, 20], [40, 41]]]),
    ):
        editor.person.press(*keys)
        eventually(lambda spans=spans: spans_of(scene) == spans, timeout_s=30)
        editor.settles()
    editor.person.press("2")
    editor.settles()
    assert scene.statements()[20]["statement"] == "empty"


def test_outside_before_the_drawn_box_sets_where_a_tracked_object_starts(open_editor, scene):
    track = scene.tracked(scene.along("a", rightward, 60, follow=True))
    editor = open_editor(49, "a")
    editor.person.press("o")
    editor.settles()
    assert scene.current(track)["first_frame"] == 50
    assert np.allclose(scene.boxes(track)[55], rightward(55), atol=4)
