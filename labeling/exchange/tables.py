"""Writing rows as CSV or Parquet, a batch at a time."""

import re
from collections.abc import Iterable

import pyarrow as pa
from pyarrow import compute, csv, parquet

from labeling.exchange.exports import Writing
from labeling.exchange.models import ExportFormat

# What a spreadsheet would run as a formula. Apostrophes are included so that the escape can be undone.
FORMULA = r"[' \t\r\n]*[=+@-]"
ESCAPED = re.compile(f"'(?={FORMULA})")
PLACE = [
    ("clip_id", pa.int64()),
    ("video_id", pa.int64()),
    ("video", pa.string()),
    ("start_s", pa.float64()),
    ("end_s", pa.float64()),
    ("concept_id", pa.int64()),
    ("concept", pa.string()),
]


def write_table(writing: Writing, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> int:
    as_csv, rows = writing.export.format == ExportFormat.CSV, 0
    with (csv.CSVWriter if as_csv else parquet.ParquetWriter)(str(writing.path), schema) as file:
        for batch in batches:
            file.write_batch(_escaped_batch(batch) if as_csv else batch)
            rows += len(batch)
    return rows


def _escaped_batch(batch: pa.RecordBatch) -> pa.RecordBatch:
    columns = [escaped(each) if each.type == pa.string() else each for each in batch.columns]
    return pa.record_batch(columns, schema=batch.schema)


def escaped(column: pa.Array) -> pa.Array:
    distinct = column.dictionary_encode()
    return compute.replace_substring_regex(distinct.dictionary, f"^({FORMULA})", r"'\1").take(
        distinct.indices
    )


def escaped_cell(cell: str) -> str:
    return f"'{cell}" if re.match(FORMULA, cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if ESCAPED.match(cell) else cell
