import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from labeling.masks.rle import BadMask, Rle
from tests.labeling.masks.steps import pixels_of, rle_of

MASKS = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=70))


@given(MASKS)
@example(np.ones((40, 40), bool))
@example(np.indices((9, 8)).sum(axis=0) % 2 == 0)
def test_any_pixels_are_packed_as_pycocotools_packs_them_and_come_back(pixels):
    rle, theirs = Rle.from_pixels(pixels), rle_of(pixels)
    assert rle.to_coco() == theirs
    parsed = Rle.parse(theirs["counts"], height=pixels.shape[0], width=pixels.shape[1])
    assert np.array_equal(parsed.pixels(), pixels)
    assert parsed.area == pixels.sum()
    if pixels.any():
        rows, columns = pixels.nonzero()
        assert parsed.box == [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]


@given(MASKS, st.lists(st.integers(0, 3), min_size=4, max_size=4))
def test_a_crop_is_packed_like_the_whole_picture(pixels, margins):
    top, bottom, left, right = margins
    whole = np.pad(pixels, ((top, bottom), (left, right)))
    assert Rle.from_pixels(pixels, at=(left, top), size=whole.shape).to_coco() == rle_of(whole)


def test_runs_of_no_length_make_no_difference():
    assert Rle.from_runs([0, 0, 1, 2, 0, 1, 2, 0], height=2, width=3).to_coco() == rle_of(
        np.array([[0, 1, 0], [1, 1, 0]])
    )


@given(st.text(st.characters(min_codepoint=40, max_codepoint=120), max_size=8) | st.text(max_size=4))
@example("1O<")
@example("o" * 40 + "0")
@example("8")
def test_any_text_is_refused_or_covers_the_picture_exactly(counts):
    try:
        rle = Rle.parse(counts, height=3, width=4)
    except BadMask:
        return
    assert np.array_equal(rle.pixels(), pixels_of({"size": [3, 4], "counts": counts}))


def test_a_mask_past_the_limit_of_runs_is_refused():
    with pytest.raises(BadMask, match="the limit is 500,000"):
        Rle.from_runs(np.ones(800 * 800, int), height=800, width=800)
