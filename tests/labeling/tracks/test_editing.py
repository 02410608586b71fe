import numpy as np
import pytest

from labeling.review.models import Revision
from labeling.tracks.models import Run
from tests.labeling.tracks.scenes import leftward, rightward, seen

BOX = [10, 10, 20, 20]


def along(path, frames):
    return {frame: pytest.approx(path(frame)) for frame in frames}


def test_boxes_are_interpolated_and_a_gap_lasts_until_the_next_keyframe(scene):
    track = scene.draw(
        "a",
        {
            10: {"box": [0, 0, 10, 10], "occluded": True, "attributes": {"cap": "off"}},
            14: {"box": [8, 4, 10, 30], "outside": True},
            20: [50.125, 0, 10, 10],
        },
        attributes={"cap": "on"},
    )
    placed = scene.placed(track)
    assert (track["spans"], list(placed)) == ([[10, 14], [20, 21]], [10, 11, 12, 13, 20])
    assert placed[11] == {
        **{"frame": 11, "box": [2, 1, 10, 15], "origin": "interpolated", "keyframe": False},
        **{"confidence": None, "occluded": True, "attributes": {"cap": "off"}},
    }
    assert (placed[20]["box"][0], placed[20]["origin"], placed[20]["attributes"]) == (
        50.125,
        "drawn",
        {"cap": "on"},
    )
    windows = [(0, 10), (0, 11), (20, 30), (21, 30)]
    listed = [len(scene.team.viewer.rows(f"{scene.path}tracks/", start=a, stop=b)) for a, b in windows]
    assert listed == [0, 1, 1, 0]


def test_a_repeated_write_changes_nothing_and_a_stale_one_saves_nothing(scene):
    first = scene.draw("a", {1: BOX})
    assert scene.draw("a", {1: BOX})["revision"] == first["revision"]
    second = scene.draw("a", {2: BOX}, first["revision"], by=scene.team.owner)
    refusal = scene.save(
        scene.change("b", {3: BOX}), scene.change("a", {3: BOX}, first["revision"]), expect=409
    )
    assert [each["revision"] for each in refusal["conflicts"]] == [second["revision"]]
    assert [each["key"] for each in scene.team.viewer.rows(f"{scene.path}tracks/")] == ["a"]


def test_deleting_is_undone_by_restoring_and_not_by_a_late_copy_of_the_first_write(scene):
    track, other = scene.along("a", rightward, 5, 9), scene.draw("b", {1: BOX})
    [gone] = scene.save(seen(track) | {"delete": True})
    assert (gone["deleted"], scene.boxes(track)) == (True, {})
    scene.save(scene.change("a", {5: rightward(5), 9: rightward(9)}), expect=409)
    scene.save(seen(gone) | {"restore": other["revision"]}, expect=400)
    scene.save(seen(gone) | {"restore": track["revision"]})
    assert scene.boxes(track) == along(rightward, range(5, 10))
    assert [row["number"] for row in scene.team.viewer.rows(f"tracks/{track['id']}/revisions/")] == [3, 2, 1]


def test_bad_tracks_are_refused_with_the_cause(scene):
    for boxes, state, cause in [
        ({80: BOX}, {}, "frames 0 to 79"),
        ({1: [0, 0, 0, 5]}, {}, "above zero"),
        ({1: ["NaN", 0, 5, 5]}, {}, "valid number"),
        ({1: {"box": BOX, "outside": True}}, {}, "not outside"),
        ({1: BOX, 2: {"frame": 1, "box": BOX}}, {}, "two keyframes"),
        ({1: BOX}, {"attributes": {"cap": "blue"}}, "“blue”"),
        ({1: BOX}, {"object_class": 2**40}, "no class"),
    ]:
        assert cause in scene.save(scene.change("a", boxes, **state), expect=400)["detail"]


def test_work_on_a_class_that_was_changed_or_deleted_meanwhile_is_kept(scene):
    owner, path = scene.team.owner, f"classes/{scene.object_class}/"
    owner.patch(path, attributes=[{"name": "cap"}], expect=400)
    owner.patch(path, attributes=[])
    owner.delete(path)
    track = scene.draw("a", {1: BOX}, attributes={"cap": "off"})
    assert scene.boxes(track) == {}
    owner.post(f"{path}restore/")
    assert scene.placed(track)[1]["attributes"] == {"cap": "off"}


def test_the_guidelines_start_with_a_rule_for_objects_half_out_of_frame(scene):
    path = f"projects/{scene.project}/guidelines/"
    [first] = scene.team.viewer.rows(path)
    assert "out of frame" in first["rules"][0]["text"]
    scene.team.reviewer.post(path, based_on=1, text="Box whole bottles.", rules=[])
    scene.team.owner.post(path, based_on=1, text="Box all.", rules=[], expect=409)
    assert [each["number"] for each in scene.team.viewer.rows(path)] == [2, 1]


