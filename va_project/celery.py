"""The Celery app. Workers load the tasks; the web process sends them by name."""

import os

from celery import Celery
from django.conf import settings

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
    beat_schedule={
        "sweep": {"task": "sweep", "schedule": 3.0, "options": {"queue": "interactive", "expires": 3}},
    },
)
app.set_default()
