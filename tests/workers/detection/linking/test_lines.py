"""Whole runs: the camera's schedule, a faulty detector and the linker, against the truth."""

from dataclasses import replace

import av
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.workers.detection.linking.lines import Conveyor, Faults, crossers, detect, detection, watch
from workers.detection.linking import Linker
from workers.video.demo.line import FPS, Line, LineEvent

NO_MISSES = Faults(misses=0, false_boxes=0, wrong_caps=0)


def test_each_bottle_is_counted_once_and_each_missing_cap_is_one_alert():
    line = Line(7, 90, missing_caps=12)
    outcome = watch(line)
    assert outcome.twice == []
    assert None not in outcome.counted
    assert crossers(line) <= set(outcome.counted)
    assert [bottle.capped for bottle in outcome.alerts] == [False] * 12
    assert len({bottle.identity for bottle in outcome.alerts if bottle.visible > 0.8}) == 12


@settings(max_examples=8, phases=[Phase.generate])
@given(
    spacing=st.integers(120, 600),
    per_second=st.floats(0.5, 2),
    ramp_s=st.floats(0.4, 2),
    change=st.floats(0.5, 1.3),
    leftward=st.booleans(),
)
def test_equally_spaced_bottles_are_followed_through_a_stop_and_a_new_speed(
    spacing, per_second, ramp_s, change, leftward
):
    def mirrored(*arguments):
        for found, bottle in detect(*arguments):
            x, y, width, height = found.box
            yield replace(found, box=(1280 - x - width if leftward else x, y, width, height)), bottle

    speed = min(spacing * per_second, 900)
    line = Conveyor(26, spacing, {12: speed, 12 + ramp_s: 0, 17: 0, 17 + ramp_s: speed * change})
    outcome = watch(line, faults=NO_MISSES, detector=lambda *arguments: list(mirrored(*arguments)))
    assert outcome.twice == []
    assert crossers(line) <= set(outcome.counted)
    assert outcome.alerts == []


def test_a_line_that_seems_to_stand_still_at_the_default_interval_is_found_out():
    # From 14 s on, it moves exactly one bottle in two seconds.
    line = Conveyor(50, 300, {14: 0, 14.01: 150})
    outcome = watch(line, faults=NO_MISSES)
    assert outcome.intervals[max(frame for frame in outcome.intervals if frame < 14 * FPS)] == 2
    assert outcome.linker.interval_s == pytest.approx(0.6 * 300 / 150, rel=0.15)
    assert len(outcome.counted) >= len(crossers(line)) - 2


def test_the_interval_shortens_for_a_fast_line_holds_through_a_stop_and_lengthens_for_a_slow_one():
    outcome = watch(Conveyor(150, 450, {15: 900, 16: 0, 25: 0, 26: 100}), faults=NO_MISSES)
    fast, stopped = (outcome.intervals[max(n for n in outcome.intervals if n < s * FPS)] for s in (15, 25))
    assert 0.2 < fast < 450 / 900 and stopped < 450 / 900
    assert outcome.linker.interval_s == 2


def test_a_source_of_one_frame_a_second_is_enough_for_a_slow_line():
    line, linker, random, objects = Conveyor(60, 400, {0: 60}), Linker(), np.random.default_rng(0), set()
    for second in range(60):
        found, bottles = zip(*detect(line, second * FPS, random, NO_MISSES), strict=True)
        step = linker.step(second, found, size=(1280, 720))
        objects |= {(key, bottle.identity) for key, bottle in zip(step.objects, bottles, strict=True)}
    assert len(objects) == len(dict(objects)) == len({identity for _, identity in objects})
    assert linker.interval_s > 1


@pytest.mark.parametrize("first", range(6))
def test_a_line_that_starts_empty_is_not_taken_to_run_backwards(first):
    line = Line(3, 6, script=[LineEvent("empty", 0, 0.5), LineEvent("empty", 4, 6)])
    linker, random, counted = Linker(), np.random.default_rng(first), []
    for frame in range(first, line.frame_count, 6):
        found = [each for each, _ in detect(line, frame, random, NO_MISSES)]
        counted += linker.step(frame / FPS, found, size=(1280, 720)).counted
    assert len(counted) == len(crossers(line) | {bottle.identity for bottle in line.bottles(4 * FPS)})


def test_a_bad_start_on_equally_spaced_bottles_is_soon_over():
    line = Conveyor(8, 485, {0: 870})
    for seed in range(6):
        outcome = watch(line, seed, Faults(misses=0.15))
        assert len(outcome.counted) == pytest.approx(16, abs=3)


@pytest.mark.parametrize(("speed", "gap_s"), [(900, 0.7), (900, 4), (0, 120)])
def test_a_gap_in_the_frames_counts_nothing_twice(speed, gap_s):
    line = Conveyor(22 + gap_s, 450, {8: 900, 9: speed})
    lost = range(14 * FPS, round((14 + gap_s) * FPS))
    outcome = watch(line, faults=NO_MISSES, lost=lost)
    assert outcome.twice == []
    assert len(outcome.counted) >= len(crossers(line)) - speed * gap_s / 450 - 2


def test_a_new_detector_with_other_boxes_counts_nothing_twice():
    def swapped(line, frame, *rest):
        found = detect(line, frame, *rest)
        if frame // (3 * FPS) % 2:
            return [(replace(d, box=tuple(np.add(d.box, (-6, -15, 12, 25)))), bottle) for d, bottle in found]
        return found

    line = Conveyor(30, 450, {14: 900, 15: 0, 22: 0, 23: 900})
    outcome = watch(line, faults=NO_MISSES, detector=swapped)
    assert outcome.twice == []
    assert crossers(line) <= set(outcome.counted)


def test_storing_the_state_after_every_frame_changes_nothing_and_it_does_not_grow():
    line = Line(8, 40, missing_caps=4)
    kept, stored = watch(line), watch(line, stored=True)
    assert (stored.counted, stored.alerts, stored.linker) == (kept.counted, kept.alerts, kept.linker)
    assert len(stored.linker.to_json()) < 2000


@pytest.mark.parametrize("name", ["PETS09-S2L1", "TUD-Stadtmitte"])
def test_pedestrians_are_counted_at_a_few_frames_a_second(data, name):
    if not (folder := data / "tracks" / name).exists():
        pytest.skip(f"The data has no {name}")
    with av.open(folder / "video.mp4") as video:
        stream = video.streams.video[0]
        rate, size = float(stream.average_rate), (stream.codec_context.width, stream.codec_context.height)
    rows = np.loadtxt(folder / "gt.txt", delimiter=",")
    rows, random = rows[rows[:, 6] != 0], np.random.default_rng(0)
    linker, counted = Linker(), []
    for frame in range(1, int(rows[:, 0].max()), round(rate / 4)):
        boxes = rows[rows[:, 0] == frame, 2:6]
        boxes = (boxes + random.normal(0, 0.04, boxes.shape) * boxes[:, 2:3])[random.random(len(boxes)) > 0.1]
        counted += linker.step(frame / rate, [detection(box) for box in boxes], size=size).counted
    assert len(counted + linker.finish().counted) == pytest.approx(len(set(rows[:, 1])), rel=0.2)
