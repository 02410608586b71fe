"""What a worker keeps between tasks. All of it can be rebuilt from PostgreSQL and the model files."""

import hashlib
import shutil
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from labeling.catalog import vectors
from labeling.catalog.models import Space
from labeling.jobs.claims import JobFailed
from workers.encoders import Encoder, UnsupportedEncoder, load_encoder
from workers.learning import Catalog, Matrix

T = TypeVar("T")


class Latest(Generic[T]):
    """One value for each owner, made again when its stamp changes, by one thread at a time."""

    def __init__(self, owners: int) -> None:
        self._owners = owners
        self._slots: OrderedDict[object, tuple[threading.Lock, dict[object, T]]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, owner: object, stamp: object, make: Callable[[], T]) -> T:
        with self._lock:
            lock, held = self._slots.setdefault(owner, (threading.Lock(), {}))
            self._slots.move_to_end(owner)
            if len(self._slots) > self._owners:
                self._slots.popitem(last=False)
        with lock:
            if stamp not in held:
                held.clear()
                held[stamp] = make()
            return held[stamp]


def encoder_of(space: Space) -> Encoder:
    """The space's encoder. The first use records its revision, which every worker then loads."""
    try:
        encoder = load_encoder(space.encoder, space.revision or None)
    except UnsupportedEncoder as error:
        raise JobFailed(str(error)) from error
    if not space.revision:
        Space.objects.filter(pk=space.pk, revision="").update(
            revision=encoder.revision, dimension=encoder.dimension
        )
        space.refresh_from_db(fields=["revision", "dimension"])
        return encoder_of(space)
    return encoder


def text_vectors(space: Space, texts: Sequence[str]) -> NDArray[np.float32]:
    encoder = encoder_of(space)
    rows = [_text_vector(space.organization_id, encoder, text) for text in texts]
    return np.array(rows, np.float32).reshape(len(texts), encoder.dimension)


@lru_cache(maxsize=4096)
def _text_vector(organization_id: int, encoder: Encoder, text: str) -> NDArray[np.float32]:
    return encoder.embed_texts([text])[0]


def _project_cache(organization_id: int, project_id: int) -> Path:
    return settings.VA_CACHE / "organizations" / str(organization_id) / "projects" / str(project_id)


def forget_project(organization_id: int, project_id: int) -> None:
    shutil.rmtree(_project_cache(organization_id, project_id), ignore_errors=True)


_matrix = lru_cache(maxsize=64)(Matrix)


def matrix_of(space: Space) -> Matrix:
    """Holds at least the first `space.embedded` ordinals."""
    # Ids repeat between databases, so a cache that outlives its database must not be taken for the next one's.
    name = f"{space.pk}-{space.project.created_at.timestamp()}"
    matrix = _matrix(_project_cache(space.organization_id, space.project_id) / name, space.dimension)
    matrix.extend_to(space.embedded, partial(vectors.read, space))
    return matrix


_catalogs = Latest[Catalog](16)


def catalog_of(space: Space) -> Catalog:
    """The statistics of the catalog as it was at the last of a series of sizes, each a quarter above the one before."""
    count = 0
    while (following := max(count + 1, count * 5 // 4)) <= space.embedded:
        count = following
    alive = space.project.alive(count)
    stamp = hashlib.sha1(np.packbits(alive).tobytes()).digest(), count
    return _catalogs.get(space.pk, stamp, lambda: Catalog.build(matrix_of(space), alive))
