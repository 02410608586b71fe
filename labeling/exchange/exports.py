"""Asking for an export. Its job writes a file to S3, which a second job removes when its time is up."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone
from rest_framework.exceptions import NotFound

from labeling.catalog.models import Project
from labeling.concepts.models import Concept
from labeling.concepts.selectors import live_concepts
from labeling.errors import Conflict
from labeling.exchange import job_kinds
from labeling.exchange.models import Export
from labeling.jobs import services as jobs
from labeling.organizations import audit
from labeling.organizations.models import User

MAX_UNDER_WAY = 10


@dataclass(frozen=True)
class Writing:
    """What a format's writer works with. It enters `scope` for each chunk, so that no transaction is long."""

    export: Export
    path: Path
    scope: Callable[[], AbstractContextManager[None]]
    report: Callable[[float], None]


# Writes the file, and gives the number of rows in it.
Writer = Callable[[Writing], int]


def concept_in(*, project: Project, concept_id: int) -> Concept:
    concept = live_concepts().filter(project=project, pk=concept_id).first()
    if concept is None:
        raise NotFound(f"This project has no concept {concept_id}.")
    return concept


def start_export(*, project: Project, user: User, what: str, format: str, **options: Any) -> Export:
    if jobs.pending_jobs().filter(project_id=project.pk, kind=job_kinds.EXPORT.name).count() >= MAX_UNDER_WAY:
        raise Conflict(
            "too_many", f"This project has {MAX_UNDER_WAY} exports under way. Wait for one to end."
        )
    kept = timedelta(hours=settings.VA_EXPORT_HOURS)
    export = Export.objects.create(
        project=project,
        job=jobs.enqueue(job_kinds.EXPORT, project_id=project.pk),
        created_by=user,
        what=what,
        format=format,
        options=options,
        expires_at=timezone.now() + kept,
    )
    jobs.enqueue(job_kinds.REMOVE_EXPORT, project_id=None, delay=kept, export=export.pk)
    audit.record("export.made", f"Exported the {what} of “{project.name}” as {format}", project_id=project.pk)
    return export
