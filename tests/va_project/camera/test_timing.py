from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from va_project.cli.camera.backlog import Backlog
from va_project.cli.camera.clock import Clock
from va_project.cli.camera.schedule import Schedule


@given(rate=st.sampled_from([10, 25, 29.97, 60]), interval_s=st.floats(0.25, 2))
def test_frames_are_never_further_apart_than_asked_and_some_come_in_bursts(rate, interval_s):
    schedule = Schedule(interval_s)
    taken = [time_s for time_s in np.arange(0, 70, 1 / rate) if schedule.takes(time_s)]
    gaps = np.diff([time_s for time_s in taken if time_s > 13])
    assert max(np.diff([time_s for time_s in taken if time_s < 10])) < 0.21
    assert gaps.max() <= interval_s + 0.11 / rate
    assert np.median(gaps) > interval_s - 1 / rate
    assert 3 <= (gaps < 0.11).sum() <= 4


def test_frames_stay_close_together_until_a_slow_server_has_seen_the_first_ones():
    schedule, taken = Schedule(), []
    for time_s in np.arange(0, 60, 0.04):
        schedule.hear(2, lag_s=time_s if time_s < 20 else 0)
        taken += [time_s] * schedule.takes(time_s)
    assert max(np.diff([time_s for time_s in taken if time_s < 25])) < 0.21
    assert np.median(np.diff([time_s for time_s in taken if time_s > 35])) == pytest.approx(2)


@given(st.lists(st.tuples(st.floats(-1e5, 1e5), st.floats(0, 100)), min_size=1, max_size=4), st.randoms())
def test_times_keep_the_stamps_spacing_and_rise_over_connections(connections, random):
    clock, now, times = Clock(500), 500, []
    for first_stamp_s, outage_s in connections:
        clock.restart()
        began = now + outage_s
        for frame in range(20):
            now = max(now, began + frame / 10 + random.uniform(0, 0.3))
            times.append(clock.time_s(first_stamp_s + frame / 10, now, live=True))
            assert now - 0.7 < clock.moment(times[-1]) <= now + 1e-6
        assert np.diff(times[-20:]) == pytest.approx(0.1, abs=1e-6)
    assert all(before < after for before, after in pairwise(times))


@pytest.mark.parametrize("jump_s", [-3600, 3600])
def test_a_jump_in_a_live_sources_stamps_is_taken_out(jump_s):
    clock = Clock(0)
    times = [clock.time_s(frame + jump_s * (frame >= 3), frame, live=True) for frame in range(6)]
    assert times == pytest.approx(range(6))


@pytest.mark.parametrize(("slow_for_s", "given_up"), [(35, False), (110, False), (600, True)])
def test_a_backlog_is_given_up_only_if_it_keeps_growing(slow_for_s, given_up):
    backlog, now, verdicts = Backlog(), 0, []
    for taken in np.arange(0, 900, 0.25):
        now = max(now, taken) + (3 if now < slow_for_s else 0.2)
        verdicts.append(backlog.is_hopeless(now, now - taken))
    assert any(verdicts) == given_up


def test_a_slow_camera_clock_is_no_lag_but_slow_reading_is():
    drifting, overworked = Clock(0), Clock(0)
    for second in range(0, 1000, 2):
        drifted_s = second - drifting.moment(drifting.time_s(second * 0.9, second, waited_s=1.9, live=True))
    for second in range(20):
        lag_s = second - overworked.moment(overworked.time_s(second / 2, second, live=True))
    assert drifted_s < 0.01
    assert lag_s == pytest.approx(9.5, abs=0.1)
