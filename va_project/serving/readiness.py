"""Whether the services that a web process needs are answering. Workers are left out: they may scale to zero."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from django.conf import settings
from django.db import connection

from labeling import storage
from labeling.jobs import statistics
from va_project.serving import preflight

logger = logging.getLogger(__name__)

PATIENCE_S = 3
FRESH_FOR_S = 1
_migrated = threading.Event()


def _database() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def _migrations() -> bool:
    if not _migrated.is_set() and preflight.is_migrated():
        _migrated.set()
    return _migrated.is_set()


CHECKS: dict[str, Callable[[], object]] = {
    "database": _database,
    "migrations": _migrations,
    "redis": lambda: statistics.client().ping(),
    "storage": lambda: storage.client().head_bucket(Bucket=settings.S3_BUCKET),
}
_threads = ThreadPoolExecutor(len(CHECKS))
_latest: dict[str, tuple[float, Future[bool]]] = {}
_lock = threading.Lock()


def _passes(name: str) -> bool:
    try:
        return bool(CHECKS[name]())
    except Exception as error:
        logger.warning("The %s check failed: %s", name, error)
        return False
    finally:
        connection.close()


def states() -> dict[str, bool]:
    """Callers share each check, so neither a service that hangs nor a flood of probes uses up threads."""
    with _lock:
        now = time.monotonic()
        for name in CHECKS:
            if name not in _latest or (_latest[name][1].done() and now > _latest[name][0] + FRESH_FOR_S):
                _latest[name] = now, _threads.submit(_passes, name)
        running = dict(_latest)
    for began, check in running.values():
        wait([check], max(0, began + PATIENCE_S - time.monotonic()))
    return {name: check.done() and check.result() for name, (_, check) in running.items()}
