"""COCO's JSON for objects. Identity and occlusion are attributes, as CVAT and Datumaro have them."""

from labeling.exchange.formats.coco.reading import read, recognise
from labeling.exchange.formats.coco.writing import as_polygons, as_runs, write

__all__ = ["as_polygons", "as_runs", "read", "recognise", "write"]
