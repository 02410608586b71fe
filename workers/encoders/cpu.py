"""Running the towers on the processor."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from openvino import CompiledModel, Core, Model

from workers.encoders.checkpoint import Checkpoint, Weights
from workers.encoders.inputs import PictureInput, TextInput
from workers.encoders.towers import picture_tower, text_tower

SETTINGS = {
    # A processor with bfloat16 multiplies in that. On others, activations are rounded to 8 bits as they
    # come, this many channels to a scale, which needs no calibration.
    "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128,
    # Other workers share these cores.
    "ENABLE_CPU_PINNING": False,
}


class CpuTexts:
    """One text at a time on all cores, since a person is waiting."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._input = TextInput(checkpoint)
        tower = text_tower(Weights(checkpoint), checkpoint.architecture)
        # Not bfloat16, so that a text gets the same vector from every kind of processor.
        self._model = _compile(tower, PERFORMANCE_HINT="LATENCY", INFERENCE_PRECISION_HINT="f32")
        self._weights = Weights(checkpoint)  # mapped afresh, so that the layers' pages are let go
        self._positions = self._weights["text_model.embeddings.position_embedding.weight"]

    def __call__(self, texts: Iterable[str]) -> NDArray[np.float32]:
        return _run(self._model, map(self._embedded, texts))

    def _embedded(self, text: str) -> NDArray[np.float32]:
        rows = self._weights.rows("text_model.embeddings.token_embedding.weight", self._input.tokens(text))
        return (rows + self._positions[: len(rows)])[None]


class CpuPictures:
    """Several views side by side, so that no core waits for another that is busy with other work."""

    def __init__(self, checkpoint: Checkpoint, pictures: PictureInput) -> None:
        tower = picture_tower(Weights(checkpoint), checkpoint.architecture, pictures)
        self._model = _compile(tower, PERFORMANCE_HINT="THROUGHPUT")

    def __call__(self, views: Iterable[NDArray[np.uint8]]) -> NDArray[np.float32]:
        return _run(self._model, views)


def _compile(model: Model, **settings: str) -> CompiledModel:
    return Core().compile_model(model, "CPU", SETTINGS | settings)


def _run(model: CompiledModel, inputs: Iterable[NDArray]) -> NDArray[np.float32]:
    """Each input starts as soon as it is prepared. Requests are not shared, so threads may call this."""
    requests = []
    for values in inputs:
        requests.append(model.create_infer_request())
        requests[-1].start_async(values)
    for request in requests:
        request.wait()
    return np.stack([request.get_output_tensor().data.ravel() for request in requests])
