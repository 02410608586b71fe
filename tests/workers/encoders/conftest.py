import pytest
import torch

from tests.workers.encoders.models import SIGLIP, XCLIP, save_tiny
from workers.encoders import Encoder


@pytest.fixture(scope="package")
def names(tmp_path_factory):
    return {
        "siglip": SIGLIP,
        "xclip": XCLIP,
        "tiny siglip": save_tiny(tmp_path_factory.mktemp("siglip"), "siglip", shard="100KB"),
        "tiny clip": save_tiny(tmp_path_factory.mktemp("clip"), "clip", dtype=torch.float16),
    }


@pytest.fixture(scope="package")
def encoders(names):
    """Not from load_encoder, which would hold their memory for the rest of the test run."""
    return {key: Encoder(name) for key, name in names.items()}
