"""Masks as pictures: binary ones, and those whose values are classes or instances."""

from labeling.exchange.formats.png.layout import recognise
from labeling.exchange.formats.png.reading import read
from labeling.exchange.formats.png.values import Meaning
from labeling.exchange.formats.png.writing import write_binary, write_voc

__all__ = ["Meaning", "read", "recognise", "write_binary", "write_voc"]
