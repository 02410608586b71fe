"""Label Studio's JSON, for images and for video. Coordinates are percentages, and frames count from 1."""

from labeling.exchange.formats.labelstudio.reading import read, recognise
from labeling.exchange.formats.labelstudio.writing import write_images, write_video

__all__ = ["read", "recognise", "write_images", "write_video"]
