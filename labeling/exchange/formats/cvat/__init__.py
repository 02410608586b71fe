"""CVAT's XML 1.1, for video and for images."""

from labeling.exchange.formats.cvat.reading import read, recognise
from labeling.exchange.formats.cvat.writing import as_polygon, write_images, write_video

__all__ = ["as_polygon", "read", "recognise", "write_images", "write_video"]
