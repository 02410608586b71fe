"""The second stage, on surveys whose content is stated outright."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workers.sampling import Footage, Survey, choose
from workers.sampling.conditions import PROFILE_LENGTH


def stated(seconds, *, start_s=0, light=100, still=False, empty=False, rare=()):
    """Four looks a second at 20 frames a second. `rare` holds (second, rarity) pairs."""
    looks = np.arange(4 * seconds, dtype=np.int32)
    return Survey(
        frames=20 * start_s + 5 * looks,
        seconds=start_s + looks / 4,
        views=0 * looks if still or empty else looks,
        empty=np.full(len(looks), empty),
        profile_of_look=0 * looks,
        profiles=np.full((1, PROFILE_LENGTH), light, np.uint8),
        rare_looks=np.array([4 * (at - start_s) for at, _ in rare], np.int32),
        rarities=np.array([rarity for _, rarity in rare], np.float32),
        spots=np.full((len(rare), 2), 0.5, np.float32),
    )


def times(selection, reason=None):
    return [kept.frame / 20 for kept in selection.kept if reason in (None, kept.reason)]


@pytest.mark.parametrize("interval_s", [0.5, 2, 7])
def test_with_budget_to_spare_every_base_frame_that_is_new_is_kept(interval_s):
    (selection,) = choose([Footage([stated(30, start_s=30), stated(30)])], budget=500, interval_s=interval_s)
    assert times(selection, "interval") == np.arange(0, 60, interval_s).tolist()
    assert not len(selection.dropped)


def test_a_small_budget_is_spread_through_the_video_and_the_rest_is_over_budget():
    (selection,) = choose([Footage([stated(600)])], budget=15)
    assert np.diff([0, *times(selection), 600]).max() <= 40
    assert set(selection.repeats_frame) == set(selection.repeats_video) == {-1}


def test_a_repeat_is_dropped_and_names_the_kept_frame():
    _, stopped = choose([Footage([stated(10)]), Footage([stated(60, still=True)])], budget=100)
    (kept,) = stopped.kept
    assert stopped.repeats_frame.tolist() == [kept.frame] * 29
    assert set(stopped.repeats_video) == {1}


def test_empty_frames_keep_a_tenth_of_the_budget_however_many_there_are():
    (selection,) = choose([Footage([stated(600), stated(6000, start_s=600, empty=True)])], budget=100)
    assert Counter(kept.reason for kept in selection.kept) == {"interval": 90, "empty": 10}


def test_the_budget_is_spread_over_conditions_and_not_hours():
    videos = [Footage([stated(3600)]) for _ in range(9)] + [Footage([stated(120, light=160)])]
    *usual, other = choose(videos, budget=100)
    assert len(other.kept) == 50
    assert len(times(other, "new_condition")) == 1
    assert all(selection.kept for selection in usual)


def test_frames_are_denser_around_a_listed_event_even_where_they_repeat():
    events = [(-50, -40), (20, 21), (900, 901)]
    (selection,) = choose([Footage([stated(60, still=True)], events)], budget=100)
    assert times(selection, "event") == np.arange(19, 22.1, 0.25).tolist()
    assert {kept.event for kept in selection.kept if kept.reason == "event"} == {1}


def test_every_listed_event_gets_a_frame_before_any_gets_two():
    moments = np.arange(5, 600, 10).tolist()
    survey = stated(600, rare=[(at, 9) for at in range(2, 600, 10)])
    (selection,) = choose([Footage([survey], [(at + 0.05, at + 0.05) for at in moments])], budget=100)
    assert set(moments) <= set(times(selection, "event"))


def test_the_rarest_moments_are_kept_but_leave_room_for_ordinary_frames():
    (selection,) = choose([Footage([stated(600, rare=[(at, at) for at in range(1, 600, 2)])])], budget=20)
    assert times(selection, "rare") == list(range(581, 600, 2))
    assert len(times(selection, "interval")) == 10


def test_one_condition_does_not_take_all_the_rare_frames():
    plain = stated(600, rare=[(at, 6) for at in range(1, 600, 2)])
    _, faint = choose([Footage([plain]), Footage([stated(60, light=30, rare=[(9, 4)])])], budget=40)
    assert times(faint, "rare") == [9]


@given(
    st.lists(
        st.tuples(st.integers(1, 40), st.sampled_from([0, 90]), st.booleans(), st.booleans()), max_size=4
    ),
    st.integers(1, 60),
)
def test_every_base_frame_is_kept_or_accounted_for_within_the_budget(videos, budget):
    surveys = [
        stated(n, light=light, still=still, empty=empty, rare=[(0, 2)]) for n, light, still, empty in videos
    ]
    selections = choose([Footage([survey], [(3, 4)]) for survey in surveys], budget=budget)
    kept = [[kept.frame for kept in selection.kept] for selection in selections]
    assert sum(map(len, kept)) <= budget
    for (seconds, *_), frames, selection in zip(videos, kept, selections, strict=True):
        assert frames == sorted(set(frames))
        assert selection.dropped.tolist() == [n for n in range(0, 20 * seconds, 40) if n not in frames]
        for video, frame in zip(selection.repeats_video, selection.repeats_frame, strict=True):
            assert (video, frame) == (-1, -1) or frame in kept[video]


def test_a_survey_survives_storage():
    survey = replace(stated(10, rare=[(3, 2.5)]), empty=np.arange(40) % 3 == 0)
    stored = Survey.from_bytes(survey.to_bytes())
    assert all(np.array_equal(array, getattr(stored, name)) for name, array in vars(survey).items())


@pytest.mark.parametrize(
    ("surveys", "settings", "cause"),
    [
        ([stated(1)], {"budget": 0}, "budget"),
        ([stated(1)], {"budget": 1, "interval_s": 0.1}, "interval"),
        ([stated(1)], {"budget": 1, "interval_s": float("nan")}, "interval"),
        ([], {"budget": 1}, "survey"),
    ],
)
def test_impossible_settings_are_refused(surveys, settings, cause):
    with pytest.raises(ValueError, match=cause):
        choose([Footage(surveys)], **settings)
