"""What automatic versions mean for a project's detector."""

from datetime import timedelta
from functools import cached_property
from typing import Any

from django.dispatch import receiver

from labeling.catalog.models import Project
from labeling.events import frames_marked, signed_off
from labeling.review.models import Revision
from labeling.tracks.selectors import signed_frames
from models_registry.detectors import training
from models_registry.events import detector_trained
from models_registry.monitoring.retraining import consider_soon
from models_registry.versions import services as registry
from models_registry.versions.models import Deployment, Version

# Lets a run of edits be looked at once.
SOLO_DELAY = timedelta(seconds=3)


class Detector:
    def __init__(self, project: Project, deployment: Deployment) -> None:
        self.project, self.deployment = project, deployment

    @cached_property
    def frames(self) -> training.SignedFrames:
        return signed_frames(project=self.project)

    def trusted(self) -> set[int]:
        return training.revisions_of(self.frames)

    def lessons(self) -> set[int]:
        """A change to a frame's boxes gives its statement a new revision."""
        return {statement.revision_id for statement in self.frames}

    def start(self, live: Version) -> Version:
        inputs = training.training_inputs(self.project, self.frames)
        version = registry.add_version(deployment=self.deployment, created_by=None, **inputs)
        training.start_training(version)
        return version

    def objection(self, live: Version, candidate: Version) -> str:
        """Training compared it with the version that was live then, while it had the pictures at hand."""
        assert candidate.quality
        found = candidate.quality["comparison"]
        if found is None or found["against"] != live.number:
            return f"It could not be compared with version {live.number}."
        return found["reason"] if found["verdict"] == "worse" else ""


@receiver(signed_off)
def _after_sign_off(revisions: list[Revision], **_: Any) -> None:
    boxed = {each.project_id for each in revisions if each.subject.startswith(("track:", "frame:"))}
    consider_soon(concept=None, project__in=boxed)


@receiver(frames_marked)
def _after_solo_marks(project_id: int, **_: Any) -> None:
    consider_soon(SOLO_DELAY, concept=None, project=project_id, project__solo=True)


@receiver(detector_trained)
def _after_training(version: Version, **_: Any) -> None:
    consider_soon(pk=version.deployment_id)
