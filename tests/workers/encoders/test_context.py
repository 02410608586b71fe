import numpy as np
import pytest

from workers.encoders import with_context


def test_a_clip_borrows_a_little_from_its_neighbours_and_nothing_from_other_videos():
    first, _, far, alone = with_context(
        np.eye(4, dtype=np.float32), [1, 1, 1, 2], [0, 2, 600, 0], [2, 4, 602, 2]
    )
    assert first[0] > 0.98
    assert 0.05 < first[1] < 0.2
    assert first[2:] == pytest.approx([0, 0], abs=1e-6)
    assert far == pytest.approx([0, 0, 1, 0], abs=1e-6)
    assert alone == pytest.approx([0, 0, 0, 1])


def test_no_clips_give_no_vectors():
    assert with_context(np.empty((0, 4), np.float32), [], [], []).shape == (0, 4)
