"""The frozen network that every detector shares."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from threading import Lock
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file

import workers.encoders  # noqa: F401  Switches telemetry off, before the next two are imported.

# isort: split
from huggingface_hub import errors, hf_hub_download
from openvino import CompiledModel, Core, Model

from workers.detection.records import Picture, UnusableDetector
from workers.detection.resnet import resnet
from workers.detection.transformer import positions, transformer
from workers.learning.threads import on_all_cores

NAME = "facebook/detr-resnet-50"
REVISION = "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"
STRIDES = (4, 8, 16, 32)
CHANNELS = (128, 256, 512, 256)
PICTURES_PER_CORE = 4  # held at a time

Item = TypeVar("Item")
Result = TypeVar("Result")
Guesses = tuple[NDArray[np.float32], NDArray[np.float64]]  # (100, 91) probabilities, (100, 4) boxes

_loading = Lock()


class Backbone:
    def __init__(self, name: str, revision: str) -> None:
        try:
            self._path = hf_hub_download(name, "model.safetensors", revision=revision)
        except (errors.HfHubHTTPError, errors.EntryNotFoundError) as error:
            raise UnusableDetector(
                f"A detector needs {name}, which is not on this machine and could not be downloaded: {error}"
            ) from error
        self._resnet = _compiled(resnet(load_file(self._path)))

    @cached_property
    def _transformer(self) -> CompiledModel:
        return _compiled(transformer(load_file(self._path)))

    def maps(self, picture: Picture) -> list[torch.Tensor]:
        """(rows, columns, channels) at each stride. The picture's sides are multiples of the last."""
        return [torch.from_numpy(each[0]) for each in _run(self._resnet, [picture[None]])]

    def guesses(self, maps: list[torch.Tensor]) -> Guesses:
        """The everyday objects that DETR itself finds."""
        rows, columns, channels = maps[-1].shape
        cells = maps[-1].numpy().reshape(1, -1, channels)
        probabilities, boxes = _run(self._transformer, [cells, positions(rows, columns)])
        centres, sides = np.split(boxes[0] * np.tile([columns, rows], 2) * STRIDES[-1], 2, axis=1)
        return probabilities[0, :, :-1], np.hstack([centres - sides / 2, sides])


def load_backbone(name: str = NAME, revision: str = REVISION) -> Backbone:
    with _loading:
        return _loaded(name, revision)


_loaded = cache(Backbone)


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Gives each core whole pictures, and reads only a few ahead."""
    items = iter(items)
    while batch := list(islice(items, PICTURES_PER_CORE * torch.get_num_threads())):
        yield from _at_once(work, batch)


def _at_once(work: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    results: dict[int, Result] = {}
    on_all_cores(lambda at: results.update({at: work(batch[at])}), range(len(batch)))
    return [results[at] for at in range(len(batch))]


def _compiled(model: Model) -> CompiledModel:
    return Core().compile_model(model, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT", "ENABLE_CPU_PINNING": False})


def _run(model: CompiledModel, inputs: list[NDArray]) -> tuple[NDArray, ...]:
    """Requests are not shared, so threads may call this."""
    return model.create_infer_request().infer(inputs, share_outputs=True).to_tuple()
