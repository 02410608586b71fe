"""A model's files, from the hub or a folder."""

import hashlib
from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError

FILES = ["config.json", "preprocessor_config.json", "tokenizer.json", "*.safetensors"]


class UnsupportedEncoder(ValueError):
    """The model is not one that can be run. The message says why."""


def fetch(name: str, revision: str | None = None) -> str:
    return locate(name, revision)[1]


def locate(name: str, revision: str | None) -> tuple[Path, str]:
    if Path(name).is_dir():
        return Path(name), hashlib.sha1((Path(name) / "config.json").read_bytes()).hexdigest()
    try:
        folder = snapshot_download(name, revision=revision, allow_patterns=FILES, local_files_only=True)
    except LocalEntryNotFoundError:
        folder = snapshot_download(name, revision=revision, allow_patterns=FILES)
    return Path(folder), Path(folder).name
