from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.workers.learning.worlds import matrix_of, unit
from workers.learning import Matrix
from workers.learning.ranking import highest

# As from a real encoder, one dimension holds a large constant.
VECTORS = unit(np.random.default_rng(0).normal(size=(1500, 64)) + 10 * np.eye(64)[0]).astype(np.float16)
EXACT = VECTORS.astype(np.float64)


def fetch(start, stop):
    return VECTORS[start:stop]


@pytest.fixture(scope="module")
def matrix(tmp_path_factory):
    return matrix_of(tmp_path_factory.mktemp("matrix"), VECTORS)


def test_products_of_several_models_are_accurate(matrix):
    weights = np.random.default_rng(1).normal(size=(64, 3))
    assert matrix.product(weights, 7, 1400) == pytest.approx((EXACT[7:1400] @ weights).T, abs=1e-4)
    assert matrix.product(weights, 9, 9).shape == (3, 0)


def test_a_scan_errs_by_a_small_part_of_the_spread_of_scores(matrix):
    weights = np.random.default_rng(1).normal(size=64)
    assert np.abs(matrix.scan(weights, 1500) - EXACT @ weights).max() < 0.05 * np.std(EXACT @ weights)


def test_search_gives_the_exact_order_of_living_clips(matrix):
    alive, query = np.arange(1500) % 3 > 0, VECTORS[0].astype(np.float32)
    expected = [row for row in np.argsort(-EXACT @ query) if alive[row]]
    assert matrix.nearest(query, alive, 20).tolist() == expected[:20]
    assert len(matrix.nearest(query, alive, 5000)) == 1000


def test_a_reader_sees_what_another_appends_and_only_missing_rows_are_fetched(tmp_path):
    reader, asked = matrix_of(tmp_path, VECTORS[:10]), []
    reader.rows([0])
    Matrix(tmp_path, 64).extend_to(1500, lambda *span: asked.append(span) or fetch(*span))
    assert asked == [(10, 1500)]
    assert np.array_equal(reader.rows([1499, 3]), VECTORS[[1499, 3]])


def test_writers_at_the_same_time_leave_every_row_once(tmp_path):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda count: Matrix(tmp_path, 64).extend_to(count, fetch), [40, 900, 300, 1500]))
    assert np.array_equal(Matrix(tmp_path, 64).rows(np.arange(1500)), VECTORS)


def test_an_append_that_was_cut_short_is_written_over(tmp_path):
    matrix = matrix_of(tmp_path, VECTORS[:10])
    count = (tmp_path / "count").read_bytes()
    matrix.extend_to(20, lambda start, stop: -fetch(start, stop))
    (tmp_path / "count").write_bytes(count)
    matrix.extend_to(20, fetch)
    assert np.array_equal(matrix.rows(np.arange(20)), VECTORS[:20])


def test_missing_rows_and_wrong_shapes_are_refused(matrix):
    with pytest.raises(IndexError, match="holds 1500"):
        matrix.scan(np.ones(64), 1501)
    with pytest.raises(ValueError, match="Expected"):
        matrix.extend_to(1600, fetch)
    assert len(matrix) == 1500


@given(st.lists(st.sampled_from([-np.inf, -1.0, 0.0, 2.5]), max_size=12), st.integers(0, 14))
def test_highest_is_a_stable_sort_without_the_closed_values(values, limit):
    expected = sorted((n for n, value in enumerate(values) if value > -np.inf), key=lambda n: -values[n])
    assert highest(np.array(values), limit).tolist() == expected[:limit]
