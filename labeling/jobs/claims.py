"""A worker's hold on a job: a lease that it renews, and loses if it dies or the job is cancelled."""

import logging
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Now

from labeling.jobs import services, statistics
from labeling.jobs.models import Dispatch, Job, JobStatus, Turn
from labeling.organizations.models import Organization
from labeling.organizations.tenancy import scope

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 3
REPORT_EVERY_S = 1.0


class JobFailed(Exception):
    """The job cannot succeed. The message is shown to users."""


class LeaseLost(Exception):
    """The job was cancelled, or another worker has it now."""


@dataclass
class Claim:
    job: Job
    queue: str
    lease: uuid.UUID
    attempt: int
    ended: bool = False
    reported_at: float = 0
    taken_at: float = field(default_factory=time.monotonic)

    @property
    def ids(self) -> dict[str, Any]:
        job = self.job
        return {"request_id": job.request_id, "job_id": job.pk, "organization_id": job.organization_id}

    @property
    def held(self) -> QuerySet[Dispatch]:
        return Dispatch.objects.filter(pk=self.job.pk, lease=self.lease)

    def scope(self) -> Any:
        return scope(self.job.organization_id)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that commits only while the lease is held."""
        with self.scope():
            yield
            # Locked last, since requests lock a job's subject before its dispatch row.
            if not self.held.update(due_at=Now() + LEASE):
                raise LeaseLost

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction that saves the job's work and ends it, so that work is saved exactly once."""
        with self.scope():
            yield
            if not self.held.delete()[0]:
                raise LeaseLost
            Job.objects.filter(pk=self.job.pk).update(
                status=JobStatus.DONE, progress=1, result=self.job.result, ended_at=Now()
            )
        self._end("done")

    def report(self, progress: float) -> None:
        if time.monotonic() - self.reported_at >= REPORT_EVERY_S:
            self.reported_at = time.monotonic()
            with self.scope():
                if not self.held.update(due_at=Now() + LEASE):
                    raise LeaseLost
                Job.objects.filter(pk=self.job.pk).update(progress=progress)

    def fail(self, error: str) -> None:
        with self.scope():
            if self.held.select_for_update().first():
                services.stop(job=self.job, status=JobStatus.FAILED, error=error)
        self._end("failed")

    def put_back(self, *, delay: timedelta, counts: bool, cause: str = "") -> None:
        """Let the job run again later. An outage is not the job's fault, so it need not count."""
        with self.scope():
            if self.held.update(lease=None, due_at=Now() + delay, attempts=self.attempt - (not counts)):
                Job.objects.filter(pk=self.job.pk).update(status=JobStatus.QUEUED, error=cause)
        self._end("retried" if counts else "postponed")

    def _end(self, outcome: str) -> None:
        self.ended = True
        seconds = round(time.monotonic() - self.taken_at, 3)
        facts: dict[str, Any] = {
            "queue": self.queue,
            "kind": self.job.kind,
            "outcome": outcome,
            "seconds": seconds,
        }
        statistics.record(**facts)
        logger.info("Job %s", outcome, extra={"facts": self.ids | facts | {"attempt": self.attempt}})


def due() -> QuerySet[Dispatch]:
    """A deleted organization's jobs rest until it is restored or its purge is due."""
    resting = Organization.objects.filter(deleted_at__gt=Now() - timedelta(days=settings.VA_UNDO_DAYS))
    return Dispatch.objects.filter(due_at__lte=Now()).exclude(organization__in=resting)


def claim(queue: str, *, beside: Claim | None = None) -> Claim | None:
    """Take the most urgent job of the organization whose turn it is.

    With `beside`, take that job only if it can share a batch with the one held. A job that is being
    tried again runs alone, so that an input that crashes the worker takes no others with it.
    """
    waiting = due().filter(queue=queue)
    served_at = Turn.objects.filter(organization=OuterRef("pk"), queue=queue).values("served_at")
    in_turn = (
        Organization.objects.filter(Exists(waiting.filter(organization=OuterRef("pk"))))
        .alias(served_at=Subquery(served_at))
        .order_by(F("served_at").asc(nulls_first=True))
        .values_list("pk", flat=True)
    )
    for organization in in_turn:
        with scope(organization):
            rows = waiting.filter(organization=organization).order_by("priority", "job_id")
            row = rows.select_related("job").select_for_update(skip_locked=True, of=["self"]).first()
            if row is None:
                continue
            if beside and not _can_join(row, beside):
                return None
            taken = Claim(row.job, queue, uuid.uuid4(), row.attempts + 1, reported_at=time.monotonic())
            Dispatch.objects.filter(pk=row.pk).update(
                lease=taken.lease, attempts=taken.attempt, due_at=Now() + LEASE
            )
            Job.objects.filter(pk=row.pk).update(status=JobStatus.RUNNING, error="")
            Turn.objects.bulk_create(
                [Turn(organization_id=organization, queue=queue, served_at=Now())],
                update_conflicts=True,
                unique_fields=["organization", "queue"],
                update_fields=["served_at"],
            )
            return taken
    return None


def _can_join(row: Dispatch, held: Claim) -> bool:
    first_tries = row.attempts == 0 and held.attempt == 1
    alike = all(
        getattr(row.job, name) == getattr(held.job, name)
        for name in ("organization_id", "project_id", "kind")
    )
    return first_tries and alike


def renew(claims: list[Claim]) -> None:
    for each in claims:
        each.held.update(due_at=Now() + LEASE)


@transaction.atomic
def release_all() -> None:
    """Free every lease at once. For a start at which no worker can be running."""
    Dispatch.objects.exclude(lease=None).update(lease=None, due_at=Now(), attempts=F("attempts") - 1)
