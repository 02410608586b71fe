import numpy as np
import pytest

from labeling.catalog.models import Video
from labeling.tracks.selectors import training_frames
from tests.labeling.tracks.scenes import STAMPS_MS, Scene, leftward, picture_at, rightward, seen
from tests.people import eventually


def training(scene):
    with scene.team.scope():
        video = Video.objects.get(pk=scene.video)
        return {
            frame: len(found) for frame, found in training_frames(project=video.project, video=video).items()
        }


def backlog(scene):
    return scene.team.viewer.rows("overview/")[0]["review_backlog"]


def test_a_frame_trains_once_it_and_every_track_on_it_are_approved(scene):
    one, two = scene.along("a", rightward, 0, 20), scene.along("b", leftward, 10, 20)
    frames = scene.mark(5, 15, 40)
    assert [each["statement"] for each in frames] == ["complete", "complete", "empty"]
    assert (training(scene), backlog(scene)) == ({}, 5)
    scene.sign(*frames)
    assert training(scene) == {40: 0}
    scene.sign(one)
    assert (training(scene), backlog(scene)) == ({5: 1, 40: 0}, 1)
    scene.sign(two)
    assert training(scene) == {5: 1, 15: 2, 40: 0}


def test_a_solo_project_trains_on_marked_frames_that_nobody_rejected(team):
    scene = Scene(team, solo=True)
    track = scene.along("a", rightward, 0, 20)
    scene.mark(5)
    assert (training(scene), backlog(scene)) == ({5: 1}, 0)
    scene.sign(track, verdict="rejected")
    assert training(scene) == {}
    scene.along("a", rightward, 0, 20, revision=track["revision"])
    assert training(scene) == {5: 1}


def test_an_edit_voids_only_the_frames_whose_boxes_it_changes(scene):
    track = scene.along("a", rightward, 0, 10, 20)
    frames = scene.mark(5, 15, 25, 40)
    scene.sign(track, *frames)
    scene.draw("a", {0: rightward(0), 10: rightward(10), 30: leftward(30)}, track["revision"])
    now = {frame: (each["statement"], bool(each["sign_off"])) for frame, each in scene.statements().items()}
    assert now == {5: ("complete", True), 15: ("complete", False), 40: ("empty", True)}
    assert training(scene) == {40: 0}
    scene.sign(frames[1], expect=409)
    said = [{"frame": 25, "statement": "empty"}]
    scene.team.annotator.post(f"{scene.path}statements/", statements=said, expect=409)


def test_the_trackers_boxes_take_back_a_statement_that_nothing_is_there(scene):
    scene.sign(*scene.mark(60, statement="empty"))
    scene.tracked(scene.along("a", rightward, 50, follow=True))
    assert scene.statements() == {}


def test_nobody_approves_a_frame_with_their_own_unchecked_boxes(scene):
    track = scene.along("a", rightward, 0, 20, by=scene.team.reviewer)
    [frame] = scene.mark(5)
    assert scene.sign(frame, expect=400)["code"] == "own_work"
    assert scene.statements()[5]["sign_off"] is None
    scene.sign(track, by=scene.team.owner)
    scene.sign(frame)
    assert training(scene) == {5: 1}


def test_a_swap_is_flagged_comes_first_and_is_mended_in_one_step(scene):
    team, queue = scene.team, f"projects/{scene.project}/tracks/"
    scene.save(*(scene.change(f"box-{n}", {n: [1, 1, 9, 9]}) for n in range(3)))
    changes = [
        scene.change(key, {frame: (before if frame < 40 else after)(frame) for frame in (0, 39, 40, 79)})
        for key, before, after in (("a", rightward, leftward), ("b", leftward, rightward))
    ]
    one, two = map(scene.checked, scene.save(*changes))
    scene.sign(*scene.mark(60))
    keys = [row["key"] for row in team.reviewer.rows(queue, status="unsigned", mine=False, limit=2)]
    assert (set(keys[:2]), keys[2:]) == ({"a", "b"}, ["box-0", "box-1", "box-2"])
    assert team.annotator.rows(queue, mine=False) == []
    [swap] = [flag for flag in one["flags"] if flag["kind"] == "swap"]
    assert (swap["frame"], swap["other"]) == (40, two["id"])

    crops = {
        each["frame"]: picture_at(each["url"])
        for each in team.viewer.get(f"tracks/{one['id']}/strip/")["results"]
    }
    reddish = {frame: crop[..., 0].mean() > crop[..., 2].mean() for frame, crop in crops.items()}
    assert {0, 39, 40, 79} <= crops.keys()
    assert reddish == {frame: frame < 40 for frame in crops}

    team.reviewer.post(f"{scene.path}tracks/swap/", track=seen(one), other=seen(two), frame=swap["frame"])
    assert np.allclose(list(scene.boxes(one).values()), list(map(rightward, range(80))))
    assert "swap" not in [flag["kind"] for flag in scene.checked(one)["flags"]]
    assert scene.statements()[60]["sign_off"]


def test_speed_goes_by_timestamps_and_a_classs_limit_flags_it(scene):
    track = scene.along("a", rightward, 0, 40)
    scene.team.owner.patch(f"classes/{scene.object_class}/", speed_limit=10)
    plot = scene.team.viewer.get(f"tracks/{track['id']}/speeds/")
    assert (plot["frames"], plot["limit"]) == (list(range(41)), 10)
    assert plot["speeds"][1:] == pytest.approx(3000 / np.diff(STAMPS_MS[:41]), abs=0.01)
    eventually(lambda: "speed" in [flag["kind"] for flag in scene.checked(track)["flags"]])
