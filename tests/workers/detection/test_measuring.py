import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workers.detection import Detection, Example, Label
from workers.detection.comparison import judge
from workers.detection.measuring import mistakes, of_kind
from workers.detection.stretches import choose, kinds_of, split


def label(place, name="a", **attributes):
    return Label((20 * place, 0, 10, 10), name, attributes)


def found(place, score=0.9, name="a", **values):
    told = {attribute: {value: 1.0} for attribute, value in values.items()}
    return Detection((20 * place, 0, 10, 10), name, score, score >= 0.5, {name: 1.0}, told)


def test_average_precision_counts_a_second_box_and_a_missed_label_against_it():
    # Right, a repeat, right, right: precision 1, then 3/4 for the next two quarters of recall.
    frames = [([label(at) for at in range(4)], [found(0, 0.9), found(0, 0.8), found(1, 0.7), found(2, 0.1)])]
    assert of_kind(frames, ("a", None, None)).average_precision() == pytest.approx((1 + 0.75 + 0.75) / 4)


@pytest.mark.parametrize(("shift", "expected"), [(3.3, 1), (3.4, 0)])
def test_a_box_is_right_from_an_overlap_of_one_half(shift, expected):
    assert of_kind([([label(0)], [found(shift / 20)])], ("a", None, None)).average_precision() == expected


def test_the_interval_narrows_with_more_frames_and_is_absent_with_few():
    def interval(frames):
        ranking = of_kind([([label(0), label(1)], [found(0), found(1)])] * frames, ("a", None, None))
        return ranking.interval(np.arange(frames))

    assert interval(2) is None
    assert interval(4).low < 0.7 and 0.9 < interval(40).low < interval(40).value == 1


def test_each_kind_of_mistake_is_named_once():
    labels = [label(0), label(1), label(2), label(3, cap="on"), label(4, cap="on")]
    detections = [
        found(0),
        found(1, 0.2),
        found(2, name="b"),
        found(3, cap="off"),
        found(4, cap="on"),
        found(5),
    ]
    assert {
        (each.kind, (each.label or each.detection).box[0] / 20) for each in mistakes(0, labels, detections)
    } == {
        ("missed", 1),
        ("wrong_class", 2),
        ("wrong_attribute", 3),
        ("false", 5),
    }


def test_losing_a_rare_value_or_adding_false_boxes_is_worse_and_one_slip_is_not():
    examples = [Example(0, at, [label(0, cap="off" if at < 3 else "on")]) for at in range(200)]
    right = {at: [found(0, **each.labels[0].attributes)] for at, each in enumerate(examples)}

    def verdict(changes, excused=()):
        return judge(examples, right, right | changes, {"a": "Bottle"}, dict.fromkeys(excused, (0.1, 0.1)))

    assert verdict({50: []}).verdict == "better_or_equal"
    blind = verdict({at: [found(0, cap="on")] for at in range(3)})
    assert blind.verdict == "worse" and "Bottle (cap: off), 0 of 3" in blind.reason
    assert verdict({at: [*right[at], found(3)] for at in range(20)}).verdict == "worse"
    lost = {at: [] for at in range(50, 62)}
    assert (verdict(lost).verdict, verdict(lost, excused=range(50, 150)).verdict) == (
        "worse",
        "better_or_equal",
    )
    assert judge(examples, right, {0: right[0]}, {}, {}).verdict == "too_few"


EXAMPLES = st.lists(
    st.builds(
        Example,
        st.integers(0, 2),
        st.floats(0, 100),
        st.lists(st.sampled_from([label(0)] * 9 + [label(1, "rare")]), max_size=2),
    ),
    min_size=1,
    max_size=50,
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(EXAMPLES)
def test_held_out_frames_are_a_second_from_the_others_and_leave_each_kind_half(examples):
    parts = split(examples, range(len(examples)))
    for held in (examples[at] for at in parts.held_out):
        learned = (examples[at] for at in parts.first if examples[at].source == held.source)
        assert all(abs(each.time_s - held.time_s) >= 1 for each in learned)
    for name in ("a", "rare"):
        showing = {at for at, each in enumerate(examples) if (name, None, None) in kinds_of(each)}
        assert 2 * len(showing & parts.first) >= len(showing)


def test_a_quarter_is_held_out_in_stretches_of_time():
    examples = [Example(0, 120 - 2 * at, [label(0)]) for at in range(60)]
    held_out = sorted(split(examples, range(60)).held_out)
    assert len(held_out) == 15 and np.count_nonzero(np.diff(held_out) > 1) == 4


def test_thousands_of_frames_are_thinned_without_losing_the_rare_or_the_newest():
    examples = [Example(0, at, [label(0, "rare" if at % 997 == 5 else "a")]) for at in range(5000)]
    chosen = choose(examples, range(5000), 400)
    assert len(chosen) == 400 and {*range(5, 5000, 997), 4999} <= set(chosen)
    assert np.diff(chosen).max() < 50
