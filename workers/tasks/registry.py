"""Imported by every worker: it registers the tasks, and announces the worker once its models are warm."""

import logging
import threading
import time
from contextlib import suppress
from typing import Any

import numpy as np
from celery import current_app
from celery.signals import worker_process_init, worker_ready, worker_shutdown
from django.conf import settings

from labeling import interactive
from labeling.jobs import presence
from labeling.jobs.models import Queue
from labeling.outages import OUTAGES
from workers.encoders import load_encoder
from workers.tasks import (  # noqa: F401
    cameras,
    classifiers,
    detector_training,
    detector_uses,
    drafts,
    embedding,
    exchange_buckets,
    exchange_files,
    exchange_webhooks,
    following,
    frames,
    importing,
    masks,
    monitoring,
    purging,
    sampling,
    search,
    track_review,
    videos,
)

logger = logging.getLogger(__name__)


@worker_shutdown.connect
def _have_calls_resent(**_: Any) -> None:
    if Queue.INTERACTIVE in current_app.amqp.queues.consume_from:
        with suppress(*OUTAGES):
            interactive.worker_changed()


def _serve() -> None:
    queues = set(current_app.amqp.queues.consume_from)
    _have_calls_resent()
    if queues & {Queue.INTERACTIVE, Queue.BULK}:
        import torch  # noqa: F401  (drafts and scores use its kernels)

        encoder = load_encoder(settings.VA_ENCODERS[0], None)
        if Queue.INTERACTIVE in queues:
            encoder.embed_texts(["a clip"])
        if Queue.BULK in queues:
            encoder.embed_clips([np.zeros((1, 224, 224, 3), np.uint8)])
    while True:
        presence.touch_heartbeat()
        try:
            presence.announce(queues)
        except tuple(OUTAGES) as error:
            logger.warning("Redis is unavailable: %s", error)
        time.sleep(presence.ANNOUNCE_EVERY_S)


@worker_process_init.connect
def _child_started(**_: Any) -> None:
    threading.Thread(target=_serve, daemon=True).start()


@worker_ready.connect
def _worker_started(sender: Any, **_: Any) -> None:
    # A prefork worker's own process runs no task, and must not load a model that its children would inherit.
    if not sender.pool.uses_semaphore:
        _child_started()
