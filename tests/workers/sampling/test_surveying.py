"""Both stages, through encoded files."""

import io

import numpy as np
import pytest

from tests.benchmarks.sampling.marks import Camera
from tests.workers.video.footage import encode, texture
from workers.sampling import Footage, choose, plan_surveys, survey
from workers.video import inspect
from workers.video.demo.line import Line, LineEvent


def index_of(source):
    return inspect(source, max_pixels=10**7, max_duration_s=10**5).index


def surveyed(source):
    index = index_of(source)
    return Footage([survey(source, index, frames) for frames in plan_surveys(index)])


def filmed(line, folder):
    line.write(folder / "line.mp4")
    return io.BytesIO((folder / "line.mp4").read_bytes())


@pytest.fixture(scope="module")
def shift(tmp_path_factory):
    """Two missing caps, a stop and an empty stretch, surveyed in two ranges that part at the second cap."""
    script = [LineEvent("missing_cap", at, at) for at in (6, 34)]
    line = Line(21, 50, script=[*script, LineEvent("stop", 12, 20), LineEvent("empty", 40, 46)], height=360)
    source = filmed(line, tmp_path_factory.mktemp("shift"))
    index = index_of(source)
    return line, Footage([survey(source, index, frames) for frames in (range(1050), range(1050, 1500))])


def test_unlisted_missing_caps_are_kept_as_rare_and_pointed_at(shift):
    line, footage = shift
    (selection,) = choose([footage], budget=7)
    pointed_at = {
        bottle.identity
        for kept in selection.kept
        for bottle in line.bottles(kept.frame)
        if kept.reason == "rare" and bottle.mouth and not bottle.capped
        if np.linalg.norm(np.multiply(kept.spot, (640, 360)) - bottle.mouth[:2]) < 60
    }
    assert len(pointed_at) == 2


def test_a_stop_is_kept_once_and_is_not_taken_for_empty(shift):
    line, footage = shift
    (selection,) = choose([footage], budget=100)
    repeats = dict(zip(selection.dropped.tolist(), selection.repeats_frame.tolist(), strict=True))
    assert len({repeats.get(frame, frame) for frame in range(360, 601, 60)}) == 1
    empty = [kept.frame for kept in selection.kept if kept.reason == "empty"]
    assert empty
    assert not any(line.bottles(frame) for frame in empty)


def test_a_changed_line_is_a_new_condition_and_an_unchanged_one_is_not(tmp_path):
    scripts = [], [LineEvent("changeover", 0, 28)], [LineEvent("lamp", 0, 28)]
    same, *changed = (surveyed(filmed(Line(21, 28, script=s, height=180), tmp_path)) for s in scripts)
    selections = choose([same, same, *changed], budget=20)
    assert [[k.reason for k in s.kept].count("new_condition") for s in selections] == [0, 0, 1, 1]


def test_a_brief_thing_is_found_at_one_frame_a_second_in_an_upright_picture():
    pictures = [np.full((160, 96, 3), 90, np.uint8) for _ in range(40)]
    pictures[17][116:124, 20:28] = 200, 40, 40
    (selection,) = choose([surveyed(encode(pictures, rate=1))], budget=10)
    (rare,) = (kept for kept in selection.kept if kept.reason == "rare")
    assert rare.frame == 17
    assert rare.spot == pytest.approx((0.25, 0.75), abs=0.05)


@pytest.mark.parametrize(("count", "size"), [(2, (16, 16)), (3, (640, 16)), (40, (160, 96))])
def test_the_briefest_and_narrowest_videos_give_a_frame(count, size):
    source = encode([texture(0, (640, 96))[: size[1], : size[0]].copy()] * count)
    (selection,) = choose([surveyed(source)], budget=5)
    assert [kept.frame for kept in selection.kept] == [0]
    assert survey(source, index_of(source), range(count - 1, count)).frames.tolist() == [count - 1]
    with pytest.raises(ValueError, match="range of frames"):
        survey(source, index_of(source), range(count + 1))


def test_a_long_video_is_planned_as_ranges_of_about_five_minutes():
    source = encode([np.zeros((16, 16, 3), np.uint8)] * 1000, rate=1)
    assert plan_surveys(index_of(source)) == [range(333), range(333, 666), range(666, 1000)]


def test_a_small_mark_on_real_footage_is_kept_as_rare(data):
    camera = Camera(data / "footage" / "car-detection.mp4")
    colour, centres = camera.plan_mark(101, on_moving=True)
    (selection,) = choose([surveyed(camera.marked(colour, centres))], budget=6)
    assert any(kept.frame in centres for kept in selection.kept if kept.reason == "rare")
