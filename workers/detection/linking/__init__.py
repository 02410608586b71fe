"""Linking a stream of detections into objects, and choosing the interval between frames that this needs.

A box is (x, y, width, height) in display pixels. Nothing here loads a model.
"""

from workers.detection.linking.linker import Linker, Step
from workers.detection.linking.pacing import DEFAULT_INTERVAL_S
from workers.detection.linking.votes import Sighting, Thing

__all__ = ["DEFAULT_INTERVAL_S", "Linker", "Sighting", "Step", "Thing"]
