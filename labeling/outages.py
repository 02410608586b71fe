"""Failures that are no fault of the request or the job, and that pass: a service is down, or a disk is full."""

import errno
import shutil

import botocore.exceptions
import kombu.exceptions
import psycopg.errors
import redis.exceptions
from django.conf import settings
from django.db import InterfaceError, OperationalError


class StorageFailing(Exception):
    """S3 answered that it has failed."""


class DiskFull(Exception):
    pass


class BackupRunning(Exception):
    pass


OUTAGES: dict[type[Exception], str] = {
    OperationalError: "The database is not answering.",
    InterfaceError: "The database is not answering.",
    redis.exceptions.ConnectionError: "Redis is not answering.",
    redis.exceptions.TimeoutError: "Redis is not answering.",
    kombu.exceptions.OperationalError: "Redis is not answering.",
    botocore.exceptions.ConnectionError: "Object storage is not answering.",
    botocore.exceptions.HTTPClientError: "Object storage is not answering.",
    botocore.exceptions.IncompleteReadError: "Object storage is not answering.",
    StorageFailing: "Object storage is failing. Its disk may be full.",
    DiskFull: "The server's disk is full.",
    BackupRunning: "Nothing is removed while a backup is being made.",
}


def spare_bytes() -> float:
    """What may still be stored on the disk of the embedded services, which crash if it fills."""
    if not settings.VA_DATA_DISK:
        return float("inf")
    return shutil.disk_usage(settings.VA_DATA_DISK).free - settings.VA_DISK_RESERVE_BYTES


def require_room(size: int) -> None:
    """What workers derive may use half of the reserve, so that an upload that was taken can be finished."""
    if size > spare_bytes() + settings.VA_DISK_RESERVE_BYTES / 2:
        raise DiskFull


def is_full_disk(error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    if isinstance(error, DiskFull) or isinstance(error.__cause__, psycopg.errors.DiskFull):
        return True
    return isinstance(error, OperationalError | StorageFailing) and spare_bytes() < 0


def cause_of(error: BaseException) -> str | None:
    """In the user's words. None if it is no outage."""
    if is_full_disk(error):
        return OUTAGES[DiskFull]
    return next((words for kind, words in OUTAGES.items() if isinstance(error, kind)), None)
