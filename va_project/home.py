"""Where an installation keeps its files."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    if os.environ.get("VA_HOME"):
        return Path(os.environ["VA_HOME"]).expanduser().resolve()
    # Under root PostgreSQL runs as another user, who cannot enter /root.
    if os.geteuid() == 0:
        return Path("/var/lib/video-annotator")
    return platformdirs.user_data_path("video-annotator")


def services_file() -> Path:
    """The addresses and secrets of the running installation, as environment variables."""
    return home() / "services.env"


def client_file() -> Path:
    """The address and token that client commands use unless VA_URL and VA_TOKEN are set."""
    return home() / "client.json"


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, readable by its owner alone."""
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
