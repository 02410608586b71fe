"""The published models, and tiny ones with random weights in shapes that those do not have."""

import json

import cv2
import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel

SIGLIP = "google/siglip2-base-patch16-224"
XCLIP = "microsoft/xclip-base-patch32"
WORDS = ["<pad>", "<unk>", "a", "red", "blue", "circle", "square", "on", "white", "<eos>"]


def save_tiny(folder, family, *, seed=0, dtype=torch.float32, shard="1GB"):
    torch.manual_seed(seed)
    stack = {"hidden_size": 48, "intermediate_size": 100, "num_attention_heads": 4, "num_hidden_layers": 2}
    special = {"bos_token_id": None, "pad_token_id": 0, "eos_token_id": len(WORDS) - 1}
    text = stack | special | {"vocab_size": len(WORDS), "max_position_embeddings": 12, "hidden_act": "gelu"}
    vision = stack | {"image_size": 44, "patch_size": 14}
    config = AutoConfig.for_model(family, text_config=text, vision_config=vision, projection_dim=24)
    model = AutoModel.from_config(config)
    for parameter in model.parameters():  # fresh biases are 0 and norms 1, which would hide their misuse
        parameter.data += 0.1 * torch.randn_like(parameter)
    model.to(dtype).save_pretrained(folder, max_shard_size=shard)

    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("$A <eos>", None, [("<eos>", len(WORDS) - 1)])
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {"pad_token": "<pad>", "tokenizer_class": "PreTrainedTokenizerFast"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    square = {"height": 44, "width": 44}
    settings = {"image_mean": [0.4, 0.5, 0.6], "image_std": [0.2, 0.3, 0.4], "resample": 3}
    settings |= {"size": square} if family == "siglip" else {"size": 44, "crop_size": square}
    (folder / "preprocessor_config.json").write_text(json.dumps(settings))
    return str(folder)


def scene(seed, frames=1, height=224, width=300):
    """A panning view of discs of many sizes, which has the statistics of a photograph."""
    random = np.random.default_rng(seed)
    canvas = np.zeros((height, width + 8 * frames, 3), np.uint8)
    tint = random.uniform(40, 200, 3)
    for at in range(1, 300):
        centre = random.integers(0, canvas.shape[1::-1]).tolist()
        colour = (tint + random.normal(0, 50) + random.normal(0, 25, 3)).clip(0, 255).tolist()
        cv2.circle(canvas, centre, int(250 / at**0.6), colour, -1, cv2.LINE_AA)
    return np.stack([canvas[:, 8 * at : 8 * at + width] for at in range(frames)])
