import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workers.learning.embedding_files import BadEmbeddings, read_embeddings

TABLE = {"video": ["a.mp4", "é.mp4"], "start_s": [0, 1.5], "end_s": [1.5, 4], "embedding": [[3, 4], [0, -2]]}


def parquet(table):
    pq.write_table(pa.table(table), file := io.BytesIO())
    return file


def npz(table):
    np.savez_compressed(file := io.BytesIO(), **table)
    return file


def read(file, max_rows=1000):
    return read_embeddings(file, dimension=2, max_rows=max_rows)


@pytest.mark.parametrize("write", [parquet, npz])
def test_columns_are_found_in_any_order_and_case_and_vectors_get_unit_length(write):
    found = read(write({"extra": [1, 2], **{name.upper(): TABLE[name] for name in reversed(TABLE)}}))
    assert (found.videos, found.starts.tolist(), found.ends.tolist()) == (TABLE["video"], [0, 1.5], [1.5, 4])
    np.testing.assert_allclose(found.vectors, [[0.6, 0.8], [0, -1]], atol=1e-3)


@pytest.mark.parametrize("write", [parquet, npz])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"embedding": [[1, 2, 3], [4, 5, 6]]}, "3 dimensions; the project's encoder gives 2"),
        ({"embedding": [[1, 2], [0, 0]]}, "Row 2 has an embedding that is zero"),
        ({"end_s": [0, 4]}, "Row 1 has times"),
        ({"start_s": ["soon", "later"]}, "cannot be read"),
        ({"video": ["", "b"]}, "Row 1 has a video name"),
        ({"video": ["a", "a"], "start_s": [0, 0], "end_s": [1, 1]}, "Two rows have the same"),
    ],
)
def test_a_fault_is_named(write, change, cause):
    with pytest.raises(BadEmbeddings, match=cause):
        read(write(TABLE | change))


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(BadEmbeddings, match="from 1 to 1"):
        read(parquet(TABLE), max_rows=1)
    with pytest.raises(BadEmbeddings, match="Unpacked"):
        read(npz(TABLE | {"embedding": np.zeros((10_000, 2))}))


def test_pickled_arrays_are_never_loaded():
    with pytest.raises(BadEmbeddings, match="cannot be read"):
        read(npz(TABLE | {"video": np.array(TABLE["video"], object)}))


@given(st.sampled_from([parquet, npz]), st.floats(0, 0.99))
def test_a_file_cut_short_is_refused(write, share):
    whole = write(TABLE).getvalue()
    with pytest.raises(BadEmbeddings):
        read(io.BytesIO(whole[: int(share * len(whole))]))
