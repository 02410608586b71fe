"""The encoder that tasks call."""

import json
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from workers.encoders.checkpoint import UnsupportedEncoder, locate


class Encoder:
    def __init__(self, name: str, revision: str | None) -> None:
        self.name = name
        self._folder, self.revision = locate(name, revision)
        kind = json.loads((self._folder / "config.json").read_text())["model_type"]
        if kind != "siglip":
            raise UnsupportedEncoder(f"{name} is a {kind} model")
        self.dimension = 768
        self.frames_per_clip: int | None = None
        self.batch_frames = 16

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModel

        return AutoModel.from_pretrained(self._folder).requires_grad_(False)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokenizer.enable_truncation(64)
        return tokenizer

    def embed_texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        import torch

        ids = torch.tensor([self._tokenizer.encode(text.lower()).ids for text in texts])
        return _unit(self._model.get_text_features(input_ids=ids).pooler_output.numpy())

    def embed_clips(self, clips: Sequence[NDArray[np.uint8]]) -> NDArray[np.float32]:
        import torch

        means = []
        for clip in clips:
            squares = np.stack(
                [cv2.resize(frame, (224, 224), interpolation=cv2.INTER_AREA) for frame in clip]
            )
            pixels = torch.from_numpy(squares).permute(0, 3, 1, 2) / 127.5 - 1
            means.append(_unit(self._model.get_image_features(pixels).pooler_output.numpy()).mean(0))
        return _unit(np.stack(means))


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


_loaded: dict[tuple[str, str | None], Encoder] = {}
_loading = threading.Lock()


def load_encoder(name: str, revision: str | None, cache: Path) -> Encoder:
    with _loading:
        if (name, revision) not in _loaded:
            _loaded[name, revision] = Encoder(name, revision)
        return _loaded[name, revision]
