"""A worker that was told to stop takes no more jobs, and after a grace period hands back those that it has."""

import ctypes
import mmap
import time
from typing import Any

from celery.signals import worker_shutting_down
from django.conf import settings

# The signal reaches the worker's own process alone. Its children share this memory with it.
_deadline = ctypes.c_double.from_buffer(mmap.mmap(-1, ctypes.sizeof(ctypes.c_double)))


@worker_shutting_down.connect
def _begin(**_: Any) -> None:
    _deadline.value = _deadline.value or time.monotonic() + settings.VA_STOP_GRACE_SECONDS


def begun() -> bool:
    return _deadline.value > 0


def overdue() -> bool:
    return begun() and time.monotonic() >= _deadline.value
