"""A worker's loaded detectors, and their findings in the registry's words."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from labeling import storage
from labeling.jobs.claims import JobFailed
from models_registry.detectors.suggestions import Found
from models_registry.versions.models import Version
from workers.detection import Detection, UnusableDetector
from workers.tasks.memory import Latest

if TYPE_CHECKING:
    from workers.detection.detector import Detector

# What an attribute is on a box that people left without it, such as every bottle that has its cap.
NOT_SET = ""
# They share one backbone, so each is small.
_detectors = Latest["Detector"](32)


def detector_of(version: Version) -> "Detector":
    """Its classes are named by their ids."""
    from workers.detection.detector import Detector

    try:
        return _detectors.get(
            version.pk, version.created_at, lambda: Detector.load(storage.get(version.weights_key))
        )
    except UnusableDetector as error:
        raise JobFailed(str(error)) from error


def given(values: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in values.items() if value != NOT_SET}


def described(detection: Detection) -> Found:
    return {
        "object_class": int(detection.name),
        "box": [round(float(each), 1) for each in detection.box],
        "score": round(float(detection.score), 3),
        "attributes": given(detection.values),
    }


def as_found(detections: Iterable[Detection]) -> list[Found]:
    """Those that reach the detector's threshold and are large enough to be saved as a box."""
    return [described(each) for each in detections if each.accepted and min(each.box[2:]) >= 1]
