"""Embeddings in and out of PostgreSQL, in its binary form: as text they cost twenty times as much."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector

from labeling.catalog.models import Space
from labeling.database import binary_cursor


def insert(space: Space, clip_ids: Sequence[int], ordinals: Sequence[int], vectors: NDArray[Any]) -> None:
    with binary_cursor() as cursor:
        cursor.execute(
            "INSERT INTO catalog_embedding (organization_id, space_id, clip_id, ordinal, vector) "
            "SELECT %s, %s, * FROM unnest(%b::bigint[], %b::integer[], %b::halfvec[]) ON CONFLICT DO NOTHING",
            [
                space.organization_id,
                space.pk,
                list(clip_ids),
                list(ordinals),
                [HalfVector(v) for v in vectors],
            ],
        )


def read(space: Space, start: int, stop: int) -> NDArray[np.float16]:
    """The vectors of a range of ordinals, with zeros where a clip has been purged."""
    with binary_cursor() as cursor:
        rows = cursor.execute(
            "SELECT ordinal, halfvec_send(vector) FROM catalog_embedding "
            "WHERE space_id = %s AND ordinal >= %s AND ordinal < %s",
            [space.pk, start, stop],
        ).fetchall()
    vectors = np.zeros((stop - start, space.dimension or 0), np.float16)
    if rows:
        ordinals, packed = zip(*rows, strict=True)
        # Each value starts with two 16-bit header fields.
        vectors[np.array(ordinals) - start] = np.frombuffer(b"".join(packed), ">f2").reshape(len(rows), -1)[
            :, 2:
        ]
    return vectors
