"""The GPU's code. Without a GPU it runs on the processor, still in half precision."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.workers.encoders.models import scene
from workers.encoders.checkpoint import locate
from workers.encoders.cpu import CpuPictures
from workers.encoders.cuda import Batches, CudaPictures
from workers.encoders.inputs import PictureInput


@pytest.mark.parametrize("model", ["siglip", "xclip", "tiny clip"])
def test_half_precision_vectors_agree_with_8_bit_ones(names, model):
    checkpoint = locate(names[model], None)
    pictures = PictureInput(checkpoint)
    views = pictures.views(scene(0))
    half = CudaPictures(checkpoint, pictures, 16, "cuda" if torch.cuda.is_available() else "cpu")(views)[0]
    integer = CpuPictures(checkpoint, pictures)(views)[0]
    assert half.dtype == np.float32
    assert half @ integer / np.linalg.norm(half) / np.linalg.norm(integer) > 0.99


def doubling(room, sizes):
    def work(batch):
        sizes.append(len(batch))
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return 2 * batch

    return work


@given(count=st.integers(1, 100), size=st.integers(1, 64), room=st.integers(1, 64))
def test_running_out_of_memory_loses_and_repeats_nothing(count, size, room):
    results = Batches(size).map(doubling(room, []), torch.arange(count))
    assert results.tolist() == list(range(0, 2 * count, 2))


def test_the_smaller_batch_is_remembered():
    batches, sizes = Batches(16), []
    for _ in range(2):
        batches.map(doubling(5, sizes), torch.arange(10))
    assert sizes == [10, 5, 5, 5, 5]


def test_no_room_for_one_is_an_error():
    with pytest.raises(torch.OutOfMemoryError):
        Batches(4).map(doubling(0, []), torch.arange(10))
