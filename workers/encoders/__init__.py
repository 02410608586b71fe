"""Texts and clips as vectors in one space. Importing this package loads no model runtime."""

import os

from workers.encoders.architecture import UnsupportedEncoder
from workers.encoders.checkpoint import fetch
from workers.encoders.context import with_context
from workers.encoders.encoder import Encoder, load_encoder

# Both libraries report usage unless told not to before they are imported.
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

__all__ = ["Encoder", "UnsupportedEncoder", "fetch", "load_encoder", "with_context"]
