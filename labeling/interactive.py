"""Calls that a person waits for, answered by a worker that keeps the models warm. Each is safe to repeat."""

import time
import uuid
from contextlib import suppress
from typing import Any

from celery import current_app
from celery.exceptions import TimeoutError as NoReply
from django.conf import settings
from django.core.cache import cache

from labeling import tracing
from labeling.errors import Refusal, Unavailable
from labeling.organizations.tenancy import current_organization

# Calls may have been lost if this key changes: a worker has come or gone, or Redis was emptied.
GENERATION = "interactive:generation"


def worker_changed() -> None:
    cache.delete(GENERATION)


def _generation() -> object:
    return cache.get_or_set(GENERATION, uuid.uuid4, timeout=None)


def call(task: str, **arguments: Any) -> Any:
    reply = _reply(task, arguments, time.monotonic() + settings.VA_INTERACTIVE_TIMEOUT_SECONDS)
    if "refusal" in reply:
        refusal = Refusal(reply["refusal"], reply["detail"])
        refusal.status_code = reply["status"]
        raise refusal
    return reply["value"]


def _reply(task: str, arguments: dict[str, Any], deadline: float) -> dict[str, Any]:
    while (left := deadline - time.monotonic()) > 0:
        sent_to = _generation()
        pending = current_app.send_task(
            task,
            args=[current_organization(), tracing.request_id()],
            kwargs=arguments,
            queue="interactive",
            expires=left,
        )
        try:
            while True:
                with suppress(NoReply):
                    return pending.get(timeout=1)
                if time.monotonic() > deadline or _generation() != sent_to:
                    break
        finally:
            pending.forget()
    raise Unavailable("no_worker", "No worker answered in time. Try again shortly.")
