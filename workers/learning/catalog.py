"""What the unlabelled clips of a project say about any concept in it."""

from dataclasses import dataclass, replace

import numpy as np
from safetensors.numpy import load, save

from workers.learning.matrix import Matrix
from workers.learning.threads import one_blas_thread
from workers.learning.whitening import whitening

SAMPLE = 4096
USUAL_SPREAD = 0.4  # squared distance of an encoder's unit vectors from their mean; counts as one more clip
MAX_CLUSTERS = 32
CLUSTER_ROUNDS = 10


@dataclass(frozen=True)
class Catalog:
    """Statistics of a random sample of the clips. All arrays are float32."""

    size: int  # living clips when it was built
    sample: np.ndarray  # (m, d), in random order
    mean: np.ndarray  # (d,)
    axes: np.ndarray  # (r, d), the directions that whitening changes
    damping: np.ndarray  # (r,), the part of each that whitening takes away; negative where it adds
    scale: float  # brings whitened clips to a mean squared length of about 1
    centres: np.ndarray  # (k, d), of the clusters
    shares: np.ndarray  # (k,), of the catalog in each cluster

    @classmethod
    def build(cls, matrix: Matrix, alive: np.ndarray) -> "Catalog":
        living = np.flatnonzero(alive)
        sample = matrix.rows(np.random.default_rng(0).choice(living, min(len(living), SAMPLE), replace=False))
        count = max(1, len(sample))
        mean = sample.sum(0) / count
        centred = sample - mean
        with one_blas_thread():
            axes, factors = whitening(centred)
            centres, shares = _cluster(sample)
            added = np.square(centred @ axes.T).sum(0) @ (factors**2 - 1)
        scale = (float(np.square(centred).sum() + added + USUAL_SPREAD) / count) ** -0.5
        return cls(len(living), sample, mean, axes, 1 - factors, scale, centres, shares)

    def whiten(self, vectors: np.ndarray) -> np.ndarray:
        """Centre (n, d) vectors and damp what all clips vary in, so that what sets a few apart stands out."""
        return self.damp(vectors - self.mean)

    def damp(self, vectors: np.ndarray) -> np.ndarray:
        """The linear part of `whiten`. It is symmetric, so it also maps whitened weights to plain ones."""
        damped = (vectors @ self.axes.T * -self.damping) @ self.axes
        damped += vectors
        damped *= self.scale
        return damped

    def standardize(self, direction: np.ndarray) -> np.ndarray:
        """`direction` (d,), scaled so that its products with the clips have a deviation of about 1."""
        products = self.sample @ direction - self.mean @ direction
        usual = USUAL_SPREAD * (direction @ direction) / len(direction)
        return direction / max(1e-12, float((products @ products + usual) / max(1, len(products))) ** 0.5)

    def undamped(self, vectors: np.ndarray) -> np.ndarray:
        """What `whiten` takes away from (n, d) vectors, along each axis: (n, r)."""
        return (vectors - self.mean) @ self.axes.T * (self.scale * self.damping.clip(0))

    def broadened(self, breadth: float) -> "Catalog":
        """A catalog whose whitened clips have, added to their products, `breadth` times those of `undamped`."""
        return replace(
            self, damping=1 - np.sqrt((1 - self.damping) ** 2 + breadth * self.damping.clip(0) ** 2)
        )

    def clusters(self, vectors: np.ndarray) -> np.ndarray:
        """The cluster of each of (n, d) vectors."""
        return _closest(vectors, self.centres)

    def to_bytes(self) -> bytes:
        arrays = {name: np.array(getattr(self, name), order="C") for name in self.__dataclass_fields__}
        return save(arrays | {"sample": self.sample.astype(np.float16)})  # lossless: they came as float16

    @classmethod
    def from_bytes(cls, data: bytes) -> "Catalog":
        arrays = load(data)
        size, scale, sample = (arrays.pop(name) for name in ("size", "scale", "sample"))
        return cls(size=size.item(), scale=scale.item(), sample=sample.astype(np.float32), **arrays)


def _cluster(sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """K-means centres (k, d) and the share of the sample at each; an empty cluster is dropped."""
    centres = sample[: min(MAX_CLUSTERS, int(len(sample) ** 0.5))]
    sizes = np.zeros(0, np.float32)
    for _ in range(CLUSTER_ROUNDS if len(sample) else 0):
        closest = _closest(sample, centres)
        members = (np.unique(closest)[:, None] == closest).astype(np.float32)
        sizes = members.sum(1)
        centres = members @ sample / sizes[:, None]
    return centres, sizes / max(1, len(sample))


def _closest(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return (vectors @ centres.T - np.square(centres).sum(1) / 2).argmax(1)
