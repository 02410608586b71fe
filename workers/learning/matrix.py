"""A project's embeddings on a worker's disk, a row for each clip ordinal."""

import fcntl
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from workers.learning.ranking import highest
from workers.learning.threads import on_all_cores

FETCH_ROWS = 16_384
PRODUCT_ROWS = 1024  # as float32, this many rows stay in the cache between conversion and use
PIECE_ROWS = 32 * PRODUCT_ROWS  # for one core
SPARE_CANDIDATES = 200  # scanned beyond twice a search's limit, to absorb the rounding to int8


class Column:
    """A file of fixed-size rows. It doubles when full, so that readers seldom have to map it again."""

    def __init__(self, path: Path, dtype: type, width: int) -> None:
        self.path, self.dtype, self.width = path, np.dtype(dtype), width
        self._mapped: tuple[tuple[int, int], np.ndarray] = ((0, 0), np.empty((0, width), dtype))

    def read(self, count: int) -> np.ndarray:
        identity, rows = self._mapped
        if count:
            status = self.path.stat()
            if identity != (status.st_ino, status.st_size):
                # Writable only because torch warns about read-only arrays.
                rows = np.asarray(np.memmap(self.path, self.dtype, "r+")).reshape(-1, self.width)
                self._mapped = ((status.st_ino, status.st_size), rows)
        return rows[:count]

    def write(self, start: int, rows: np.ndarray) -> None:
        row_bytes = self.width * self.dtype.itemsize
        needed = (start + len(rows)) * row_bytes
        self.path.touch()
        with self.path.open("r+b") as file:
            if self.path.stat().st_size < needed:
                file.truncate(2 * needed)
            file.seek(start * row_bytes)
            file.write(np.ascontiguousarray(rows, self.dtype).data)
            file.flush()
            os.fsync(file.fileno())


class Matrix:
    """Float16 rows for accurate products and int8 rows for fast ones, shared by processes and threads.

    Rows count only once the `count` file says so, and it is replaced after they are on disk, so an append
    that was cut short is written over by the next. Delete the folder to have it rebuilt.
    """

    def __init__(self, folder: Path, dimension: int) -> None:
        self.folder, self.dimension = folder, dimension
        self._vectors = Column(folder / "vectors.f16", np.float16, dimension)
        # A row is about centre + step * code. Encoders put a large constant in a few dimensions, which
        # would use up the int8 range if it were not taken out first.
        self._centre = Column(folder / "centre.f32", np.float32, dimension)
        self._steps = Column(folder / "steps.f32", np.float32, 1)
        self._codes = Column(folder / "codes.i8", np.int8, dimension)

    def __len__(self) -> int:
        try:
            return int.from_bytes((self.folder / "count").read_bytes(), "little")
        except FileNotFoundError:
            return 0

    def extend_to(self, count: int, fetch: Callable[[int, int], np.ndarray]) -> None:
        """Hold at least `count` rows; `fetch(start, stop)` gives missing ones, float16 (stop - start, d)."""
        if len(self) >= count:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for start in range(len(self), count, FETCH_ROWS):
                stop = min(start + FETCH_ROWS, count)
                vectors = fetch(start, stop)
                if vectors.shape != (stop - start, self.dimension):
                    raise ValueError(
                        f"Expected {(stop - start, self.dimension)} values, got {vectors.shape}."
                    )
                self._append(start, vectors)

    def rows(self, ordinals: np.ndarray) -> np.ndarray:
        """Float32 (n, d)."""
        import torch  # converts float16 ten times as fast as NumPy

        return torch.from_numpy(self._vectors.read(len(self))[np.asarray(ordinals, np.int64)]).float().numpy()

    def scan(self, weights: np.ndarray, count: int) -> np.ndarray:
        """The first `count` rows times `weights` (d,), approximately: float32 (count,)."""
        import torch

        self._require(count)
        if count == 0:
            return np.empty(0, np.float32)
        code, step = _quantize(np.asarray(weights, np.float32)[None])
        sums = torch._int_mm(torch.from_numpy(code), torch.from_numpy(self._codes.read(count)).T)
        products = np.multiply(sums.numpy()[0], self._steps.read(count)[:, 0], dtype=np.float32)
        products *= step[0]
        products += self._centre.read(1)[0] @ weights
        return products

    def product(self, weights: np.ndarray, start: int, stop: int) -> np.ndarray:
        """Rows `start` to `stop` times `weights` (d, k), in one pass: float32 (k, stop - start)."""
        import torch

        self._require(stop)
        vectors = torch.from_numpy(self._vectors.read(stop)[start:])
        models = np.ascontiguousarray(weights.T, np.float32)
        products = np.empty((len(models), len(vectors)), np.float32)

        def multiply(piece: int) -> None:
            buffer = torch.empty(PRODUCT_ROWS, self.dimension)
            for first in range(piece, min(piece + PIECE_ROWS, len(vectors)), PRODUCT_ROWS):
                block = vectors[first : first + PRODUCT_ROWS]
                converted = buffer[: len(block)].copy_(block).numpy()
                np.matmul(models, converted.T, out=products[:, first : first + PRODUCT_ROWS])

        on_all_cores(multiply, range(0, len(vectors), PIECE_ROWS))
        return products

    def nearest(self, vector: np.ndarray, alive: np.ndarray, limit: int) -> np.ndarray:
        """Ordinals of the `limit` living rows closest to `vector`, closest first."""
        products = self.scan(vector, len(alive))
        products[~alive] = -np.inf
        candidates = highest(products, 2 * limit + SPARE_CANDIDATES)
        return candidates[highest(self.rows(candidates) @ vector, limit)]

    def _require(self, count: int) -> None:
        if count > len(self):
            raise IndexError(f"Asked for {count} rows of a matrix that holds {len(self)}.")

    def _append(self, start: int, vectors: np.ndarray) -> None:
        import torch

        self._vectors.write(start, vectors)
        rows = torch.from_numpy(self._vectors.read(start + len(vectors))[start:]).float().numpy()
        if start == 0:
            self._centre.write(0, rows.sum(0, keepdims=True) / max(1, rows.any(1).sum()))
        rows -= self._centre.read(1)
        codes, steps = _quantize(rows)
        self._codes.write(start, codes)
        self._steps.write(start, steps)
        pending = self.folder / "count.pending"
        pending.write_bytes((start + len(rows)).to_bytes(8, "little"))
        pending.replace(self.folder / "count")


def _quantize(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Int8 codes (n, d) and float32 steps (n,) whose product is about `rows`."""
    steps = np.maximum(np.abs(rows).max(1), 1e-20) / 127
    return np.rint(rows / steps[:, None]).astype(np.int8), steps