def test_a_swap_exchanges_the_rest_and_is_safe_to_repeat_and_to_undo(scene):
    one, two = scene.along("a", rightward, 0, 60), scene.along("b", leftward, 10, 70)
    asked = {"track": seen(one), "other": seen(two), "frame": 40}
    first, again = (
        scene.team.annotator.post(f"{scene.path}tracks/swap/", **asked)["results"] for _ in range(2)
    )
    assert list(map(seen, first)) == list(map(seen, again))
    assert scene.boxes(one) == along(rightward, range(40)) | along(leftward, range(40, 71))
    assert scene.boxes(two) == along(leftward, range(10, 40)) | along(rightward, range(40, 61))
    scene.team.annotator.post(f"{scene.path}tracks/swap/", **asked | {"frame": 41}, expect=409)
    scene.save(
        *(seen(now) | {"restore": old["revision"]} for now, old in zip(first, (one, two), strict=True))
    )
    assert scene.boxes(one) == along(rightward, range(61))


def test_one_box_is_carried_both_ways_and_the_next_autosave_is_no_conflict(scene):
    drawn = scene.along("a", rightward, 30, follow=True)
    track = scene.tracked(drawn)
    placed = scene.placed(track)
    assert (track["source"], track["author"], track["stops"]) == (
        "tracker",
        drawn["author"],
        ["limit", "limit"],
    )
    assert (placed[30]["box"], placed[30]["origin"], placed[31]["origin"]) == (
        rightward(30),
        "drawn",
        "tracked",
    )
    assert np.allclose([placed[frame]["box"] for frame in range(80)], list(map(rightward, range(80))), atol=4)
    trust = [each["confidence"] for each in placed.values() if each["origin"] == "tracked"]
    assert placed[track["least_trusted_frame"]]["confidence"] == min(trust)

    corrected = [*rightward(50)[:3], 33.5]
    track = scene.tracked(scene.draw("a", {30: rightward(30), 50: corrected}, drawn["revision"], follow=True))
    now = scene.placed(track)
    assert (now[50]["box"], len(now)) == (corrected, 80)
    with scene.team.scope():
        # The stretch before the first box was neither tracked nor stored again.
        assert sorted(Run.objects.values_list("start", flat=True)) == [0, 31, 31, 51]

    track = scene.tracked(scene.draw("a", {50: corrected}, track["revision"], follow=True))
    assert track["spans"] == [[0, 80]]


def test_outside_keyframes_bound_the_tracker(scene):
    ends = {frame: {"box": rightward(frame), "outside": True} for frame in (9, 45)}
    track = scene.tracked(scene.draw("a", ends | {10: rightward(10)}, follow=True))
    assert (track["spans"], scene.placed(track)[44]["origin"]) == ([[10, 45]], "tracked")


def test_splitting_and_merging_a_tracked_track_moves_no_box_and_tracks_nothing(scene):
    track = scene.tracked(scene.along("a", rightward, 30, follow=True))
    before, post = scene.boxes(track), scene.team.annotator.post
    post(f"{scene.path}tracks/split/", track=seen(track), frame=0, new_key="b", expect=400)
    head, tail = post(f"{scene.path}tracks/split/", track=seen(track), frame=55, new_key="b")["results"]
    assert (head["spans"], tail["spans"]) == ([[0, 55]], [[55, 80]])
    assert scene.boxes(head) | scene.boxes(tail) == before
    whole, gone = post(f"{scene.path}tracks/merge/", track=seen(tail), other=seen(head))["results"]
    assert (scene.boxes(whole), gone["deleted"], whole["tracking"]) == (before, True, False)
    with scene.team.scope():
        assert Revision.objects.filter(source="tracker").count() == 1


def test_merging_bridges_two_tracks_unless_both_were_drawn_on_one_frame(scene):
    one, two, rival = (
        scene.along("a", rightward, 0, 9),
        scene.along("b", rightward, 20),
        scene.draw("c", {9: BOX}),
    )
    scene.team.annotator.post(f"{scene.path}tracks/merge/", track=seen(one), other=seen(rival), expect=400)
    scene.team.annotator.post(f"{scene.path}tracks/merge/", track=seen(one), other=seen(two))
    assert scene.boxes(one) == along(rightward, range(21))


def test_a_deleted_video_hides_its_tracks_until_it_is_restored_or_purged(scene):
    track, owner = scene.tracked(scene.along("a", rightward, 30, follow=True)), scene.team.owner
    scene.mark(30)
    owner.get(f"{scene.path}frames/", frame=3)
    owner.delete(scene.path)
    assert owner.rows(f"projects/{scene.project}/tracks/") == []
    owner.post(f"{scene.path}restore/")
    assert len(scene.boxes(track)) == 80
    owner.delete(scene.path)
    scene.team.hurry("purge_video")
    with scene.team.scope():
        assert (Revision.objects.count(), Run.objects.count(), scene.team.objects()) == (0, 0, [])
