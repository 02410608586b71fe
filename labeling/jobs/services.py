"""Adding and cancelling jobs, inside the transaction that needs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from labeling.events import job_stopped
from labeling.jobs.models import PENDING, Dispatch, Job, JobStatus, Queue

# More would only be found idle: every worker that ends a job looks for the next.
MAX_WAKE_UPS = 32


@dataclass(frozen=True)
class JobKind:
    name: str
    queue: Queue
    priority: int = 5
    # Cancelling is for work that a person started and can start again.
    cancellable: bool = False


def enqueue(
    kind: JobKind,
    *,
    project_id: int | None,
    video_id: int | None = None,
    delay: timedelta = timedelta(0),
    **arguments: Any,
) -> Job:
    return enqueue_many(kind, [arguments], project_id=project_id, video_id=video_id, delay=delay)[0]


def enqueue_many(
    kind: JobKind,
    arguments: Sequence[dict[str, Any]],
    *,
    project_id: int | None,
    video_id: int | None = None,
    delay: timedelta = timedelta(0),
) -> list[Job]:
    jobs = Job.objects.bulk_create(
        Job(
            kind=kind.name,
            cancellable=kind.cancellable,
            project_id=project_id,
            video_id=video_id,
            arguments=each,
        )
        for each in arguments
    )
    Dispatch.objects.bulk_create(
        Dispatch(
            job=job,
            organization_id=job.organization_id,
            kind=kind.name,
            queue=kind.queue,
            priority=kind.priority,
            due_at=Now() + delay,
        )
        for job in jobs
    )
    if not delay:
        # If Redis is down the job is safe all the same, and the sweeper wakes a worker later.
        transaction.on_commit(lambda: wake(kind.queue, len(jobs)), robust=True)
    return jobs


def enqueue_once(
    kind: JobKind, *, project_id: int | None, delay: timedelta = timedelta(0), **arguments: Any
) -> None:
    """Enqueue, unless the same job is waiting: that one cannot start before this transaction ends."""
    same = Job.objects.filter(
        kind=kind.name, project_id=project_id, status=JobStatus.QUEUED, arguments=arguments
    )
    if Dispatch.objects.filter(job__in=same, lease=None).select_for_update(skip_locked=True).first() is None:
        enqueue(kind, project_id=project_id, delay=delay, **arguments)
    elif not delay:
        # A worker that looked meanwhile passed the locked row by.
        transaction.on_commit(lambda: wake(kind.queue), robust=True)


def wake(queue: str, workers: int = 1) -> None:
    """Tell workers to look for a job. The message names none, so a lost or repeated one does no harm."""
    for _ in range(min(workers, MAX_WAKE_UPS)):
        current_app.send_task("work", args=[queue], queue=queue, ignore_result=True, retry=False, expires=60)


def pending_jobs() -> QuerySet[Job]:
    return Job.objects.filter(status__in=PENDING)


def withdraw(jobs: QuerySet[Job]) -> None:
    """End jobs whose subject no longer needs them. A running one can save nothing more."""
    Dispatch.objects.filter(job__in=jobs).delete()
    jobs.filter(status__in=PENDING).update(status=JobStatus.CANCELLED, ended_at=timezone.now())


def withdraw_unstarted(jobs: QuerySet[Job]) -> bool:
    """Withdraw a job if no worker has ever begun it."""
    unstarted = (
        Dispatch.objects.filter(job__in=jobs, attempts=0, due_at__gt=Now()).select_for_update().first()
    )
    if unstarted:
        withdraw(Job.objects.filter(pk=unstarted.pk))
    return unstarted is not None


def stop(*, job: Job, status: JobStatus, error: str) -> None:
    """End a job without a result and tell its subject, unless it has ended already."""
    if Dispatch.objects.filter(job=job).delete()[0]:
        job.status, job.error, job.ended_at = status, error, timezone.now()
        job.save(update_fields=["status", "error", "ended_at"])
        job_stopped.send(Job, job=job)
