"""Labels as a table."""

from array import array
from collections.abc import Iterator

import pyarrow as pa

from labeling.concepts.models import Label
from labeling.concepts.selectors import STATUSES, live_concepts, live_labels
from labeling.exchange.exports import Writing
from labeling.exchange.tables import PLACE, write_table

LABELS_A_BATCH = 10_000
MOMENT = pa.timestamp("ms", "UTC")
SCHEMA = pa.schema(
    [
        *PLACE,
        ("answer", pa.string()),
        ("author", pa.string()),
        ("answered_at", MOMENT),
        ("source", pa.string()),
        ("sign_off", pa.string()),
        ("reviewer", pa.string()),
        ("signed_at", MOMENT),
        ("comment", pa.string()),
    ]
)
# Where each column of SCHEMA comes from.
FIELDS = [
    *("clip_id", "clip__video_id", "clip__video__name", "clip__start_s", "clip__end_s"),
    *("concept_id", "concept__name", "answer"),
    *(f"revision__{field}" for field in ("author__email", "created_at", "source")),
    *(f"revision__sign_off__{field}" for field in ("verdict", "reviewer__email", "created_at", "comment")),
]


def write_labels(writing: Writing) -> int:
    return write_table(writing, SCHEMA, _batches(writing))


def _batches(writing: Writing) -> Iterator[pa.RecordBatch]:
    options, concepts = writing.export.options, live_concepts().filter(project=writing.export.project_id)
    if options["concept"]:
        concepts = concepts.filter(pk=options["concept"])
    wanted = live_labels() if options["all"] else live_labels().filter(STATUSES["approved"])
    with writing.scope():
        every = Label.objects.filter(concept__in=concepts).order_by("concept", "clip")
        ids = array("q", every.values_list("pk", flat=True).iterator(LABELS_A_BATCH))
    for start in range(0, len(ids), LABELS_A_BATCH):
        with writing.scope():
            chunk = wanted.filter(pk__in=ids[start : start + LABELS_A_BATCH])
            rows = list(chunk.order_by("concept", "clip").values_list(*FIELDS))
        if rows:
            yield pa.record_batch(list(zip(*rows, strict=True)), schema=SCHEMA)
        writing.report(start / len(ids))
