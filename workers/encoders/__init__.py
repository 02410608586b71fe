"""Texts and clips as vectors in one space. Importing this package loads no model runtime."""

from workers.encoders.checkpoint import UnsupportedEncoder, fetch
from workers.encoders.encoder import Encoder, load_encoder

__all__ = ["Encoder", "UnsupportedEncoder", "fetch", "load_encoder"]
