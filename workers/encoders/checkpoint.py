"""A model's files, from the hub or from a folder."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from workers.encoders.architecture import Architecture, UnsupportedEncoder, read_architecture

SETTINGS = ["config.json", "preprocessor_config.json", "tokenizer.json", "tokenizer_config.json"]
WEIGHTS = "model*.safetensors"
FINGERPRINT_BLOCKS = 256
FINGERPRINT_BLOCK_BYTES = 16_384


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    revision: str
    architecture: Architecture

    def settings(self, file: str) -> dict[str, Any]:
        return json.loads((self.folder / file).read_bytes())


class Weights:
    """A checkpoint's tensors by name, as float32. The files stay mapped for as long as this lives."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        files = [safe_open(path, "numpy") for path in checkpoint.folder.glob(WEIGHTS)]
        self._files = {name: file for file in files for name in file.keys()}  # noqa: SIM118

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self._files[name].get_tensor(name).astype(np.float32, copy=False)

    def rows(self, name: str, indices: list[int]) -> NDArray[np.float32]:
        """Reads only these rows: SigLIP 2's token table is 786 MB."""
        table = self._files[name].get_slice(name)
        return np.concatenate([table[at : at + 1] for at in indices], dtype=np.float32)

    def types(self) -> set[str]:
        return {file.get_slice(name).get_dtype() for name, file in self._files.items()}


def fetch(name: str, revision: str | None = None) -> str:
    """Makes sure that the files of a hub name or a folder are here, and returns the revision to record."""
    return locate(name, revision).revision


def locate(name: str, revision: str | None) -> Checkpoint:
    local = Path(name).is_dir()
    folder = Path(name) if local else _download(name, revision)
    architecture = read_architecture(name, folder)
    if missing := _missing(folder):
        raise UnsupportedEncoder(f"{name} lacks {', '.join(missing)}.")
    checkpoint = Checkpoint(folder, _fingerprint(folder) if local else folder.name, architecture)
    if local and revision not in (None, checkpoint.revision):
        raise UnsupportedEncoder(
            f"The model in {name} has changed since revision {revision}, so its vectors would not match "
            "the stored ones. Put the old files back, and add the new ones as another folder."
        )
    try:
        types = Weights(checkpoint).types()
    except SafetensorError as error:
        raise UnsupportedEncoder(f"The weights of {name} are damaged: {error}") from error
    if "BF16" in types:
        raise UnsupportedEncoder(f"{name} stores bfloat16 weights. Save them as float32 or float16.")
    return checkpoint


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, hf_hub_download, snapshot_download

    wanted = [*SETTINGS, WEIGHTS, "model.safetensors.index.json"]
    try:
        with suppress(errors.LocalEntryNotFoundError):
            cached = snapshot_download(name, revision=revision, allow_patterns=wanted, local_files_only=True)
            if not _missing(Path(cached)):
                return Path(cached)
        # Refuse a model of another kind before its weights are downloaded.
        read_architecture(name, Path(hf_hub_download(name, "config.json", revision=revision)).parent)
        return Path(snapshot_download(name, revision=revision, allow_patterns=wanted))
    except (
        errors.HFValidationError,
        errors.RepositoryNotFoundError,
        errors.RevisionNotFoundError,
        errors.RemoteEntryNotFoundError,
    ) as error:
        raise UnsupportedEncoder(
            f"{name} is neither a folder nor a model that the hub offers at revision {revision or 'main'}."
        ) from error


def _missing(folder: Path) -> list[str]:
    return [pattern for pattern in (*SETTINGS, WEIGHTS) if not any(folder.glob(pattern))]


def _fingerprint(folder: Path) -> str:
    """The same for any copy of the folder. Large files are sampled, since every worker checks this."""
    digest = hashlib.sha256()
    for path in [*(folder / file for file in SETTINGS), *sorted(folder.glob(WEIGHTS))]:
        size = path.stat().st_size
        digest.update(str(size).encode())
        with path.open("rb") as file:
            for offset in range(0, size, max(size // FINGERPRINT_BLOCKS, FINGERPRINT_BLOCK_BYTES)):
                file.seek(offset)
                digest.update(file.read(FINGERPRINT_BLOCK_BYTES))
    return digest.hexdigest()[:40]
