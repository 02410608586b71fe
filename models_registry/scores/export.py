"""Scores as a table. No row ever becomes a Python object."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from labeling.catalog.selectors import live_videos
from labeling.database import binary_cursor
from labeling.exchange.exports import Writing
from labeling.exchange.tables import PLACE, write_table
from models_registry.scores import blocks, ranking, selectors
from models_registry.versions.selectors import versions

ROWS_A_BATCH = 65_536
SCHEMA = pa.schema([*PLACE, ("score", pa.float32()), ("decision", pa.bool_()), ("version", pa.int32())])
# As PostgreSQL's send functions pack them.
CLIP = np.dtype([("ordinal", ">i4"), ("id", ">i8"), ("video", ">i8"), ("start_s", ">f8"), ("end_s", ">f8")])


def write_scores(writing: Writing) -> int:
    return write_table(writing, SCHEMA, _batches(writing))


def _clips(writing: Writing, count: int) -> NDArray[Any]:
    """The first `count` clips by ordinal. A purged one's row is zeros."""
    clips = np.zeros(count, CLIP.newbyteorder("="))
    for start in range(0, count, ROWS_A_BATCH):
        with writing.scope(), binary_cursor() as cursor:
            [(packed,)] = cursor.execute(
                "SELECT string_agg(int4send(ordinal) || int8send(id) || int8send(video_id) "
                "|| float8send(start_s) || float8send(end_s), '') "
                "FROM catalog_clip WHERE project_id = %s AND ordinal >= %s AND ordinal < %s",
                [writing.export.project_id, start, min(count, start + ROWS_A_BATCH)],
            )
        found = np.frombuffer(packed or b"", CLIP)
        clips[found["ordinal"]] = found
    return clips


def _batches(writing: Writing) -> Iterator[pa.RecordBatch]:
    project, filters = writing.export.project, dict(writing.export.options)
    order = filters.pop("order")
    with writing.scope():
        pinned = list(versions().filter(pk__in=filters.pop("versions")).order_by("deployment__concept"))
        names = dict(live_videos().filter(project=project).order_by("pk").values_list("pk", "name"))
    video_ids, video_names = np.fromiter(names, np.int64), pa.array(names.values(), pa.string())
    clips = _clips(writing, max((version.scored for version in pinned), default=0))
    present = np.isin(clips["video"], video_ids)
    for done, version in enumerate(pinned):
        with writing.scope():
            scores = blocks.read(version)
            chosen = selectors.matching(project=project, version=version, count=len(scores), **filters)
        ordinals = ranking.rank(scores, chosen & present[: len(scores)], order, None, len(scores))
        for start in range(0, len(ordinals), ROWS_A_BATCH):
            at = ordinals[start : start + ROWS_A_BATCH]
            videos = clips["video"][at]
            columns = [
                clips["id"][at],
                videos,
                video_names.take(np.searchsorted(video_ids, videos)),
                clips["start_s"][at],
                clips["end_s"][at],
                np.full(len(at), version.deployment.classified.pk),
                pa.repeat(version.deployment.name, len(at)),
                scores[at],
                selectors.decisions(version, scores[at]),
                np.full(len(at), version.number, np.int32),
            ]
            yield pa.record_batch(columns, schema=SCHEMA)
            writing.report((done + start / len(ordinals)) / len(pinned))
