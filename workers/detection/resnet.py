"""DETR's ResNet-50 as an OpenVINO model that multiplies in 8 bits."""

from collections.abc import Callable, Mapping

import cv2
import numpy as np
from numpy.typing import NDArray
from openvino import Core, Model, Node
from openvino import opset14 as ops

from workers.detection.records import Picture
from workers.encoders.layers import constant

Tensors = Mapping[str, NDArray[np.float32]]

PREFIX = "model.backbone.conv_encoder.model"
BLOCKS = (3, 4, 6, 3)
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
# Seven bits: with eight, processors that lack VNNI overflow.
WEIGHT_STEPS = 63
# Times the test card's largest activation, in the first and the last layer. Its edges are harsher than
# a photograph's, and its shapes mean less.
HEADROOM = (0.6, 1.5)


def resnet(weights: Tensors) -> Model:
    """From (1, height, width, 3) RGB to four maps (1, rows, columns, channels), at strides 4, 8, 16 and 32.

    The ranges of the activations come from a generated picture, so one model serves every detector.
    """
    activations: list[Node] = []

    def noted(node: Node) -> Node:
        activations.append(node)
        return node

    exact = _Graph(weights, noted, constant).model()
    peaks = Model([ops.reduce_max(node, [0, 1, 2, 3]) for node in activations], exact.get_parameters())
    settings = {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
    reached = Core().compile_model(peaks, "CPU", settings)(_test_card()[None]).to_tuple()
    ranges = iter(np.linspace(*HEADROOM, len(reached)) * reached)

    def rounded(node: Node) -> Node:
        low, high = constant(0), constant(next(ranges))
        return ops.fake_quantize(node, low, high, low, high, 256)

    return _Graph(weights, rounded, _rounded_weight).model()


def _rounded_weight(weight: NDArray[np.float32]) -> Node:
    step = np.maximum(np.abs(weight).max(axis=(1, 2, 3), keepdims=True), 1e-12) / WEIGHT_STEPS
    levels = ops.constant(np.rint(weight / step).astype(np.int8))
    return ops.multiply(ops.convert(levels, "f32"), constant(step))


def _test_card() -> Picture:
    """Overlapping discs of every size and colour, whose statistics are close to those of photographs."""
    random = np.random.default_rng(0)
    card = np.zeros((256, 256, 3), np.uint8)
    for radius in np.geomspace(100, 2, 300).astype(int).tolist():
        cv2.circle(card, random.integers(0, 256, 2).tolist(), radius, random.integers(0, 256, 3).tolist(), -1)
    return card


class _Graph:
    def __init__(
        self,
        weights: Tensors,
        activation: Callable[[Node], Node],
        weight: Callable[[NDArray[np.float32]], Node],
    ) -> None:
        self._weights, self._activation, self._weight = weights, activation, weight

    def model(self) -> Model:
        picture = ops.parameter([1, -1, -1, 3], np.uint8)
        planes = ops.transpose(ops.convert(picture, "f32"), [0, 3, 1, 2])
        node = ops.subtract(planes, constant(np.rint(255 * MEAN)[:, None, None]))
        low, high = constant(-128), constant(127)
        node = self._relu(self._stem(ops.fake_quantize(node, low, high, low, high, 256)))
        node = ops.max_pool(node, [2, 2], [1, 1], [1, 1], [1, 1], [3, 3]).output(0)
        maps = []
        for stage, blocks in enumerate(BLOCKS, 1):
            for block in range(blocks):
                name, stride = f"{PREFIX}.layer{stage}.{block}", 2 if stage > 1 and not block else 1
                narrow = self._relu(self._convolved(node, f"{name}.conv1", f"{name}.bn1"))
                if stride == 2:
                    # The network's own summary of the stage before, at half of its channels.
                    maps.append(narrow)
                inner = self._relu(self._convolved(narrow, f"{name}.conv2", f"{name}.bn2", stride))
                if not block:
                    node = self._convolved(node, f"{name}.downsample.0", f"{name}.downsample.1", stride)
                node = self._relu(ops.add(self._convolved(inner, f"{name}.conv3", f"{name}.bn3"), node))
        weight, bias = (self._weights[f"model.input_projection.{part}"] for part in ("weight", "bias"))
        maps.append(self._convolution(node, weight, bias, 1))
        return Model([ops.transpose(each, [0, 2, 3, 1]) for each in maps], [picture])

    def _relu(self, node: Node) -> Node:
        return self._activation(ops.relu(node))

    def _stem(self, node: Node) -> Node:
        weight, bias = self._folded(f"{PREFIX}.conv1", f"{PREFIX}.bn1")
        return self._convolution(node, weight / (255 * DEVIATION)[:, None, None], bias, 2)

    def _convolved(self, node: Node, name: str, norm: str, stride: int = 1) -> Node:
        return self._convolution(node, *self._folded(name, norm), stride)

    def _folded(self, name: str, norm: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        gain = self._weights[f"{norm}.weight"] / np.sqrt(self._weights[f"{norm}.running_var"] + 1e-5)
        bias = self._weights[f"{norm}.bias"] - gain * self._weights[f"{norm}.running_mean"]
        return self._weights[f"{name}.weight"] * gain[:, None, None, None], bias

    def _convolution(self, node: Node, weight: NDArray, bias: NDArray, stride: int) -> Node:
        padding = [weight.shape[-1] // 2] * 2
        product = ops.convolution(node, self._weight(weight), [stride] * 2, padding, padding, [1, 1])
        return ops.add(product, constant(bias[None, :, None, None]))
