"""facebook/detr-resnet-50 as it is configured, through transformers, and its person class."""

import json
import re
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.torch import load_file
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

from workers.detection import Detection
from workers.tracking.boxes import clipped

NAME = "facebook/detr-resnet-50"
# The checkpoint names its ResNet as timm does, and timm needs torchvision.
RENAMES = [
    (r"conv_encoder\.model\.conv1", "model.embedder.embedder.convolution"),
    (r"conv_encoder\.model\.bn1", "model.embedder.embedder.normalization"),
    (r"conv_encoder\.model\.layer(\d)", lambda match: f"model.encoder.stages.{int(match[1]) - 1}.layers"),
    (r"\.conv(\d)\.", lambda match: f".layer.{int(match[1]) - 1}.convolution."),
    (r"\.bn(\d)\.", lambda match: f".layer.{int(match[1]) - 1}.normalization."),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
    (r"out_proj", "o_proj"),
    (r"\.fc(\d)", r".mlp.fc\1"),
]


class Detr:
    def __init__(self):
        config, self._input = (
            json.loads(Path(hf_hub_download(NAME, file)).read_bytes())
            for file in ("config.json", "preprocessor_config.json")
        )
        del config["backbone"]
        self._person = config["label2id"]["person"]
        backbone = ResNetConfig(out_features=["stage4"])
        self._model = DetrForObjectDetection(DetrConfig(**config, backbone_config=backbone)).eval()
        weights = load_file(hf_hub_download(NAME, "model.safetensors"))
        self._model.load_state_dict(
            {_renamed(key): value for key, value in weights.items() if "num_batches" not in key}
        )

    def people(self, picture, name):
        size, limits = np.array(picture.shape[1::-1]), self._input["size"]
        scale = min(limits["shortest_edge"] / size.min(), limits["longest_edge"] / size.max())
        resized = Image.fromarray(picture).resize(np.round(size * scale).astype(int).tolist(), Image.BILINEAR)
        pixels = (np.asarray(resized) / 255 - self._input["image_mean"]) / self._input["image_std"]
        with torch.inference_mode():
            output = self._model(pixel_values=torch.from_numpy(pixels).float().permute(2, 0, 1)[None])
        scores = output.logits[0].softmax(-1)[:, self._person].tolist()
        centres, sides = np.split(output.pred_boxes[0].numpy() * np.tile(size, 2), 2, axis=1)
        boxes = clipped(np.hstack([centres - sides / 2, sides]), size).tolist()
        return [
            Detection(tuple(box), name, score, score >= 0.5, {name: 1.0}, {})
            for box, score in zip(boxes, scores, strict=True)
        ]


def _renamed(key):
    for pattern, replacement in RENAMES:
        key = re.sub(pattern, replacement, key)
    return key
