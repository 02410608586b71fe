"""Which queues have a worker that is ready."""

from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from django.core.cache import cache

from labeling.jobs.models import Queue

ANNOUNCE_EVERY_S = 2


def announce(queues: Iterable[str]) -> None:
    cache.set_many({f"worker:{queue}": True for queue in queues}, timeout=5 * ANNOUNCE_EVERY_S)


def touch_heartbeat() -> None:
    """For the probes of a process that listens on no port."""
    if settings.VA_HEARTBEAT_FILE:
        Path(settings.VA_HEARTBEAT_FILE).touch()


def unserved_queues() -> list[str]:
    served = cache.get_many([f"worker:{queue}" for queue in Queue.values])
    return [queue for queue in Queue.values if f"worker:{queue}" not in served]
