"""Boxes that a detector proposes on a frame."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from models_registry.detectors.models import Suggestions
from models_registry.versions.models import Version


class Found(TypedDict):
    object_class: int
    box: list[float]  # x, y, width, height in display pixels
    score: float
    attributes: dict[str, str]


def store(*, version: Version, video_id: int, found: Mapping[int, Sequence[Found]]) -> None:
    """Make what the version found on each of these frames their suggestions."""
    rows = [
        Suggestions(project_id=version.project_id, video_id=video_id, frame=n, version=version, found=boxes)
        for n, boxes in sorted(found.items())
    ]
    Suggestions.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["video", "frame"], update_fields=["version", "found"]
    )
