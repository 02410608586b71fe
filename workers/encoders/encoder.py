"""The encoder that tasks call."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from ctypes.util import find_library
from functools import cache
from itertools import chain, islice
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from workers.encoders.checkpoint import locate
from workers.encoders.inputs import PictureInput

CPU_BATCH_FRAMES = 32
CUDA_BATCH_FRAMES = 256
# Bounds the memory that one call holds, however much it is given.
MAX_INPUTS_IN_FLIGHT = 256

Vectors = NDArray[np.float32]
Input = TypeVar("Input")


class Encoder:
    """Safe to call from several threads. Each tower is loaded by the first call that needs it."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        self._checkpoint = locate(name, revision)
        self._picture_input = PictureInput(self._checkpoint)
        self._texts = _Tower(self._load_texts)
        self._pictures = _Tower(self._load_pictures)
        self.name = name
        self.revision = self._checkpoint.revision
        self.dimension = self._checkpoint.architecture.dimension
        # None: any number of frames. Otherwise the model sees this many together, evenly spaced.
        self.frames_per_clip = self._checkpoint.architecture.frames

    @property
    def batch_frames(self) -> int:
        """How many pictures to gather for one call, to keep the device busy."""
        return CUDA_BATCH_FRAMES if _has_cuda() else CPU_BATCH_FRAMES

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """(len(texts), dimension), of unit length. Text past the model's token limit is ignored."""
        if not texts:
            return np.empty((0, self.dimension), np.float32)
        return _unit(self._texts(iter(texts)))

    def embed_clips(self, clips: Sequence[NDArray[np.uint8]]) -> Vectors:
        """Clips of (k, h, w, 3) RGB to (len(clips), dimension), of unit length. A still has k = 1."""
        if not len(clips):
            return np.empty((0, self.dimension), np.float32)
        vectors = _unit(self._pictures(chain.from_iterable(map(self._picture_input.views, clips))))
        counts = [1 if self.frames_per_clip else len(clip) for clip in clips]
        return _unit(np.add.reduceat(vectors, np.cumsum([0, *counts[:-1]])))

    def _load_texts(self) -> Callable[[Iterable[str]], Vectors]:
        from workers.encoders.cpu import CpuTexts

        return CpuTexts(self._checkpoint)

    def _load_pictures(self) -> Callable[[Iterable[NDArray[np.uint8]]], Vectors]:
        if _has_cuda():
            from workers.encoders.cuda import CudaPictures

            return CudaPictures(self._checkpoint, self._picture_input, CUDA_BATCH_FRAMES)
        from workers.encoders.cpu import CpuPictures

        return CpuPictures(self._checkpoint, self._picture_input)


class _Tower(Generic[Input]):
    def __init__(self, load: Callable[[], Callable[[Iterable[Input]], Vectors]]) -> None:
        self._load = cache(load)
        self._loading = threading.Lock()

    def __call__(self, inputs: Iterator[Input]) -> Vectors:
        with self._loading:
            run = self._load()
        return np.concatenate(
            [run(chain([first], islice(inputs, MAX_INPUTS_IN_FLIGHT - 1))) for first in inputs]
        )


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def _has_cuda() -> bool:
    if not find_library("cuda"):  # no driver: spare the worker the time and memory of importing torch
        return False
    import torch

    return torch.cuda.is_available()


_encoders: dict[tuple[str, str | None], Encoder] = {}


def load_encoder(name: str, revision: str | None = None) -> Encoder:
    """This process's one encoder for a hub name or a folder."""
    # No lock, so that one model's download holds up no other. The loser of a race has loaded no tower.
    return _encoders.get((name, revision)) or _encoders.setdefault((name, revision), Encoder(name, revision))
