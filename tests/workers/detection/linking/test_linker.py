from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.workers.detection.linking.lines import detection
from workers.detection.linking import Linker

SIZE = (1280, 720)


def passing(frames, *, zones=None, interval_s=0.25):
    """Every step, with ten empty frames at the end. Each frame is a list of detections."""
    linker = Linker()
    return [
        linker.step(number * interval_s, found, size=SIZE, zones=zones, frame=number)
        for number, found in enumerate([*frames, *[[]] * 10])
    ]


def bottle(step, **facts):
    return detection((200 + 60 * step, 300, 60, 190), **facts)


def things(steps, event):
    return [thing for step in steps for thing in getattr(step, event)]


@pytest.mark.parametrize(
    ("caps", "verdict", "best"),
    [
        ([0.9, 0.8, 0.01, 0.99, 0.9], "on", 3),
        ([0.05, 0.1, 0.9, 0.8, 0.95, 0.9], "on", 4),
        ([0.2, 0.99, 0.1, 0.05, 0.3], "missing", 3),
    ],
)
def test_bad_frames_are_outvoted_and_the_best_sighting_agrees_with_the_verdict(caps, verdict, best):
    steps = passing([[bottle(step, cap=cap)] for step, cap in enumerate(caps)])
    (thing,) = things(steps, "settled")
    assert (thing.attributes, thing.best.frame, thing.sightings) == ({"cap": verdict}, best, len(caps))
    assert thing.best.box == bottle(best).box
    assert things(steps, "counted") == things(steps, "ended") == [thing]


def test_an_object_whose_class_flickers_is_one_object_of_the_usual_class():
    names = ["open", "closed", "closed", "open", "closed", "closed"]
    steps = passing([[bottle(step, name=name)] for step, name in enumerate(names)])
    assert [thing.name for thing in things(steps, "counted") + things(steps, "settled")] == ["closed"] * 2


def test_a_bottle_that_stands_half_inside_the_picture_settles_nothing():
    half = detection((0, 300, 28, 190), name="open", cap=0.01)
    steps = passing([[bottle(3, cap=0.9), half]] * 30, interval_s=2)
    assert [(thing.name, thing.attributes) for thing in things(steps, "settled")] == [
        ("bottle", {"cap": "on"})
    ]


def test_a_sliver_that_comes_and_goes_at_the_edge_is_not_counted():
    frames = [[bottle(3)] + [detection((1265, 300, 15, 190))] * (step % 12 < 6) for step in range(36)]
    assert things(passing(frames, interval_s=2), "counted")[1:] == []


def test_an_object_that_stays_is_reported_while_it_is_there_and_again_when_it_changes():
    steps = passing([[bottle(0, cap=0.95)]] * 10 + [[bottle(0, cap=0.05)]] * 20, interval_s=2)
    assert [thing.attributes for thing in things(steps[:4], "settled")] == [{"cap": "on"}]
    assert [thing.attributes for thing in things(steps[4:], "settled")] == [{"cap": "missing"}]
    assert len(things(steps, "counted")) == 1


def test_a_zone_is_noticed_although_no_frame_shows_the_object_in_it():
    def strip(left, right, top=0):
        return [(left / 1280, top), (right / 1280, top), (right / 1280, 1), (left / 1280, 1)]

    zones = {1: strip(300, 330), 2: strip(900, 1200), 3: strip(0, 1280, top=0.8)}
    (thing,) = things(passing([[bottle(step)] for step in range(6)], zones=zones), "settled")
    assert thing.zones == {1}


def test_two_boxes_on_one_object_count_once_and_weak_or_lone_boxes_not_at_all():
    weak = replace(detection((900, 20, 50, 50)), accepted=False)
    frames = [[bottle(step), bottle(step + 0.05, name="other", score=0.6), weak] for step in range(6)]
    frames[2].append(detection((700, 30, 60, 190)))
    steps = passing(frames)
    assert steps[2].objects == [1, 1, None, 2]
    assert [(thing.id, thing.name) for thing in things(steps, "counted")] == [(1, "bottle")]


def test_a_change_of_resolution_keeps_the_objects():
    linker = Linker()
    for step in range(8):
        scale = 1 + step // 4
        found = detection([scale * side for side in bottle(step).box])
        assert linker.step(step / 4, [found], size=(1280 * scale, 720 * scale)).objects == [1]


def test_frames_out_of_order_are_refused():
    linker = Linker()
    linker.step(5, [], size=SIZE)
    with pytest.raises(ValueError, match="order"):
        linker.step(5, [], size=SIZE)


boxes = st.tuples(st.floats(-50, 1300), st.floats(-50, 740), st.floats(0, 1400), st.floats(0, 800))
detections = st.builds(detection, boxes, st.sampled_from("ab"), st.floats(0.1, 1), st.floats(0, 1))


@given(st.lists(st.tuples(st.floats(0.001, 1e6), st.lists(detections, max_size=5)), max_size=10))
@pytest.mark.filterwarnings("error")
def test_whatever_is_detected_objects_are_counted_once_and_end_and_the_state_survives_json(frames):
    linker, steps, time_s = Linker(), [], 1.8e9
    for elapsed_s, found in frames:
        for _ in range(2):
            steps.append(linker.step(time_s := time_s + elapsed_s, found, size=SIZE))
        assert len(steps[-1].objects) == len(found)
        assert 0.05 <= linker.interval_s <= 2
        assert Linker.from_json(linker.to_json()) == linker
    steps.append(linker.finish())
    counted = sorted(thing.id for thing in things(steps, "counted"))
    assert counted == sorted(set(counted)) == sorted(thing.id for thing in things(steps, "ended"))
    assert {thing.id for thing in things(steps, "settled")} <= set(counted)
