import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from matplotlib.path import Path

from tests.workers.boundary.scenes import scene
from workers.boundary.outlines import contours, fill, outline, signed_distance


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9)))
def test_contours_keep_every_hole_and_lone_pixel(mask):
    assert (fill(contours(mask), mask.shape) == mask).all()


@given(st.integers(0, 10_000))
def test_filling_agrees_with_matplotlib_even_for_rings_that_cross_or_leave_the_picture(seed):
    ring = np.random.default_rng(seed).uniform(-5, 25, (7, 2))
    centres = np.indices((15, 20))[::-1].reshape(2, -1).T + 0.5
    assert (fill([ring], (15, 20)).ravel() == Path(ring).contains_points(centres)).all()


def test_an_outline_stays_within_its_tolerance_with_fewer_points_when_coarser():
    truth, counts = scene()[1], []
    for tolerance in (0.5, 1, 2.5):
        rings = outline(truth, tolerance)
        wrong = fill(rings, truth.shape) != truth
        assert len(rings) == 3
        assert np.abs(signed_distance(truth))[wrong].max(initial=0) <= tolerance + 0.5
        counts.append(sum(map(len, rings)))
    assert counts[0] > counts[1] > counts[2]


def test_a_straight_boundary_through_a_window_is_two_points_and_two_corners():
    mask = cv2.rectangle(np.zeros((50, 60), np.uint8), (0, 0), (19, 49), 1, -1).view(bool)
    [ring] = outline(mask, 0.5)
    assert sorted(ring.tolist()) == [[0, 0], [0, 50], [20, 0], [20, 50]]
