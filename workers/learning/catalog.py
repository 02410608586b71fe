"""What the unlabelled clips of a project say about any concept in it."""

from dataclasses import dataclass, fields

import numpy as np
from safetensors.numpy import load, save

from workers.learning.matrix import Matrix

SAMPLE = 8192
BACKGROUND = 512
MAX_CLUSTERS = 32
CLUSTER_ROUNDS = 8
SHRINKAGE = 1.0


@dataclass(frozen=True)
class Catalog:
    size: int  # living clips when it was built
    mean: np.ndarray  # (d,)
    whitening: np.ndarray  # (d, d)
    background: np.ndarray  # (m, d) random clips
    centres: np.ndarray  # (k, d)
    shares: np.ndarray  # (k,) of the catalog in each cluster

    @classmethod
    def build(cls, matrix: Matrix, alive: np.ndarray) -> "Catalog":
        living = np.flatnonzero(alive)
        sample = matrix.rows(np.random.default_rng(0).choice(living, min(len(living), SAMPLE), replace=False))
        count, dimension = max(1, len(sample)), matrix.dimension
        mean = sample.sum(0) / count
        centred = sample - mean
        variances, axes = np.linalg.eigh(centred.T @ centred / count)
        variances = variances.clip(0) + SHRINKAGE * max(variances.mean(), 0.01 / dimension)
        whitening = axes / np.sqrt(variances * dimension, dtype=np.float32)
        centres = sample[: min(MAX_CLUSTERS, int(np.sqrt(count)))].copy()
        members = np.zeros((len(centres), len(sample)), np.float32)
        for _ in range(CLUSTER_ROUNDS if len(sample) else 0):
            members = np.eye(len(centres), dtype=np.float32)[:, _closest(sample, centres)]
            members = members[members.any(1)]
            centres = members @ sample / members.sum(1, keepdims=True)
        return cls(len(living), mean, whitening, sample[:BACKGROUND].copy(), centres, members.sum(1) / count)

    def clusters(self, vectors: np.ndarray) -> np.ndarray:
        return _closest(vectors, self.centres)

    def to_bytes(self) -> bytes:
        return save({field.name: np.array(getattr(self, field.name), order="C") for field in fields(self)})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Catalog":
        arrays = load(data)
        return cls(size=arrays.pop("size").item(), **arrays)


def _closest(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return (vectors @ centres.T - (centres**2).sum(1) / 2).argmax(1)
