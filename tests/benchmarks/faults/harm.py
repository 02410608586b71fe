"""The faults. Each strikes only a process that this installation's `va up` started."""

import signal
import time
from contextlib import suppress
from functools import partial

import psutil
import redis

S3_AWAY_S = 8


def service(stack, mark):
    """Waits for it if it is being started again."""
    while True:
        for child in psutil.Process(stack.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if mark in " ".join(child.cmdline()).replace(str(stack.home), ""):
                    return child
        time.sleep(0.2)


def kill(mark, stack):
    leader = service(stack, mark)
    for process in [leader, *leader.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def empty_redis(stack):
    redis.Redis.from_url(stack.services["REDIS_URL"]).flushall()


def freeze_s3(stack):
    garage = service(stack, "bin/garage")
    garage.send_signal(signal.SIGSTOP)
    time.sleep(S3_AWAY_S)
    garage.send_signal(signal.SIGCONT)


def stop_s3(stack):
    """Keeps it down, though `va up` starts it again and again."""
    until = time.monotonic() + S3_AWAY_S
    while time.monotonic() < until:
        kill("bin/garage", stack)


# With how many of the fifty each is.
FAULTS = {
    "web": (partial(kill, "gunicorn"), 7),
    "interactive": (partial(kill, "--queues=interactive"), 5),
    "io": (partial(kill, "--queues=io"), 5),
    "bulk": (partial(kill, "--queues=bulk"), 5),
    "transcode": (partial(kill, "--queues=transcode"), 4),
    "postgres": (partial(kill, "bin/postgres"), 8),
    "redis_emptied": (empty_redis, 6),
    "redis": (partial(kill, "redis-server"), 3),
    "s3_frozen": (freeze_s3, 3),
    "s3_stopped": (stop_s3, 4),
}
