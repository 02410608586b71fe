"""Texts and pictures in the form that a model was trained on."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from tokenizers import Tokenizer

from workers.encoders.checkpoint import Checkpoint

# No token is this long, so text past it would be truncated anyway, after being tokenised at some cost.
MAX_CHARACTERS_A_TOKEN = 64


class TextInput:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._max_tokens = checkpoint.architecture.max_tokens
        self._tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # a typed "<eos>" is text
        self._tokenizer.enable_truncation(self._max_tokens)
        self._tokenizer.no_padding()
        if checkpoint.architecture.family == "siglip":
            # SigLIP attends to its padding and pools the last position.
            pad = checkpoint.settings("tokenizer_config.json")["pad_token"]
            pad_id = self._tokenizer.token_to_id(pad["content"] if isinstance(pad, dict) else pad)
            self._tokenizer.enable_padding(length=self._max_tokens, pad_id=pad_id)

    def tokens(self, text: str) -> list[int]:
        """The text's vector is read at the last of these."""
        return self._tokenizer.encode(text[: self._max_tokens * MAX_CHARACTERS_A_TOKEN].lower()).ids


class PictureInput:
    def __init__(self, checkpoint: Checkpoint) -> None:
        settings = checkpoint.settings("preprocessor_config.json")
        self._architecture = checkpoint.architecture
        self._resample = Image.Resampling(settings["resample"])
        # Per colour, on the scale of 0 to 255. Each device normalises as the model's first step.
        self.mean = np.array(settings["image_mean"], np.float32) * 255
        self.deviation = np.array(settings["image_std"], np.float32) * 255

    def views(self, clip: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """(k, h, w, 3) to (views, frames, side, side, 3). The model gives one vector a view."""
        if clip.dtype != np.uint8 or clip.ndim != 4 or clip.shape[3] != 3 or not clip.size:
            raise ValueError(f"A clip is one or more uint8 RGB pictures, not {clip.dtype} {clip.shape}.")
        frames = self._architecture.frames
        if frames is None:
            return np.stack([self._square(picture) for picture in clip])[:, None]
        evenly = (2 * np.arange(frames) + 1) * len(clip) // (2 * frames)
        return np.stack([self._square(clip[at]) for at in evenly])[None]

    def _square(self, picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
        image, size = Image.fromarray(picture), (self._architecture.side,) * 2
        if self._architecture.family == "siglip":
            return np.asarray(image.resize(size, self._resample))
        return np.asarray(ImageOps.fit(image, size, self._resample))
