from typing import Any

from labeling import interactive
from labeling.concepts.models import Concept
from labeling.concepts.selectors import STATUSES, in_full, live_labels

LOOKUPS = {"answer": "answer", "author": "revision__author", "video": "clip__video"}


def labels_to_review(
    *, concept: Concept, order: str, limit: int, offset: int, **wanted: Any
) -> tuple[int, list[dict[str, Any]]]:
    """How many labels match, and a page of them."""
    labels = live_labels().filter(
        concept=concept, **{LOOKUPS[k]: v for k, v in wanted.items() if k in LOOKUPS}
    )
    if "status" in wanted:
        labels = labels.filter(STATUSES[wanted["status"]])
    if "not_author" in wanted:
        labels = labels.exclude(revision__author=wanted["not_author"])
    rows = list(
        labels.order_by("-revision").values_list("pk", "clip__ordinal", "disputed", "revision__sign_off")
    )
    doubts: dict[int, float] = {}
    if order == "mistakes" and rows:
        doubts = dict(interactive.call("doubts", concept_id=concept.pk))
        rows.sort(key=lambda row: (row[2] and not row[3], doubts.get(row[1], -1)), reverse=True)
    ids = [row[0] for row in rows[offset : offset + limit]]
    page = in_full(live_labels()).select_related("clip__video").in_bulk(ids)
    return len(rows), [
        {"clip": label.clip, "label": label, "score": None, "doubt": doubts.get(label.clip.ordinal)}
        for label in (page[pk] for pk in ids if pk in page)
    ]
