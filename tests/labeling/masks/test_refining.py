import base64
import io

import numpy as np
import pytest
from django.test import override_settings
from PIL import Image

from labeling.errors import Refusal
from tests.labeling.masks.pictures import overlap
from tests.labeling.masks.steps import draw_mask, filled, pixels_of, rle_of
from tests.labeling.tracks.scenes import Scene, rightward
from tests.people import Team, eventually

BOX = {"box": rightward(10)}


@pytest.fixture(scope="module")
def scene(stack):
    """One for all, since the model takes seconds to see a frame."""
    return Scene(Team(stack))


def refine(scene, start, *inputs, frame=10, **more):
    return scene.team.annotator.post(
        f"{scene.path}masks/refine/", frame=frame, start=start, inputs=inputs, **more
    )


def embeddings(scene):
    return sorted(key.rpartition("/")[2] for key in scene.team.objects() if "/masks/" in key)


def test_a_box_a_click_or_a_polygon_finds_the_object(scene):
    scene.team.annotator.post(f"{scene.path}masks/prepare/", frame=10)
    assert "10.safetensors" in embeddings(scene)
    x, y, width, height = rightward(10)
    starts = [
        {"box": [x - 2, y - 2, width + 4, height + 4]},
        {"clicks": [{"point": [x + 16, y + 16], "inside": True}]},
        {"polygon": [[x - 2, y], [x + width, y - 2], [x + width + 2, y + height], [x, y + height + 2]]},
    ]
    for start in starts:
        step = refine(scene, start)
        assert overlap(pixels_of(step["rle"]), filled(rightward(10))) > 0.85, start
    heat = Image.open(io.BytesIO(base64.b64decode(step["heat"]["url"].partition(",")[2])))
    opacity, (left, top) = np.array(heat.convert("RGBA"))[..., 3], step["heat"]["window"][:2]
    assert opacity.max() > 0 == opacity[y + 16 - top, x + 16 - left]


def test_inputs_change_the_mask_and_a_worker_that_has_forgotten_them_gives_the_same(scene):
    x, y, _, _ = rightward(10)
    window = [x + 16, y - 10, 40, 50]
    inputs = [
        {
            "kind": "trace",
            "window": window,
            "rings": [[[x + 16, y], [x + 44, y], [x + 44, y + 32], [x + 16, y + 32]]],
        },
        {"kind": "accept", "window": window},
        {"kind": "stroke", "points": [[x + 8.5, y + 8.5]], "radius": 0.5, "inside": False},
        {"kind": "stroke", "points": [[300.5, 20.5]], "radius": 0.5, "inside": True},
    ]
    steps = [refine(scene, BOX, *inputs[:count]) for count in range(len(inputs) + 1)]
    first, accepted, last = (pixels_of(steps[count]["rle"]) for count in (0, 2, 4))
    assert not first[y + 16, x + 40]
    assert accepted[y + 16, x + 40]
    assert (last[y + 8, x + 7 : x + 10].tolist(), last[19:22, 299:302].sum()) == ([True, False, True], 1)
    assert refine(scene, BOX, *inputs[:2]) == steps[2]
    # The same start in other words, which no worker has seen.
    assert refine(scene, BOX | {"clicks": []}, *inputs) == steps[-1]
    assert refine(scene, BOX, *inputs, window=window)["region"]["window"] == window


def test_a_saved_mask_changes_only_where_it_is_worked_on(scene):
    pixels = filled([100, 30, 60, 40]) & ~filled([120, 40, 2, 2]) | filled([5, 5, 1, 1])
    stroke = {"kind": "stroke", "points": [[140.5, 50.5], [145.5, 50.5]], "radius": 0.5, "inside": False}
    step = refine(scene, {"mask": rle_of(pixels)}, stroke)
    assert np.array_equal(pixels_of(step["rle"]), pixels & ~filled([140, 50, 6, 1]))


def test_a_mask_is_carried_to_a_frame_that_was_prepared_in_the_background(scene):
    annotator, track = scene.team.annotator, scene.along("t", rightward, 10, 40)
    path = f"tracks/{track['id']}/mask-start/"
    annotator.post(f"{scene.path}masks/prepare/", frame=30, wait=False)
    assert annotator.get(path, frame=10) == {"start": BOX, "carried_from": None}
    assert annotator.get(path, frame=41, expect=400)["code"] == "no_box"

    draw_mask(scene, "a", filled(rightward(10)), frame=10, track=track["id"])
    scene.sign(draw_mask(scene, "b", frame=29, track=track["id"]), verdict="rejected")
    found = annotator.get(path, frame=30)
    assert found["carried_from"] == 10
    eventually(lambda: "30.safetensors" in embeddings(scene))
    assert overlap(pixels_of(refine(scene, found["start"], frame=30)["rle"]), filled(rightward(30))) > 0.85


def test_work_that_cannot_be_meant_is_refused_with_its_cause(scene):
    stroke = {"kind": "stroke", "radius": 2, "inside": True}
    faults = {
        "Start from a box": [{}],
        "with its mask_box": [BOX | {"mask": rle_of(filled([1, 1, 9, 9]))}],
        "is 320 x 192": [{"mask": rle_of(np.ones((9, 9)))}],
        "box is outside": [{"box": [900, 900, 9, 9]}],
        "takes exactly: window": [BOX, {"kind": "accept"}],
        "within the picture": [BOX, {"kind": "accept", "window": [300, 0, 50, 50]}],
        "each as [x, y]": [BOX, stroke | {"points": [[1, 2], [3]]}],
        "1 to 2,000 points": [BOX, stroke | {"points": [[1, None]]}],
        "no more than 200": [BOX, *[stroke | {"points": [[1, 2]]}] * 201],
    }
    for cause, work in faults.items():
        assert cause in refine(scene, *work, expect=400)["detail"]
    assert refine(scene, BOX, frame=80, expect=400)["code"] == "no_such_frame"


def test_a_model_that_cannot_be_used_or_fetched_is_refused_with_what_to_do(scene, tmp_path, monkeypatch):
    from workers.tasks.masks import open_for_masks

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    causes = {str(tmp_path): r"VA_MASK_MODEL.*lacks config\.json", "nobody/absent": "VA_MASK_MODEL"}
    for name, cause in causes.items():
        with override_settings(VA_MASK_MODEL=name), scene.team.scope(), pytest.raises(Refusal, match=cause):
            open_for_masks(scene.video, 0)
