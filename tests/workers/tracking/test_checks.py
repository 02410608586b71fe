import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.workers.tracking.scenes import Scene, path
from workers.tracking import FlagKind, Track, check_tracks, learn_speed_limit, speeds
from workers.tracking.boxes import overlap, to_boxes, to_poses

FRAMES = np.arange(60)
EAST, WEST = path(40 + 4 * FRAMES, 60), path(280 - 4 * FRAMES, 66)


def flags_of(scene, *tracks, **options):
    found = check_tracks(scene.footage, tracks, **options)
    return [[(flag.kind, flag.frame, flag.other) for flag in flags] for flags in found]


def test_tracks_that_cross_cleanly_are_not_flagged():
    assert flags_of(Scene(EAST, WEST), Track(FRAMES, EAST), Track(FRAMES, WEST)) == [[], []]


def test_a_swap_where_two_tracks_cross_names_the_frame_and_the_other_track():
    tracks = (Track(FRAMES, np.vstack([a[:30], b[30:]])) for a, b in ((EAST, WEST), (WEST, EAST)))
    first, second = flags_of(Scene(EAST, WEST), *tracks)
    assert (FlagKind.SWAP, 30, 1) in first and (FlagKind.SWAP, 30, 0) in second


def test_a_leap_is_too_fast_for_a_learned_limit_but_not_for_a_higher_one_that_is_given():
    leaping = EAST.copy()
    leaping[20:, 1] += 30
    scene, track = Scene(leaping), Track(FRAMES, leaping, "bottle")
    assert flags_of(scene, track) == [[(FlagKind.SPEED, 20, None)]]
    assert flags_of(scene, track, speed_limits={"bottle": 1000}) == [[]]


def test_a_change_of_size_is_flagged():
    grown = EAST.copy()
    grown[25:] += (-15, -20, 30, 40)
    assert (FlagKind.SIZE, 25, None) in flags_of(Scene(EAST), Track(FRAMES, grown))[0]


def test_a_box_that_has_lost_its_object_is_flagged_for_its_look():
    frames = np.arange(300)
    still = path(np.full(300, 100), 60)
    [[(kind, frame, _)]] = flags_of(Scene(still, hidden=range(150, 300)), Track(frames, still))
    assert (kind, frame) == (FlagKind.LOOK, 150)


def test_a_gap_is_flagged_where_the_track_comes_back():
    frames = np.r_[:20, 30:60]
    assert flags_of(Scene(EAST), Track(frames, EAST[frames])) == [[(FlagKind.GAP, 30, None)]]


def test_single_boxes_and_no_tracks_give_no_flags():
    assert flags_of(Scene(EAST), Track(FRAMES[:1], EAST[:1])) == [[]]
    assert flags_of(Scene(EAST)) == []


def test_speed_comes_from_timestamps():
    boxes = path([0, 3, 6], [0, 4, 8])
    assert speeds(np.arange(3), boxes, np.array([0, 0.1, 0.6])) == pytest.approx([50, 50, 10])


def test_a_long_stop_does_not_lower_the_learned_limit():
    assert learn_speed_limit([np.zeros(5000), np.full(50, 800.0)]) > 800
    assert learn_speed_limit([np.full(5, 800.0)]) is None


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.tuples(*[st.floats(-999, 999)] * 2, *[st.floats(1, 999)] * 2))
def test_a_box_survives_a_pose_and_overlaps_its_half_shifted_copy_by_a_third(numbers):
    box = np.array(numbers)
    assert to_boxes(to_poses(box)) == pytest.approx(box, abs=1e-9)
    assert overlap(box, box + np.array([box[2] / 2, 0, 0, 0])) == pytest.approx(1 / 3)


def test_a_track_that_takes_over_the_object_of_one_that_ends_is_flagged_as_a_swap():
    taker, ended = Track(FRAMES, np.vstack([EAST[:30], WEST[30:]])), Track(FRAMES[:29], WEST[:29])
    assert (FlagKind.SWAP, 30, 1) in flags_of(Scene(EAST, WEST), taker, ended)[0]
