"""The two ways in which work reaches a worker: a durable job, or a call that a person waits for."""

import functools
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from celery import shared_task
from django.db import connection

from labeling import tracing
from labeling.errors import Refusal, refusal_for_outage
from labeling.jobs import claims, services
from labeling.jobs.claims import Claim, JobFailed, LeaseLost
from labeling.organizations.quotas import OverQuota
from labeling.organizations.tenancy import acting_for, scope
from labeling.outages import OUTAGES, cause_of
from workers.tasks import stopping

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(seconds=5)
# No job is meant to take this long, so the process is taken to be stuck and is replaced.
JOB_TIME_LIMIT_S = 24 * 3600
# Jobs may take only so many of a threaded worker's threads: the rest answer the calls that people wait for.
_job_threads = threading.Semaphore(6)


@dataclass
class Batch:
    """The job that a worker took, and any more that it has taken to do along with it."""

    first: Claim
    held: list[Claim] = field(default_factory=list)

    def claims(self, *, for_seconds: float) -> Iterator[Claim]:
        """The first job, then more like it for as long as they are next in turn."""
        deadline = time.monotonic() + for_seconds
        yield self.first
        while time.monotonic() < deadline and not stopping.begun():
            if not (more := claims.claim(self.first.queue, beside=self.first)):
                return
            self.held.append(more)
            yield more


_handlers: dict[str, Callable[[Batch], None]] = {}


def batch_job(kind: services.JobKind) -> Callable[[Callable[[Batch], None]], Any]:
    return lambda handler: _handlers.setdefault(kind.name, handler)


def job(kind: services.JobKind) -> Callable[[Callable[..., None]], Any]:
    """Handle a kind of job. The handler gets the claim and the job's arguments, and ends in `claim.finishing()`."""
    return lambda handler: batch_job(kind)(lambda batch: handler(batch.first, **batch.first.job.arguments))


@contextmanager
def settling(*held: Claim) -> Iterator[None]:
    """Turn an error into these jobs' failure or their next attempt."""
    try:
        yield
    except Exception as error:
        outage = isinstance(error, tuple(OUTAGES))
        cause = cause_of(error)
        if outage:
            logger.warning("Jobs %s wait: %s (%s)", [claim.job.pk for claim in held], cause, error)
        elif not isinstance(error, LeaseLost | JobFailed | OverQuota):
            logger.exception("Jobs %s failed", [claim.job.pk for claim in held])
        for claim in held:
            if claim.ended:
                continue
            if isinstance(error, JobFailed | OverQuota):
                claim.fail(str(error))
            elif outage or claim.attempt < claims.MAX_ATTEMPTS:
                claim.put_back(delay=RETRY_AFTER, counts=not outage, cause=cause or "")
            else:
                unexpected = f"An unexpected {type(error).__name__} stopped this job."
                claim.fail(cause or f"{unexpected} The worker's log has the details.")


@contextmanager
def _renewing(held: list[Claim]) -> Iterator[None]:
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(claims.LEASE.total_seconds() / 6):
            try:
                running = [claim for claim in held if not claim.ended]
                if stopping.overdue():
                    # The handler finds its lease lost at its next step, and ends.
                    for claim in running:
                        claim.put_back(delay=timedelta(0), counts=False)
                else:
                    claims.renew(running)
            except tuple(OUTAGES) as error:
                logger.warning("A lease could not be renewed: %s", error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


@shared_task(name="work", ignore_result=True, time_limit=JOB_TIME_LIMIT_S)
def work(queue: str) -> None:
    if stopping.begun() or not _job_threads.acquire(blocking=False):
        return
    try:
        if first := claims.claim(queue):
            _run(first)
        more = first and claims.due().filter(queue=queue).exists()
    finally:
        _job_threads.release()
        connection.close()
    if more:
        services.wake(queue)


def _run(first: Claim) -> None:
    batch = Batch(first, [first])
    with (
        tracing.traced(**first.ids),
        acting_for(first.job.organization_id),
        _renewing(batch.held),
        settling(first),
    ):
        if first.attempt > claims.MAX_ATTEMPTS:
            raise JobFailed(
                f"This job stopped its worker {claims.MAX_ATTEMPTS} times. The input may be damaged."
            )
        _handlers[first.job.kind](batch)


@shared_task(name="sweep", ignore_result=True)
def sweep() -> None:
    """Wake workers for jobs whose message was lost, whose lease has lapsed or whose time has come."""
    try:
        for queue in claims.due().values_list("queue", flat=True).distinct():
            services.wake(queue)
    finally:
        connection.close()


def call(handler: Callable[..., Any]) -> Callable[..., Any]:
    """Answer `labeling.interactive.call` under the handler's name, in the caller's organization."""

    def reply(organization_id: int, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            with scope(organization_id):
                return {"value": handler(**arguments)}
        except Exception as error:
            if not (refusal := error if isinstance(error, Refusal) else refusal_for_outage(error)):
                raise
            return {
                "refusal": refusal.get_codes(),
                "detail": str(refusal.detail),
                "status": refusal.status_code,
            }
        finally:
            connection.close()

    @shared_task(name=handler.__name__, typing=False)
    @functools.wraps(handler)
    def answer(organization_id: int, request_id: str, /, **arguments: Any) -> dict[str, Any]:
        began = time.monotonic()
        with tracing.traced(request_id=request_id, organization_id=organization_id, call=handler.__name__):
            try:
                return reply(organization_id, arguments)
            finally:
                logger.info("Call ended", extra={"facts": {"seconds": round(time.monotonic() - began, 3)}})

    return handler
