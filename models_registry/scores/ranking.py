"""Pages of clips in the order of their scores, with cursors that pin the versions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.core import signing
from numpy.typing import NDArray

from labeling.catalog.models import Clip
from labeling.catalog.selectors import clips_at
from labeling.errors import Refusal

ORDERS = ("-score", "score", "clip")


@dataclass(frozen=True)
class Cursor:
    versions: dict[str, int]  # concept id to version number
    count: int  # of ordinals: clips added after the first page are left out
    score: float
    ordinal: int

    def encode(self) -> str:
        return signing.dumps(list(vars(self).values()), salt="scores")

    @classmethod
    def decode(cls, text: str) -> "Cursor":
        try:
            return cls(*signing.loads(text, salt="scores"))
        except signing.BadSignature:
            raise Refusal("bad_cursor", "This cursor did not come from this server.") from None


def rank(
    scores: NDArray[np.float32], chosen: NDArray[np.bool_], order: str, after: Cursor | None, limit: int
) -> NDArray[Any]:
    """The first `limit` chosen ordinals past the cursor. Equal scores go by ordinal."""
    if after:
        last = np.float32(after.score)
        if order == "clip":
            past = np.zeros_like(chosen)
            past[after.ordinal + 1 :] = True
        else:
            past = scores < last if order == "-score" else scores > last
            past[after.ordinal + 1 :] |= scores[after.ordinal + 1 :] == last
        chosen = chosen & past
    ordinals = np.flatnonzero(chosen)
    if order == "clip":
        return ordinals[:limit]
    keys = -scores[ordinals] if order == "-score" else scores[ordinals]
    if len(keys) > limit:
        near = np.flatnonzero(keys <= np.partition(keys, limit - 1)[limit - 1])
        ordinals, keys = ordinals[near], keys[near]
    return ordinals[np.argsort(keys, kind="stable")[:limit]]


def page(
    *,
    project_id: int,
    versions: dict[str, int],
    scores: NDArray[np.float32],
    chosen: NDArray[np.bool_],
    order: str,
    after: Cursor | None,
    limit: int,
) -> tuple[list[Clip], Cursor | None]:
    ordinals = rank(scores, chosen, order, after, limit + 1).tolist()
    shown = ordinals[:limit]
    clips = clips_at(project_id=project_id, ordinals=shown)
    following = (
        Cursor(versions, len(scores), float(scores[shown[-1]]), shown[-1]) if len(ordinals) > limit else None
    )
    return [clips[ordinal] for ordinal in shown if ordinal in clips], following
