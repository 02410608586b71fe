"""Sending webhooks, without letting slow receivers take the worker's threads."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from django.conf import settings
from django.core.cache import cache

from labeling.exchange import guard, job_kinds, sending, webhooks
from labeling.jobs.claims import Claim
from labeling.jobs.models import Job
from workers.tasks.runner import job

# Of the worker's eight threads; the others stay free for what people wait for.
_senders = threading.BoundedSemaphore(3)
PAUSE = timedelta(seconds=1)


@contextmanager
def _turn(webhook: int) -> Iterator[bool]:
    """Whether this thread may send now. A receiver gets one request at a time, from all workers together."""
    key = f"webhook:{webhook}"
    longest_s = (guard.ADDRESSES_TRIED + 1) * settings.VA_WEBHOOK_TIMEOUT_SECONDS + 10
    with ExitStack() as held:
        if free := _senders.acquire(blocking=False):
            held.callback(_senders.release)
        if free := free and cache.add(key, True, longest_s):
            held.callback(cache.delete, key)
        yield free


@job(job_kinds.DELIVER)
def deliver(claim: Claim, webhook: int, retry: bool = False) -> None:
    with _turn(webhook) as may_send:
        with claim.scope():
            delivery = webhooks.next_due(webhook_id=webhook) if may_send else None
        attempt = delivery and sending.send(delivery)
        if delivery and attempt:
            with claim.scope():
                webhooks.save_attempt(delivery=delivery, attempt=attempt)
    # After a slow receiver, the others get their chance at the thread.
    quick = attempt and attempt["duration_s"] < PAUSE.total_seconds()
    with claim.finishing():
        if webhooks.next_due(webhook_id=webhook):
            webhooks.request_sending(webhook_id=webhook, delay=timedelta(0) if quick else PAUSE)
    with claim.scope():
        # The delivery log is the record; these rows would grow without end.
        Job.objects.filter(pk=claim.job.pk).delete()
