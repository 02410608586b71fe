"""The short list of clips that a live version most needs a person to look at."""

from collections import Counter
from datetime import timedelta
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from labeling.catalog.models import Project
from labeling.catalog.selectors import clips_at, live_clips
from labeling.concepts.models import Concept, Label
from labeling.concepts.selectors import live_labels, with_labels
from labeling.errors import Conflict, Refusal
from labeling.events import labels_confirmed
from models_registry.monitoring.models import Report
from models_registry.scores import blocks
from models_registry.versions.models import Deployment, Version

SOURCE = "monitor"
CAP = 30
UNSURE_A_VIDEO = 5
# Unsure: the odds are within this factor of the threshold's.
UNSURE_ODDS = 4
MAX_OPEN_REPORTS = 1000


def open_reports(deployment: Deployment) -> QuerySet[Report]:
    """A report is dealt with once its clip has been answered or signed off after it."""
    labels = Label.objects.filter(concept=deployment.concept_id, clip=OuterRef("clip"), answer__isnull=False)
    answered = labels.filter(revision__created_at__gt=OuterRef("created_at"))
    signed = labels.filter(revision__sign_off__created_at__gt=OuterRef("created_at"))
    return deployment.reports.filter(~Exists(answered), ~Exists(signed), clip__video__deleted_at=None)


@receiver(labels_confirmed)
def _dismiss_reports(concept: Concept, clips: list[int], source: str, **_: Any) -> None:
    if source == SOURCE:
        Report.objects.filter(deployment__concept=concept, clip__in=clips).delete()


def report(*, deployment: Deployment, clip: int, answer: str | None, note: str, reporter: str) -> None:
    if not live_clips().filter(project=deployment.project_id, pk=clip).exists():
        raise Refusal("unknown_clip", "This project has no such clip.")
    waiting = set(open_reports(deployment).values_list("clip", flat=True))
    if clip in waiting:
        return
    if len(waiting) >= MAX_OPEN_REPORTS:
        raise Conflict(
            "queue_full", f"{MAX_OPEN_REPORTS} reports are waiting for an answer. Send this one later."
        )
    fields = {"answer": answer, "note": note, "reporter": reporter, "created_at": timezone.now()}
    Report.objects.update_or_create(deployment=deployment, clip_id=clip, defaults=fields)


def clips_to_check(*, project: Project, concept: Concept, version: Version) -> list[dict[str, Any]]:
    """Reported clips, then unsure new ones. At most CAP are shown, and at most CAP unsure ones a day."""
    scores = blocks.read(version)
    reports = open_reports(version.deployment).select_related("clip__video").order_by("created_at")[:CAP]
    items: list[dict[str, Any]] = [{"clip": each.clip, "report": each} for each in reports]
    labels = live_labels().filter(concept=concept)
    today = labels.filter(
        revision__source=SOURCE, revision__created_at__gt=timezone.now() - timedelta(days=1)
    ).count()
    room = min(CAP - len(items), CAP - today)

    first = version.deployment.versions.order_by("number").values_list("catalog_size", flat=True)[0]
    taken = [*labels.values_list("clip__ordinal", flat=True), *(each.clip.ordinal for each in reports)]
    new = np.flatnonzero(project.alive(len(scores))[first:]) + first
    new = new[~np.isin(new, taken)]
    distances = np.abs(_log_odds(scores[new]) - _log_odds(version.threshold))
    near = distances < np.log(UNSURE_ODDS)
    unsure = new[near][np.argsort(distances[near], kind="stable")][: 20 * CAP].tolist()
    clips, from_video = clips_at(project_id=project.pk, ordinals=unsure), Counter[int]()
    for clip in (clips[ordinal] for ordinal in unsure if ordinal in clips):
        from_video[clip.video_id] += 1
        if from_video[clip.video_id] <= UNSURE_A_VIDEO and room > 0:
            items.append({"clip": clip, "report": None})
            room -= 1
    for item in items:
        item["score"] = float(scores[item["clip"].ordinal]) if item["clip"].ordinal < len(scores) else None
    return with_labels(concept=concept, items=items)


def _log_odds(scores: Any) -> Any:
    bounded = np.clip(scores, 1e-6, 1 - 1e-6)
    return np.log(bounded / (1 - bounded))
