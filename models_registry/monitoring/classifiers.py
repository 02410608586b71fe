"""What automatic versions mean for a concept."""

import zlib
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from labeling.catalog.models import Project
from labeling.concepts.models import Concept, Label
from labeling.concepts.selectors import trusted_labels
from labeling.events import labels_saved, signed_off
from labeling.review.models import Revision
from models_registry.events import version_scored
from models_registry.monitoring import comparison
from models_registry.monitoring.retraining import consider_soon
from models_registry.versions import classifiers
from models_registry.versions import services as registry
from models_registry.versions.models import Deployment, Version

# One new label in this many is kept back from an automatic version, to judge it by.
KEEP_BACK_ONE_IN = 3
# Labels this close in one video are kept back or trained on together.
STRETCH_S = 60


class Classifier:
    def __init__(self, project: Project, deployment: Deployment) -> None:
        self.project, self.deployment = project, deployment

    @property
    def _labels(self) -> QuerySet[Label]:
        return trusted_labels(concept=self.deployment.classified, project=self.project)

    def trusted(self) -> set[int]:
        return set(self._labels.values_list("revision", flat=True))

    def lessons(self) -> set[int]:
        return set(self._labels.filter(held_out=False).values_list("revision", flat=True))

    def start(self, live: Version) -> Version:
        seen = comparison.seen_subjects(live)
        aside = [
            revision
            for revision, subject, video, start in self._labels.filter(held_out=False).values_list(
                "revision", "revision__subject", "clip__video", "clip__start_s"
            )
            if subject not in seen
            and zlib.crc32(f"{video}:{start // STRETCH_S:.0f}".encode()) % KEEP_BACK_ONE_IN == 0
        ]
        inputs = classifiers.training_inputs(
            project=self.project, deployment=self.deployment, set_aside=aside, like=live
        )
        version = registry.add_version(deployment=self.deployment, created_by=None, **inputs)
        classifiers.start_training([version])
        return version

    def objection(self, live: Version, candidate: Version) -> str:
        found = comparison.judge(project=self.project, old=live, new=candidate)
        return "" if found.verdict == "better_or_equal" else found.reason


@receiver(signed_off)
def _after_sign_off(revisions: list[Revision], **_: Any) -> None:
    consider_soon(concept__in=Concept.objects.filter(labels__revision__in=revisions))


@receiver(labels_saved)
def _after_solo_labels(concept: Concept, **_: Any) -> None:
    consider_soon(concept=concept, project__solo=True)


@receiver(version_scored)
def _after_first_scores(version: Version, first: bool, **_: Any) -> None:
    if first:
        consider_soon(pk=version.deployment_id)
