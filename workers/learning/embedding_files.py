"""Clip embeddings in Parquet or NumPy (.npz) files: the columns video, start_s, end_s and embedding."""

import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from tokenize import TokenError
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

COLUMNS = ("video", "start_s", "end_s", "embedding")
ROWS_AT_ONCE = 8192
MAX_NAME = 1000
# Longer vectors are not unpacked, even to say how long they are.
MAX_DIMENSION = 4096

# What PyArrow, zipfile and NumPy raise for a file that is damaged. NumPy parses a header as Python.
DAMAGE = (
    *(pa.ArrowException, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError),
    *(ValueError, TypeError, KeyError, SyntaxError, TokenError),
)

Columns = tuple[Any, Any, Any, Any]


class BadEmbeddings(Exception):
    """The message names the cause."""


@dataclass(frozen=True)
class Embeddings:
    videos: list[str]
    starts: NDArray[np.float64]
    ends: NDArray[np.float64]
    vectors: NDArray[np.float16]  # (n, dimension), unit length


def read_embeddings(file: IO[bytes], *, dimension: int, max_rows: int) -> Embeddings:
    file.seek(0)
    reader = {b"PAR1": _parquet, b"PK\3\4": _npz}.get(file.read(4))
    if reader is None:
        raise BadEmbeddings(
            f"This is neither a Parquet file nor a NumPy .npz file with the arrays {', '.join(COLUMNS)}."
        )
    file.seek(0)
    try:
        count, batches = reader(file, dimension, max_rows)
        if not 0 < count <= max_rows:
            raise BadEmbeddings(f"The file has {count:,} rows. It may have from 1 to {max_rows:,}.")
        return _gather(batches, count, dimension)
    except DAMAGE as error:
        raise BadEmbeddings(f"The file cannot be read: {error}") from error


def _spelled(names: Iterable[str]) -> list[str]:
    """The file's own spelling of each column."""
    found = {name.strip().lower(): name for name in names}
    if missing := [column for column in COLUMNS if column not in found]:
        raise BadEmbeddings(
            f"The file lacks {', '.join(missing)}. It has: {', '.join(found.values())[:300]}."
        )
    return [found[column] for column in COLUMNS]


def _parquet(file: IO[bytes], dimension: int, max_rows: int) -> tuple[int, Iterator[Columns]]:
    about = pq.read_metadata(file)
    names = _spelled(about.schema.to_arrow_schema().names)
    # As a dictionary, a long name is held once, and not for each row that repeats it.
    table = pq.ParquetFile(
        file, metadata=about, read_dictionary=names[:1], buffer_size=2**20, pre_buffer=False
    )

    def batches() -> Iterator[Columns]:
        for group in map(about.row_group, range(about.num_row_groups)):
            for column in map(group.column, range(group.num_columns)):
                if column.path_in_schema.partition(".")[0] in names and (
                    column.num_values > group.num_rows * max(dimension, MAX_DIMENSION)
                    or column.total_uncompressed_size > group.num_rows * 16 * max(dimension, MAX_NAME) + 2**24
                ):
                    raise BadEmbeddings(
                        f"The file holds more numbers than {about.num_rows:,} clips can have."
                    )
        for batch in table.iter_batches(ROWS_AT_ONCE, columns=names):
            video, start, end, lists = (batch[name] for name in names)
            if empty := next((name for name in names if batch[name].null_count), None):
                raise BadEmbeddings(f"The column {empty} has empty cells.")
            if not hasattr(lists, "value_lengths") or len(lists.value_lengths().unique()) > 1:
                raise BadEmbeddings("Each embedding must be a list of numbers, all of one length.")
            values = lists.flatten().to_numpy(zero_copy_only=False).reshape(len(batch), -1)
            coded = video.dictionary_encode()
            spelled = coded.dictionary.cast(pa.string()).to_pylist()
            yield (
                [spelled[at] for at in coded.indices.to_pylist()],
                start.to_pylist(),
                end.to_pylist(),
                values,
            )

    return table.metadata.num_rows, batches()


def _npz(file: IO[bytes], dimension: int, max_rows: int) -> tuple[int, Iterator[Columns]]:
    archive, max_values = np.load(file, allow_pickle=False), dimension * max_rows
    if sum(member.file_size for member in archive.zip.infolist()) > 4 * max_values:
        raise BadEmbeddings(
            f"Unpacked, the file is larger than {4 * max_values:,} bytes. Split it, or use Parquet."
        )
    video, start, end, vectors = (_array(archive, name) for name in _spelled(archive.files))
    if vectors.ndim != 2 or {video.shape, start.shape, end.shape} != {vectors.shape[:1]}:
        raise BadEmbeddings(
            "embedding must have the shape (clips, dimensions), and the other arrays (clips,)."
        )
    parts = (slice(first, first + ROWS_AT_ONCE) for first in range(0, len(video), ROWS_AT_ONCE))
    return len(video), (
        (video[part].astype(str).tolist(), start[part], end[part], vectors[part]) for part in parts
    )


def _array(archive: Any, name: str) -> NDArray[Any]:
    """NumPy sets memory aside for whatever shape a header claims."""
    member = archive.zip.getinfo(f"{name}.npy" if f"{name}.npy" in archive.zip.namelist() else name)
    with archive.zip.open(member) as file:
        first = np.lib.format.read_magic(file) == (1, 0)
        shape, _, kind = (
            np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
        )(file)
    if math.prod(shape) * max(kind.itemsize, 1) > member.file_size and not kind.hasobject:
        raise BadEmbeddings(
            f"The array {name} claims the shape {shape}, but the file does not hold that much."
        )
    return archive[name]


def _gather(batches: Iterator[Columns], count: int, dimension: int) -> Embeddings:
    table = Embeddings([], np.empty(count), np.empty(count), np.empty((count, dimension), np.float16))
    for names, starts, ends, values in batches:
        if values.shape[1] != dimension:
            raise BadEmbeddings(
                f"The embeddings have {values.shape[1]} dimensions; the project's encoder gives {dimension}."
            )
        rows = slice(len(table.videos), len(table.videos) + len(names))
        table.starts[rows], table.ends[rows] = starts, ends
        lengths = np.linalg.norm(values.astype(np.float64), axis=1)
        faults = {
            "an embedding that is zero or not finite": ~(np.isfinite(lengths) & (lengths > 0)),
            "times that are not 0 <= start_s < end_s": ~(
                (table.starts[rows] >= 0)
                & (table.starts[rows] < table.ends[rows])
                & np.isfinite(table.ends[rows])
            ),
            f"a video name that is empty, unprintable or over {MAX_NAME} characters": np.array(
                [not 0 < len(name) <= MAX_NAME or "\0" in name for name in names]
            ),
        }
        for fault, found in faults.items():
            if found.any():
                raise BadEmbeddings(f"Row {rows.start + found.argmax() + 1} has {fault}.")
        table.vectors[rows] = values / lengths[:, None]
        table.videos.extend(names)
    if len(set(zip(table.videos, table.starts.tolist(), table.ends.tolist(), strict=True))) < count:
        raise BadEmbeddings("Two rows have the same video, start_s and end_s.")
    return table
