"""Calls that a person waits for, answered by a worker that keeps the models warm."""

from typing import Any

from celery import current_app
from celery.exceptions import TimeoutError as NoReply
from django.conf import settings

from labeling.errors import Refusal, Unavailable
from labeling.organizations.tenancy import current_organization


def call(task: str, **arguments: Any) -> Any:
    timeout = settings.VA_INTERACTIVE_TIMEOUT_SECONDS
    pending = current_app.send_task(
        task, args=[current_organization()], kwargs=arguments, queue="interactive", expires=timeout
    )
    try:
        reply = pending.get(timeout=timeout)
    except NoReply:
        raise Unavailable("no_worker", "No worker answered in time. Try again shortly.") from None
    finally:
        pending.forget()
    if "refusal" in reply:
        raise Refusal(**reply["refusal"])
    return reply["value"]
