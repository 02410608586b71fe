from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tests.workers.tracking.scenes import Scene, open_footage, path
from workers.tracking import Drawn, Footage, Stop, follow
from workers.tracking.boxes import overlap
from workers.video.demo.line import FPS, Line, LineEvent
from workers.video.inspection import inspect

STEPS = np.arange(40)
ARC = path(30 + 5 * STEPS, 30 + 70 * np.sin(np.pi * STEPS / 39))


def test_a_curve_is_followed_between_two_boxes_and_they_do_not_move():
    scene = Scene(ARC)
    drawn = replace(scene.drawn(0, 39), boxes=ARC[[0, 39]] + 0.123)
    [followed] = follow(scene.footage, [drawn])
    assert overlap(followed.boxes, ARC).min() > 0.8
    assert (followed.boxes[[0, 39]] == drawn.boxes).all()
    assert np.flatnonzero(followed.confidence == 1).tolist() == [0, 39]


def test_boxes_are_in_display_pixels_whatever_the_size_of_the_pictures():
    scene = Scene(ARC[:12], scale=3)
    [followed] = follow(scene.footage, [Drawn(np.array([0]), 3 * ARC[:1], 0, 11)])
    assert overlap(followed.boxes, 3 * ARC[:12]).min() > 0.8


def test_a_hidden_object_is_bridged_and_least_trusted_there():
    straight = path(30 + 5 * STEPS, 60)
    scene = Scene(straight, hidden=range(14, 24))
    [followed] = follow(scene.footage, [scene.drawn(0, 39)])
    assert overlap(followed.boxes, straight).min() > 0.75
    assert followed.least_trusted in range(14, 24)


def test_blank_pictures_give_interpolation_in_time():
    times = np.array([0, 0.1, 0.2, 0.2, 0.8, 1.0])
    footage = Footage(320, 180, times, lambda frames: (np.zeros((180, 320, 3), np.uint8) for _ in frames))
    [followed] = follow(footage, [Drawn(np.array([0, 5]), path([100, 200], 50), 0, 5)])
    assert followed.boxes == pytest.approx(path(100 + 100 * times, 50), abs=0.5)


def test_a_correction_reads_only_the_stretches_beside_it():
    scene = Scene(ARC)
    [followed] = follow(scene.footage, [scene.drawn(0, 10, 12, 20, 39).beside(12)])
    assert followed.frames.tolist() == sorted(set(scene.reads)) == list(range(10, 21))


def test_objects_share_one_reading_of_each_frame():
    scene = Scene(ARC[:10], path(280 - 3 * STEPS[:10], 120))
    results = follow(scene.footage, [scene.drawn(0, block=n) for n in (0, 1)])
    assert scene.reads == list(range(10))
    assert all(overlap(r.boxes, truth).min() > 0.8 for r, truth in zip(results, scene.paths, strict=True))


@pytest.mark.parametrize(
    ("conditions", "last", "stop"),
    [
        ({"cut": 9}, 8, Stop.CUT),
        ({"changeovers": [9]}, 8, Stop.CHANGEOVER),
        ({"hidden": range(9, 40)}, 8, Stop.LOST),
        ({"hidden": range(9, 14)}, 39, Stop.LIMIT),
        ({"times": STEPS / 25 + 60 * (STEPS >= 9)}, 8, Stop.CUT),
    ],
)
def test_carrying_forward_stops_and_says_why(conditions, last, stop):
    scene = Scene(path(30 + 3 * STEPS, 60), **conditions)
    [followed] = follow(scene.footage, [scene.drawn(0)])
    assert (followed.frames[-1], followed.stop_after) == (last, stop)


def test_carrying_back_stops_on_the_first_frame_after_a_changeover():
    scene = Scene(ARC[:10], changeovers=[4])
    [followed] = follow(scene.footage, [scene.drawn(9)])
    assert (followed.frames[0], followed.stop_before) == (4, Stop.CHANGEOVER)


def test_progress_can_cancel():
    def cancel(share):
        raise InterruptedError(share)

    scene = Scene(ARC)
    with pytest.raises(InterruptedError):
        follow(scene.footage, [scene.drawn(0)], progress=cancel)
    assert len(scene.reads) < len(ARC)


@pytest.mark.parametrize(
    "box", [(0, 0, 320, 180), (319.5, 179.5, 0.2, 0.2), (-50, 10, 51, 900), (900, 900, 5, 5)]
)
def test_extreme_boxes_give_boxes_inside_the_picture(box):
    scene = Scene(ARC[:8])
    [followed] = follow(scene.footage, [Drawn(np.array([1, 5]), np.array([box, box], float), 0, 7)])
    filled = followed.boxes[followed.confidence < 1]
    assert (filled >= 0).all() and (filled[:, :2] + filled[:, 2:] <= (320, 180)).all()
    assert np.isfinite(followed.confidence).all()


@pytest.mark.parametrize(
    ("frames", "box", "cause"),
    [([40], (1, 1, 9, 9), "at most 39"), ([3], (1, 1, 0, 9), "frame 3"), ([3], (np.nan, 1, 9, 9), "frame 3")],
)
def test_a_bad_box_is_refused_with_its_cause(frames, box, cause):
    with pytest.raises(ValueError, match=cause):
        follow(Scene(ARC).footage, [Drawn(np.array(frames), np.array([box], float), 0, 39)])


def _truth(line, identity, part):
    seen = ((n, b) for n in range(line.frame_count) for b in line.bottles(n) if b.identity == identity)
    corners = {n: np.array(getattr(b, part)) for n, b in seen if getattr(b, part)}
    return {n: np.append(c[:2], c[2:] - c[:2]) for n, c in corners.items() if c[2] - c[0] >= 8}


@pytest.mark.parametrize("part", ["box", "mouth"])
def test_one_box_carries_a_bottle_or_its_cap_through_a_stop_from_edge_to_edge(part):
    line = Line(11, 3, script=[LineEvent("stop", 1.2, 1.4)])
    picture = cache(line.picture)
    times = np.arange(line.frame_count) / FPS
    footage = Footage(line.width, line.height, times, lambda frames: map(picture, frames))
    bottle = min(line.bottles(24), key=lambda b: abs(b.box[0] - line.width / 2))
    truth = _truth(line, bottle.identity, part)
    [followed] = follow(footage, [Drawn(np.array([24]), truth[24][None], 0, 999)])
    boxes = dict(zip(followed.frames, followed.boxes, strict=True))
    assert min(overlap(boxes[frame], box) for frame, box in truth.items()) > 0.7
    assert followed.stop_after == Stop.EXIT and followed.frames[-1] <= max(truth) + 2


def test_a_bottle_is_followed_both_ways_through_a_video_file(tmp_path):
    line = Line(12, 0.7, script=[], height=360)
    line.write(tmp_path / "line.mp4")
    bottle = min(line.bottles(10), key=lambda b: abs(b.box[0] - line.width / 2))
    truth = _truth(line, bottle.identity, "box")
    with (tmp_path / "line.mp4").open("rb") as source:
        footage = open_footage(source, inspect(source, max_pixels=10**7, max_duration_s=9).index)
        [followed] = follow(footage, [Drawn(np.array([10]), truth[10][None], 3, 17)])
    assert overlap(followed.boxes, np.array([truth[n] for n in range(3, 18)])).min() > 0.8
