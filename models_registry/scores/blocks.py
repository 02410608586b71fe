"""Scores packed into blocks: a row for each score takes a hundred times as long to write."""

import threading

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from labeling.database import binary_cursor
from models_registry.scores.models import BLOCK_SCORES
from models_registry.versions.models import Version

SCORE = np.dtype("<f4")
CACHE_BYTES = 512 * 2**20

_recent = LRUCache[tuple[int, int], NDArray[np.float32]](CACHE_BYTES, getsizeof=lambda scores: scores.nbytes)
_lock = threading.Lock()


def append(version: Version, scores: NDArray[np.float32]) -> None:
    """Add the scores of the ordinals from `version.scored` on."""
    first, used = divmod(version.scored, BLOCK_SCORES)
    pieces = np.split(scores.astype(SCORE), range(BLOCK_SCORES - used, len(scores), BLOCK_SCORES))
    with binary_cursor() as cursor:
        cursor.executemany(
            "INSERT INTO scores_scoreblock AS block (organization_id, version_id, number, scores) "
            "VALUES (%s, %s, %s, %b) "
            "ON CONFLICT (version_id, number) DO UPDATE SET scores = block.scores || excluded.scores",
            [
                (version.organization_id, version.pk, first + n, piece.tobytes())
                for n, piece in enumerate(pieces)
            ],
        )


def read(version: Version) -> NDArray[np.float32]:
    """Every score that the version has, by ordinal. Read-only."""
    key = version.organization_id, version.pk
    with _lock:
        known = _recent.get(key, np.empty(0, SCORE))
    if len(known) < version.scored:
        # Scores are only ever appended, so the blocks that were full need not be read again.
        full = len(known) // BLOCK_SCORES
        with binary_cursor() as cursor:
            rows = cursor.execute(
                "SELECT scores FROM scores_scoreblock WHERE version_id = %s AND number >= %s ORDER BY number",
                [version.pk, full],
            )
            packed = b"".join([known[: full * BLOCK_SCORES].data, *(row[0] for row in rows)])
        known = np.frombuffer(packed, SCORE, version.scored)
        if known.nbytes <= CACHE_BYTES:
            with _lock:
                _recent[key] = known
    return known[: version.scored]


def pick(versions: list[Version], ordinals: list[int]) -> list[dict[int, float]]:
    """For each version, its scores of those of the ordinals that it has scored. Reads only their blocks."""
    found: dict[int, dict[int, float]] = {version.pk: {} for version in versions}
    blocks, offsets = np.divmod(np.array(ordinals, np.int64), BLOCK_SCORES)
    with binary_cursor() as cursor:
        rows = cursor.execute(
            "SELECT version_id, number, scores FROM scores_scoreblock WHERE version_id = ANY(%s) AND number = ANY(%s)",
            [list(found), np.unique(blocks).tolist()],
        )
        for version_id, number, packed in rows:
            scores = np.frombuffer(packed, SCORE)
            here = offsets[(blocks == number) & (offsets < len(scores))]
            found[version_id].update(
                zip((here + number * BLOCK_SCORES).tolist(), scores[here].tolist(), strict=True)
            )
    return list(found.values())
