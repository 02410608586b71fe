"""SAM 2 through transformers: a picture's features, and masks from prompts."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import Sam2Config, Sam2Model
from transformers.utils.logging import disable_progress_bar

MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
Features = list[torch.Tensor]


class Sam:
    def __init__(self, folder: Path) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        disable_progress_bar()
        # The published files describe the video model, of which this is the part for single pictures.
        config = Sam2Config.from_json_file(folder / "config.json")
        model = Sam2Model.from_pretrained(folder, config=config, use_safetensors=True)
        self._model = model.to(self._device).eval()
        self.side: int = config.prompt_encoder_config.image_size
        self._bfloat16 = (
            torch.cuda.is_bf16_supported(including_emulation=False)
            if self._device == "cuda"
            else torch.cpu._is_avx512_bf16_supported()
        )
        with torch.inference_mode():
            self._positions = self._model.get_image_wide_positional_embeddings()

    def encode(self, square: NDArray[np.uint8]) -> list[NDArray[np.float16]]:
        """The feature maps of a `side` x `side` RGB picture, finest first."""
        pixels = (torch.from_numpy(square) / 255 - torch.tensor(MEAN)) / torch.tensor(DEVIATION)
        with torch.inference_mode(), self._precision():
            maps = self._model.get_image_embeddings(pixels.permute(2, 0, 1)[None].to(self._device))
            return [level.half().contiguous().cpu().numpy() for level in maps]

    def load(self, maps: list[NDArray[np.float16]]) -> Features:
        dtype = torch.bfloat16 if self._bfloat16 else torch.float32
        return [
            torch.tensor(level).to(self._device, dtype, memory_format=torch.channels_last) for level in maps
        ]

    def decode(
        self,
        features: Features,
        points: NDArray[np.floating],
        labels: NDArray[np.integer],
        previous: NDArray[np.float32] | None,
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Logits (4 x side/4 x side/4) and predicted overlaps of the single answer and its three alternatives.

        `points` are shares of the width and height. A label is 0 off the object, 1 on it, 2 and 3 a box's corners.
        """
        decoder, (fine, middle, coarse) = self._model.mask_decoder, features
        with torch.inference_mode():
            sparse, dense = self._model.prompt_encoder(
                torch.tensor(points * self.side - 0.5, dtype=torch.float32, device=self._device)[None, None],
                torch.tensor(labels, device=self._device)[None, None],
                None,
                None if previous is None else torch.tensor(previous, device=self._device)[None, None],
            )
            # The decoder's own forward pass computes all four masks but hands out only some.
            outputs = [decoder.obj_score_token.weight, decoder.iou_token.weight, decoder.mask_tokens.weight]
            tokens = torch.cat([*outputs, sparse[0, 0]])[None, None]
            with self._precision():
                tokens, cells = decoder.transformer(tokens, coarse + dense, self._positions, None)
                cells = cells.reshape(1, *coarse.shape[2:], -1).permute(0, 3, 1, 2)
                cells = decoder.activation(decoder.upscale_layer_norm(decoder.upscale_conv1(cells) + middle))
                cells = decoder.activation(decoder.upscale_conv2(cells) + fine)[0].float()
            tokens = tokens[0, 0].float()
            heads = [head(tokens[2 + n]) for n, head in enumerate(decoder.output_hypernetworks_mlps)]
            logits = (cells.permute(1, 2, 0) @ torch.stack(heads).T).permute(2, 0, 1).contiguous()
            return logits.cpu().numpy(), decoder.iou_prediction_head(tokens[1]).cpu().numpy()

    def _precision(self) -> torch.autocast:
        return torch.autocast(self._device, torch.bfloat16, enabled=self._bfloat16)
