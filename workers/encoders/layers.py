"""Transformer layers as OpenVINO nodes, with their weights rounded to 8 bits.

Tokens are (sequences, length, width) throughout.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray
from openvino import Node
from openvino import opset14 as ops

from workers.encoders.architecture import Stack
from workers.encoders.checkpoint import Weights


def constant(values: ArrayLike) -> Node:
    return ops.constant(np.asarray(values, np.float32))


def token(tokens: Node, at: int) -> Node:
    """(sequences, 1, width)"""
    return ops.gather(tokens, [at], 1)


def product(tokens: Node, weight: NDArray[np.float32]) -> Node:
    """tokens @ weight.T, in the pattern that OpenVINO runs on integers without unpacking the weight."""
    step = np.maximum(np.abs(weight).max(axis=1, keepdims=True), 1e-12) / 127
    levels = ops.convert(ops.constant((weight / step + 128.5).astype(np.uint8)), "f32")
    zero = ops.convert(ops.constant(np.full(step.shape, 128, np.uint8)), "f32")
    return ops.matmul(tokens, ops.multiply(ops.subtract(levels, zero), constant(step)), False, True)


class Layers:
    """The layers of one stack. Each `name` is the prefix of some tensors in the checkpoint."""

    def __init__(self, weights: Weights | Mapping[str, NDArray[np.float32]], stack: Stack) -> None:
        self.weights = weights
        self.stack = stack

    def names(self, name: str) -> list[str]:
        return [f"{name}.encoder.layers.{at}" for at in range(self.stack.num_hidden_layers)]

    def layer(self, tokens: Node, name: str, *, causal: bool = False, only: int | None = None) -> Node:
        """With `only`, gives just that token, which is all that is needed of a tower's last layer."""
        normed = self.norm(tokens, f"{name}.layer_norm1")
        asking = normed
        if only is not None:
            tokens, asking = token(tokens, only), token(normed, only)
        tokens = ops.add(tokens, self.attention(asking, normed, f"{name}.self_attn", causal=causal))
        return ops.add(tokens, self.mlp(self.norm(tokens, f"{name}.layer_norm2"), f"{name}.mlp"))

    def linear(self, tokens: Node, name: str) -> Node:
        return ops.add(
            product(tokens, self.weights[f"{name}.weight"]), constant(self.weights[f"{name}.bias"])
        )

    def norm(self, tokens: Node, name: str) -> Node:
        standard = ops.mvn(tokens, [-1], True, self.stack.layer_norm_eps, "inside_sqrt")
        scaled = ops.multiply(standard, constant(self.weights[f"{name}.weight"]))
        return ops.add(scaled, constant(self.weights[f"{name}.bias"]))

    def mlp(self, tokens: Node, name: str) -> Node:
        wide = self.linear(tokens, f"{name}.fc1")
        if self.stack.hidden_act == "quick_gelu":
            wide = ops.swish(wide, constant(1.702))
        else:
            wide = ops.gelu(wide, "erf" if self.stack.hidden_act == "gelu" else "tanh")
        return self.linear(wide, f"{name}.fc2")

    def attention(self, asking: Node, tokens: Node, name: str, *, causal: bool = False) -> Node:
        queries = self.linear(asking, f"{name}.q_proj")
        keys, values = self.linear(tokens, f"{name}.k_proj"), self.linear(tokens, f"{name}.v_proj")
        return self.linear(self.attend(queries, keys, values, causal=causal), f"{name}.out_proj")

    def attend(self, queries: Node, keys: Node, values: Node, *, causal: bool = False) -> Node:
        width, heads = self.stack.hidden_size, self.stack.num_attention_heads
        by_head = [
            ops.transpose(ops.reshape(part, [0, 0, heads, width // heads], True), [0, 2, 1, 3])
            for part in (queries, keys, values)
        ]
        mixed = ops.scaled_dot_product_attention(*by_head, causal=causal)
        return ops.reshape(ops.transpose(mixed, [0, 2, 1, 3]), [0, 0, width], True)
