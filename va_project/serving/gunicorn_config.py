"""Read by gunicorn before it loads the app."""

import fcntl
import logging
import os
import shutil
import tempfile
from typing import Any

# Each process counts requests in a file here, and a scrape adds them up.
_counts = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="va-metrics-")
# systemd's cleaning of old temporary files passes a locked folder by.
fcntl.flock(os.open(_counts, os.O_RDONLY), fcntl.LOCK_SH)


def on_starting(server: Any) -> None:
    """Send gunicorn's own messages through the app's formatter."""
    own = logging.getLogger("gunicorn.error")
    own.handlers, own.propagate = [], True


def on_exit(server: Any) -> None:
    shutil.rmtree(_counts, ignore_errors=True)
