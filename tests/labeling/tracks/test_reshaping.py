"""Splits, swaps and merges of any tracks, against a frame-by-frame reading of their keyframes."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from labeling.tracks.boxes import boxes_of
from labeling.tracks.reshaping import merged, spliced
from labeling.tracks.state import Keyframe, State

COUNT = 24
marks = st.tuples(st.integers(-50, 50), st.booleans(), st.booleans())
states = (
    st.dictionaries(st.integers(0, COUNT - 1), marks, min_size=1, max_size=6)
    .filter(lambda keys: not all(outside for _, outside, _ in keys.values()))
    .map(
        lambda keys: State(
            1, tuple(Keyframe(f, (x, 0, 5, 5), *flags) for f, (x, *flags) in sorted(keys.items()))
        )
    )
)
frames = st.integers(1, COUNT - 1)


def expected(state, start=0, stop=COUNT):
    found = {}
    for key, following in zip(state.keyframes, [*state.keyframes[1:], None], strict=True):
        for frame in () if key.outside else range(key.frame, following.frame if following else key.frame + 1):
            slope = (following.box[0] - key.box[0]) / (following.frame - key.frame) if following else 0
            found[frame] = (pytest.approx(key.box[0] + slope * (frame - key.frame), abs=1e-9), key.occluded)
    return {frame: each for frame, each in found.items() if start <= frame < stop}


def actual(state):
    assert [key.frame for key in state.keyframes] == sorted({key.frame for key in state.keyframes})
    return {placed.frame: (placed.box[0], placed.occluded) for placed in boxes_of([state])[0]}


@given(states)
def test_a_state_gives_its_boxes_and_survives_storage(state):
    assert actual(state) == expected(state)
    assert State.from_content(state.to_content()) == state


@settings(max_examples=80)
@given(states, states, frames)
def test_a_splice_has_one_tracks_boxes_before_the_frame_and_the_others_after(one, two, frame):
    wanted = expected(one, stop=frame) | expected(two, start=frame)
    assume(wanted)
    assert actual(spliced(one, two, frame, COUNT)) == wanted


@settings(max_examples=80)
@given(states, frames, st.booleans())
def test_merging_the_halves_of_a_split_gives_the_track_back(state, frame, backwards):
    assume(expected(state, stop=frame) and expected(state, start=frame))
    halves = [spliced(state, None, frame, COUNT), spliced(None, state, frame, COUNT)]
    assert actual(merged(*halves[:: -1 if backwards else 1], COUNT)) == expected(state)
