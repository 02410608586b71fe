"""The model that makes the first guess."""

import hashlib
import json
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import cv2
import numpy as np
import safetensors.numpy

from workers.boundary.inputs import Picture

if TYPE_CHECKING:
    from workers.boundary.sam import Features, Sam

DEFAULT_SEGMENTER = "facebook/sam2.1-hiera-tiny"
FILES = ["config.json", "model.safetensors"]


class UnsupportedSegmenter(ValueError):
    """The message names the cause, for the operator."""


class Segmenter:
    """A SAM 2 model, from a hub name or a folder. Threads may share it."""

    def __init__(self, name: str) -> None:
        self._local = Path(name).is_dir()
        self._folder = Path(name) if self._local else _download(name)
        if missing := _missing(self._folder):
            raise UnsupportedSegmenter(f"{name} lacks {', '.join(missing)}.")
        if json.loads((self._folder / FILES[0]).read_bytes()).get("model_type") not in ("sam2", "sam2_video"):
            raise UnsupportedSegmenter(f"{name} is not a SAM 2 model.")
        self._loading = Lock()
        self._sam: Sam | None = None

    @cached_property
    def revision(self) -> str:
        """An embedding serves only the revision that made it."""
        if not self._local:
            return self._folder.name
        with (self._folder / FILES[1]).open("rb") as weights:
            return hashlib.file_digest(weights, "sha256").hexdigest()[:40]

    @property
    def sam(self) -> "Sam":
        with self._loading:
            if self._sam is None:
                from workers.boundary.sam import Sam

                self._sam = Sam(self._folder)
            return self._sam

    def prepare(self, picture: Picture) -> bytes:
        """The picture's embedding: 8 MB and seconds of work, whatever the picture's size."""
        side = self.sam.side
        method = cv2.INTER_AREA if min(picture.shape[:2]) > side else cv2.INTER_CUBIC
        maps = self.sam.encode(np.asarray(cv2.resize(picture, (side, side), interpolation=method), np.uint8))
        return safetensors.numpy.save({str(level): values for level, values in enumerate(maps)})

    def open(self, embedding: bytes) -> "Features":
        maps = safetensors.numpy.load(embedding)
        return self.sam.load([maps[level] for level in sorted(maps)])


@cache
def load_segmenter(name: str = DEFAULT_SEGMENTER) -> Segmenter:
    return Segmenter(name)


def _missing(folder: Path) -> list[str]:
    return [file for file in FILES if not (folder / file).is_file()]


def _download(name: str) -> Path:
    from huggingface_hub import errors, snapshot_download

    try:
        with suppress(errors.LocalEntryNotFoundError):
            cached = Path(snapshot_download(name, allow_patterns=FILES, local_files_only=True))
            if not _missing(cached):
                return cached
        return Path(snapshot_download(name, allow_patterns=FILES))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise UnsupportedSegmenter(f"{name} is neither a folder nor a model that the hub offers.") from error
