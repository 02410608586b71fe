"""The Celery app. Workers load the tasks; the web process sends them by name."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings

from va_project.serving import preflight

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "va_project.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("va", include=["workers.tasks.registry"])
app.conf.update(
    broker_url=settings.REDIS_URL,
    result_backend=settings.REDIS_URL,
    result_expires=120,
    result_backend_transport_options={"retry_policy": {"max_retries": 1}},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    # Keeps each process's connection pool open between tasks.
    CELERY_DB_REUSE_MAX=10**9,
    # In memory: the schedule needs no file.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep": {"task": "sweep", "schedule": 3.0, "options": {"queue": "interactive", "expires": 3}},
    },
)
app.set_default()


@signals.worker_init.connect
@signals.beat_init.connect
def _refuse_unless_fit(**_: Any) -> None:
    preflight.require(migrated=True)


@signals.beat_init.connect
def _show_beats(**_: Any) -> None:
    from labeling.jobs.presence import touch_heartbeat

    signals.after_task_publish.connect(lambda **_: touch_heartbeat(), weak=False)


@signals.setup_logging.connect
def _keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone if this signal has a receiver."""
