import numpy as np

from labeling.masks.models import Mask
from labeling.masks.selectors import signed_masks
from labeling.review.models import Revision
from labeling.tracks import sampling
from labeling.tracks.models import Sample
from tests.labeling.masks.steps import draw_mask, filled, mask_change, pixels_of, rle_of, save_masks
from tests.labeling.tracks.scenes import Scene, seen

OTHER = filled([50, 50, 5, 5])


def listed(scene, **filters):
    return [row["key"] for row in scene.team.viewer.rows(f"projects/{scene.project}/masks/", **filters)]


def backlog(scene):
    return scene.team.viewer.rows("overview/")[0]["review_backlog"]


def signed(scene):
    with scene.team.scope():
        return [mask.key for mask in signed_masks(project=Mask.objects.first().project)]


def test_a_mask_keeps_its_hole_its_lone_pixel_and_its_corners(scene):
    pixels = filled([10, 20, 30, 40]) & ~filled([20, 30, 1, 1])
    pixels[100, 200] = pixels[0, 0] = pixels[-1, -1] = True
    draw_mask(scene, "a", pixels, frame=7, attributes={"cap": "on"})
    draw_mask(scene, "elsewhere", frame=8)
    [mask] = scene.team.viewer.rows(f"{scene.path}masks/", frame=7)
    assert np.array_equal(pixels_of(mask["rle"]), pixels)
    assert (mask["area"], mask["box"], mask["attributes"]) == (1202, [0, 0, 320, 192], {"cap": "on"})


def test_a_repeated_write_changes_nothing_and_a_stale_one_saves_nothing(scene, team):
    first = draw_mask(scene, "a")
    assert draw_mask(scene, "a") == first
    second = draw_mask(scene, "a", OTHER, first["revision"], by=team.reviewer)
    assert draw_mask(scene, "a", OTHER, first["revision"], by=team.reviewer) == second

    for stale in (mask_change(scene, "a", revision=first["revision"]), seen(first) | {"delete": True}):
        refusal = save_masks(scene, mask_change(scene, "b"), stale, expect=409)
        assert refusal["conflicts"] == [second]
    assert listed(scene) == ["a"]

    [deleted] = save_masks(scene, seen(second) | {"delete": True})
    assert save_masks(scene, seen(second) | {"delete": True}) == [deleted]
    assert listed(scene) == []
    draw_mask(scene, "a", None, deleted["revision"])
    history = team.viewer.rows(f"masks/{first['id']}/revisions/")
    assert [(each["author"]["name"], each["content"]["deleted"]) for each in history] == [
        ("Annotator", False),
        ("Annotator", True),
        ("Reviewer", False),
        ("Annotator", False),
    ]
    assert np.array_equal(pixels_of(history[2]["content"]["rle"]), OTHER)


def test_a_second_person_signs_a_mask_off_and_an_edit_voids_that(scene, team):
    mask = draw_mask(scene, "a", by=team.reviewer)
    assert (backlog(scene), signed(scene)) == (1, [])
    assert scene.sign(mask, expect=400)["code"] == "own_work"
    assert team.reviewer.rows(f"projects/{scene.project}/masks/", status="unsigned", mine=False) == []

    scene.sign(mask, by=team.owner, verdict="rejected")
    assert (backlog(scene), listed(scene, status="rejected")) == (0, ["a"])
    assert draw_mask(scene, "a", by=team.reviewer)["sign_off"]["verdict"] == "rejected"
    again = draw_mask(scene, "a", None, mask["revision"], by=team.reviewer)
    assert (again["sign_off"], backlog(scene)) == (None, 1)

    scene.sign(again, by=team.owner)
    assert (backlog(scene), signed(scene)) == (0, ["a"])
    draw_mask(scene, "a", OTHER, again["revision"])
    assert (backlog(scene), signed(scene)) == (1, [])
    scene.sign(again, by=team.owner, expect=409)
    team.owner.patch(f"projects/{scene.project}/", solo=True)
    assert signed(scene) == ["a"]


def test_a_mask_that_cannot_be_meant_is_refused_with_its_cause(scene, team):
    other = Scene(team, project=team.owner.post("projects/", name="Other")["id"])
    faults = {
        "but “line.mp4” is 320 x 192": {"rle": rle_of(np.ones((320, 192)))},
        "do not add up": {"rle": {"size": [192, 320], "counts": "52"}},
        "not in COCO's": {"rle": {"size": [192, 320], "counts": "ä"}},
        "at least one pixel": {"rle": rle_of(filled([0, 0, 0, 0]))},
        "frames 0 to 79, not 80": {"frame": 80},
        "no class": {"object_class": other.object_class},
        "no track": {"track": other.draw("t", {0: [1, 1, 9, 9]})["id"]},
        "no attribute “cap”": {"attributes": {"cap": "askew"}},
    }
    for cause, state in faults.items():
        assert cause in save_masks(scene, mask_change(scene, "a", **state), expect=400)["detail"]
    assert listed(scene) == []


def test_masks_are_hidden_with_their_class_or_video_and_purged_with_the_video(scene, team):
    mask = draw_mask(scene, "a", track=scene.draw("t", {0: [1, 1, 9, 9]})["id"])
    team.owner.delete(f"classes/{scene.object_class}/")
    assert (listed(scene), backlog(scene)) == ([], 0)
    draw_mask(scene, "on-its-way")
    team.owner.post(f"classes/{scene.object_class}/restore/")
    assert listed(scene) == ["a", "on-its-way"]

    team.settle(scene.project)
    team.owner.delete(scene.path)
    assert listed(scene) == []
    team.viewer.get(f"masks/{mask['id']}/", expect=404)
    team.hurry("purge_video")
    with team.scope():
        assert not Mask.objects.exists()
        assert not Revision.objects.exists()


def test_sampling_again_keeps_the_frames_that_have_a_mask(scene, team):
    draw_mask(scene, "a", frame=3)
    with team.scope():
        for frame in (3, 4):
            Sample.objects.create(
                project_id=scene.project, video_id=scene.video, frame=frame, time_s=0, kept=True
            )
        sampling.save_choice(project_id=scene.project, samples=[])
    assert [row["frame"] for row in team.viewer.rows(f"projects/{scene.project}/samples/")] == [3]
