"""What a model's config.json says about its shape."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

ACTIVATIONS = ("gelu", "gelu_pytorch_tanh", "quick_gelu")


class UnsupportedEncoder(ValueError):
    """The model cannot be used as an encoder. The message says why."""


@dataclass(frozen=True)
class Stack:
    """A stack of transformer layers, with the names that config.json uses."""

    hidden_size: int
    num_attention_heads: int
    num_hidden_layers: int
    hidden_act: str
    layer_norm_eps: float


@dataclass(frozen=True)
class Architecture:
    family: str  # siglip, clip or xclip
    dimension: int
    text: Stack
    max_tokens: int
    vision: Stack
    side: int  # of the square picture, in pixels
    frames: int | None  # of a clip, for a model that sees them together
    temporal: Stack | None  # the layers that join those frames


# A config.json leaves out the values that transformers has as defaults.
_SIGLIP = Stack(768, 12, 12, "gelu_pytorch_tanh", 1e-6)
_CLIP = (Stack(512, 8, 12, "quick_gelu", 1e-5), Stack(768, 12, 12, "quick_gelu", 1e-5), 77)
_DEFAULTS = {"siglip": (_SIGLIP, _SIGLIP, 64), "clip": _CLIP, "xclip": _CLIP}


def read_architecture(name: str, folder: Path) -> Architecture:
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except (FileNotFoundError, ValueError) as error:
        raise UnsupportedEncoder(f"{name} has no readable config.json.") from error
    family = config.get("model_type")
    if family not in _DEFAULTS:
        raise UnsupportedEncoder(
            f"{name} is a model of type {family}. An encoder must be SigLIP, SigLIP 2 at a fixed "
            "resolution, CLIP or X-CLIP."
        )
    text_default, vision_default, max_tokens = _DEFAULTS[family]
    text_config, vision_config = config.get("text_config", {}), config.get("vision_config", {})
    text, vision = _stack(text_config, text_default), _stack(vision_config, vision_default)
    for stack in text, vision:
        if stack.hidden_act not in ACTIVATIONS:
            raise UnsupportedEncoder(
                f"{name} uses the activation {stack.hidden_act}, which is not supported."
            )
    temporal = Stack(
        vision_config.get("mit_hidden_size", 512),
        vision_config.get("mit_num_attention_heads", 8),
        vision_config.get("mit_num_hidden_layers", 1),
        vision.hidden_act,
        vision.layer_norm_eps,
    )
    return Architecture(
        family=family,
        dimension=vision.hidden_size if family == "siglip" else config.get("projection_dim", 512),
        text=text,
        max_tokens=text_config.get("max_position_embeddings", max_tokens),
        vision=vision,
        side=vision_config.get("image_size", 224),
        frames=vision_config.get("num_frames", 8) if family == "xclip" else None,
        temporal=temporal if family == "xclip" else None,
    )


def _stack(config: dict[str, Any], default: Stack) -> Stack:
    return Stack(*(config.get(field.name, getattr(default, field.name)) for field in fields(Stack)))
