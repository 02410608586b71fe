import numpy as np
import pytest

from workers.video import inspect
from workers.video.demo.line import Line, LineEvent
from workers.video.reader import read_frames


def cut(picture, box):
    left, top, right, bottom = np.round(box).astype(int)
    return picture[top:bottom, left:right].astype(int)


def test_a_seed_gives_the_same_pictures_in_any_order_and_another_seed_another_look():
    first, again = Line(1, 10, height=180), Line(1, 10, height=180)
    again.picture(290)
    assert np.array_equal(first.picture(7), again.picture(7))
    assert abs(first.picture(7).astype(int) - Line(2, 10, height=180).picture(7)).mean() > 10


def test_three_bottles_are_in_view_and_each_crosses_in_a_second_and_a_half():
    line = Line(3, 20, script=[])
    frames = [line.bottles(frame) for frame in range(600)]
    assert np.mean([len(bottles) for bottles in frames]) == pytest.approx(3, abs=0.1)
    seen = np.bincount([bottle.identity for bottles in frames for bottle in bottles])
    assert set(seen[4:-4]) <= {44, 45, 46}
    widths = [bottle.mouth[2] - bottle.mouth[0] for bottle in frames[100] if bottle.mouth]
    assert widths == pytest.approx([16] * len(widths), abs=0.5)


@pytest.mark.parametrize("seed", range(3))
def test_the_boxes_fit_what_is_drawn(seed):
    line, bare = Line(seed, 4, script=[]), Line(seed, 4, script=[LineEvent("empty", 0, 4)])
    drawn = abs(line.picture(100).astype(int) - bare.picture(100)).max(axis=2) > 12
    for bottle in line.bottles(100):
        left, top, right, bottom = np.round(bottle.box).astype(int)
        around = drawn[top - 4 : bottom + 4, max(0, left - 4) : right + 4]
        if bottle.visible == 1:
            assert np.ptp(np.argwhere(around), axis=0) == pytest.approx([bottom - top, right - left], abs=5)
        around[:] = False
    assert not drawn.any()


def test_a_missing_cap_is_listed_and_changes_only_the_mouth():
    line, whole = Line(5, 10, missing_caps=2, script=[]), Line(5, 10, script=[])
    assert [event.kind for event in line.events] == ["missing_cap"] * 2
    assert [event.end_s - event.start_s for event in line.events] == pytest.approx([1.5, 1.5], abs=0.04)
    frame = round(line.events[0].start_s * 30) + 22
    (bottle,) = (bottle for bottle in line.bottles(frame) if not bottle.capped)
    changed = abs(line.picture(frame).astype(int) - whole.picture(frame)).max(axis=2) > 12
    assert cut(changed, np.add(bottle.mouth, (-4, -4, 4, 4))).sum() == changed.sum() > 100


def test_each_scripted_event_shows_in_its_span():
    kinds = "stop", "empty", "changeover", "lamp", "smear"
    steady = Line(6, 8, script=[], height=360)
    lines = {kind: Line(6, 8, script=[LineEvent(kind, 2, 6)], height=360) for kind in kinds}
    for line in lines.values():
        assert np.array_equal(line.picture(30), steady.picture(30))
        assert (abs(line.picture(150).astype(int) - steady.picture(150)) > 10).sum() > 300
    assert lines["stop"].bottles(70) == lines["stop"].bottles(170) != []
    assert lines["empty"].bottles(150) == []
    assert lines["changeover"].bottles(150)[0].box[1] > steady.bottles(150)[0].box[1] + 15
    assert {event.kind for event in Line(6, 10, height=180).events} == set(kinds)


def test_the_file_holds_the_pictures(tmp_path):
    line = Line(7, 3, height=360)
    line.write(tmp_path / "line.mp4")
    with (tmp_path / "line.mp4").open("rb") as source:
        found = inspect(source, max_pixels=10**7, max_duration_s=10)
        (picture,) = read_frames(source, found.index, [12], short_side=None)
    assert (found.codec, found.width, found.height, found.frame_count, found.duration_s) == (
        "h264",
        640,
        360,
        90,
        3,
    )
    errors = [abs(picture.astype(int) - line.picture(frame)).mean() for frame in (11, 12, 13)]
    assert errors[1] == min(errors) < 5


def test_impossible_footage_is_refused():
    with pytest.raises(ValueError, match="cannot lose a cap"):
        Line(0, 3, missing_caps=10, height=180)
    with pytest.raises(ValueError, match="multiple of 18"):
        Line(0, 3, height=100)
    with pytest.raises(IndexError):
        Line(0, 3, height=180).picture(90)
