"""DETR's transformer as an OpenVINO model. It knows the 80 classes of COCO."""

import numpy as np
from numpy.typing import NDArray
from openvino import Model, Node
from openvino import opset14 as ops

from workers.detection.resnet import Tensors
from workers.encoders.architecture import Stack
from workers.encoders.layers import Layers, constant

STACK = Stack(256, 8, 6, "relu", 1e-5)
WAVES = 64  # for each axis of a position


def transformer(weights: Tensors) -> Model:
    """From the coarsest map and its `positions`, each (1, cells, 256), to 100 guesses.

    They are (1, 100, 92) probabilities, the last for nothing, and (1, 100, 4) centres and sizes from 0 to 1.
    """
    layers = Layers(weights, STACK)
    cells, places = (ops.parameter([1, -1, STACK.hidden_size], np.float32) for _ in range(2))

    def attended(tokens: Node, asking: Node, keys: Node, values: Node, name: str) -> Node:
        parts = zip((asking, keys, values), "qkv", strict=True)
        mixed = layers.attend(*(layers.linear(part, f"{name}.{letter}_proj") for part, letter in parts))
        return layers.norm(ops.add(tokens, layers.linear(mixed, f"{name}.out_proj")), f"{name}_layer_norm")

    def fed(tokens: Node, name: str) -> Node:
        wide = ops.relu(layers.linear(tokens, f"{name}.fc1"))
        return layers.norm(ops.add(tokens, layers.linear(wide, f"{name}.fc2")), f"{name}.final_layer_norm")

    memory = cells
    for name in layers.names("model"):
        placed = ops.add(memory, places)
        memory = fed(attended(memory, placed, placed, memory, f"{name}.self_attn"), name)
    slots = weights["model.query_position_embeddings.weight"][None]
    guesses, keys = constant(np.zeros_like(slots)), ops.add(memory, places)
    for at in range(STACK.num_hidden_layers):
        name, placed = f"model.decoder.layers.{at}", ops.add(guesses, constant(slots))
        guesses = attended(guesses, placed, placed, guesses, f"{name}.self_attn")
        asking = ops.add(guesses, constant(slots))
        guesses = fed(attended(guesses, asking, keys, memory, f"{name}.encoder_attn"), name)
    boxes = guesses = layers.norm(guesses, "model.decoder.layernorm")
    for at, activation in enumerate((ops.relu, ops.relu, ops.sigmoid)):
        boxes = activation(layers.linear(boxes, f"bbox_predictor.layers.{at}"))
    return Model([ops.softmax(layers.linear(guesses, "class_labels_classifier"), 2), boxes], [cells, places])


def positions(rows: int, columns: int) -> NDArray[np.float32]:
    """(1, rows * columns, 256) sines and cosines of each cell's row, then of its column."""
    shares = (np.indices((rows, columns)).reshape(2, -1).T + 1) / (rows, columns)
    angles = 2 * np.pi * shares[..., None] / 10_000 ** (np.arange(WAVES) / WAVES)
    return (
        np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(1, rows * columns, -1).astype(np.float32)
    )
