import json
import shutil

import pytest
import torch
from huggingface_hub import hf_hub_download

from tests.workers.encoders.models import SIGLIP, save_tiny
from workers.encoders import Encoder, UnsupportedEncoder, fetch


@pytest.fixture
def folder(names, tmp_path):
    return shutil.copytree(names["tiny clip"], tmp_path / "model")


def test_a_hub_model_is_recorded_by_its_commit():
    revision = fetch(SIGLIP)
    assert len(revision) == 40
    assert revision in hf_hub_download(SIGLIP, "config.json", local_files_only=True)
    assert Encoder(SIGLIP, revision).revision == revision


def test_a_copy_of_a_folder_has_its_revision(names, folder):
    assert fetch(str(folder)) == fetch(names["tiny clip"])


def test_other_weights_in_a_recorded_folder_are_refused(folder):
    revision = fetch(str(folder))
    save_tiny(folder, "clip", seed=1, dtype=torch.float16)
    with pytest.raises(UnsupportedEncoder, match="has changed"):
        Encoder(str(folder), revision)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"model_type": "bert"}, "of type bert"),
        ({"model_type": "clip", "text_config": {"hidden_act": "relu"}}, "activation relu"),
    ],
)
def test_another_kind_of_model_is_refused(folder, config, cause):
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(UnsupportedEncoder, match=cause):
        fetch(str(folder))


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_missing_file_is_named(folder, file):
    (folder / file).unlink()
    with pytest.raises(UnsupportedEncoder, match=file.split(".")[0] + r"\*?\." + file.split(".")[1]):
        fetch(str(folder))


def test_truncated_weights_are_refused(folder):
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(UnsupportedEncoder, match="damaged"):
        fetch(str(folder))


def test_bfloat16_weights_are_refused(tmp_path):
    with pytest.raises(UnsupportedEncoder, match="bfloat16"):
        fetch(save_tiny(tmp_path, "clip", dtype=torch.bfloat16))


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(UnsupportedEncoder, match="neither a folder nor"):
        fetch(str(tmp_path / "absent"))
