"""Each family's text and picture towers as OpenVINO models, built straight from the checkpoint."""

import numpy as np
from openvino import Model, Node
from openvino import opset14 as ops

from workers.encoders.architecture import Architecture
from workers.encoders.checkpoint import Weights
from workers.encoders.inputs import PictureInput
from workers.encoders.layers import Layers, constant, product, token


def text_tower(weights: Weights, architecture: Architecture) -> Model:
    """One text's embedded tokens (1, length, width), positions added, to its vector."""
    layers = Layers(weights, architecture.text)
    siglip = architecture.family == "siglip"
    shape = [1, architecture.max_tokens if siglip else -1, architecture.text.hidden_size]
    tokens = embedded = ops.parameter(shape, np.float32)
    *inner, last = layers.names("text_model")
    for name in inner:
        tokens = layers.layer(tokens, name, causal=not siglip)
    pooled = layers.norm(layers.layer(tokens, last, only=-1), "text_model.final_layer_norm")
    if siglip:
        return Model(layers.linear(pooled, "text_model.head"), [embedded])
    return Model(product(pooled, weights["text_projection.weight"]), [embedded])


def picture_tower(weights: Weights, architecture: Architecture, pictures: PictureInput) -> Model:
    """One view, uint8 (frames, side, side, 3), to its vector."""
    layers = Layers(weights, architecture.vision)
    view = ops.parameter([architecture.frames or 1, architecture.side, architecture.side, 3], np.uint8)
    centred = ops.subtract(ops.convert(view, "f32"), constant(pictures.mean))
    pixels = ops.transpose(ops.divide(centred, constant(pictures.deviation)), [0, 3, 1, 2])
    kernel = weights["vision_model.embeddings.patch_embedding.weight"]
    grid = ops.convolution(pixels, constant(kernel), kernel.shape[2:], [0, 0], [0, 0], [1, 1])
    patches = ops.transpose(ops.reshape(grid, [0, 0, -1], True), [0, 2, 1])
    tower = {"siglip": _siglip, "clip": _clip, "xclip": _xclip}[architecture.family]
    return Model(tower(patches, layers, architecture), [view])


def _siglip(patches: Node, layers: Layers, architecture: Architecture) -> Node:
    weights = layers.weights
    offsets = weights["vision_model.embeddings.position_embedding.weight"]
    tokens = ops.add(patches, constant(offsets + weights["vision_model.embeddings.patch_embedding.bias"]))
    for name in layers.names("vision_model"):
        tokens = layers.layer(tokens, name)
    tokens = layers.norm(tokens, "vision_model.post_layernorm")

    head = "vision_model.head"
    matrices = np.split(weights[f"{head}.attention.in_proj_weight"], 3)
    biases = np.split(weights[f"{head}.attention.in_proj_bias"], 3)
    query = constant(weights[f"{head}.probe"] @ matrices[0].T + biases[0])
    keys, values = (ops.add(product(tokens, matrices[at]), constant(biases[at])) for at in (1, 2))
    pooled = layers.linear(layers.attend(query, keys, values), f"{head}.attention.out_proj")
    return ops.add(pooled, layers.mlp(layers.norm(pooled, f"{head}.layernorm"), f"{head}.mlp"))


def _clip(patches: Node, layers: Layers, architecture: Architecture) -> Node:
    tokens = layers.norm(_with_class_token(patches, layers), "vision_model.pre_layrnorm")  # sic
    *inner, last = layers.names("vision_model")
    for name in inner:
        tokens = layers.layer(tokens, name)
    return _projected(layers.layer(tokens, last, only=0), layers)


def _xclip(patches: Node, layers: Layers, architecture: Architecture) -> Node:
    assert architecture.temporal is not None
    tokens = layers.norm(_with_class_token(patches, layers), "vision_model.pre_layernorm")
    length = tokens.shape[1]
    for name in layers.names("vision_model"):
        # The frames' class tokens attend to each other, and each brings the result to its own frame.
        messages = _swapped(layers.linear(token(tokens, 0), f"{name}.message_fc"))
        normed = layers.norm(messages, f"{name}.message_ln")
        messages = ops.add(messages, layers.attention(normed, normed, f"{name}.message_attn"))
        tokens = layers.layer(ops.concat([tokens, _swapped(messages)], 1), name)
        tokens = ops.slice(tokens, [0], [length], [1], [1])
    frames = _swapped(_projected(token(tokens, 0), layers))

    temporal = Layers(layers.weights, architecture.temporal)
    joined = ops.add(frames, constant(layers.weights["mit.position_embedding"]))
    for name in temporal.names("mit"):
        joined = temporal.layer(joined, name)
    return ops.reduce_mean(ops.add(joined, frames), [1])


def _with_class_token(patches: Node, layers: Layers) -> Node:
    first = np.tile(layers.weights["vision_model.embeddings.class_embedding"], (patches.shape[0], 1, 1))
    offsets = layers.weights["vision_model.embeddings.position_embedding.weight"]
    return ops.add(ops.concat([constant(first), patches], 1), constant(offsets))


def _projected(class_tokens: Node, layers: Layers) -> Node:
    normed = layers.norm(class_tokens, "vision_model.post_layernorm")
    return product(normed, layers.weights["visual_projection.weight"])


def _swapped(tokens: Node) -> Node:
    """One token of each frame as one sequence of frames, or back."""
    return ops.transpose(tokens, [1, 0, 2])
