"""The bucket's part of a backup. An entry's comment is the object's content type."""

import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO
from types import SimpleNamespace
from typing import Any, TypeVar
from zipfile import ZipFile, ZipInfo

from boto3.s3.transfer import TransferConfig
from django.conf import settings

from labeling import storage
from va_project.backups.tables import CHUNK_BYTES, Unusable

FOLDER = "objects/"
# Most objects are thumbnails, whose time goes on the round trip.
AT_ONCE = 16

T = TypeVar("T")
R = TypeVar("R")


def _overlapped(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """As `Executor.map`, but it holds only a few items at a time."""
    begun: deque[Future[R]] = deque()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > AT_ONCE:
                yield begun.popleft().result()
        yield from (each.result() for each in begun)


def _listed() -> Iterator[Any]:
    pages = storage.client().get_paginator("list_objects_v2")
    for page in pages.paginate(Bucket=settings.S3_BUCKET, Prefix=storage.ROOT):
        yield from page.get("Contents", [])


def _get(key: str) -> Any:
    return storage.client().get_object(Bucket=settings.S3_BUCKET, Key=key)


def _get_if_small(listed: Any) -> tuple[str, Any]:
    """A large object is fetched in its turn: its connection would time out while it waited."""
    if listed["Size"] > CHUNK_BYTES:
        return listed["Key"], None
    reply = _get(listed["Key"])
    return listed["Key"], reply | {"Body": BytesIO(reply["Body"].read())}


def save(archive: ZipFile, advance: Callable[[int], None]) -> None:
    for key, fetched in _overlapped(_get_if_small, _listed()):
        reply = fetched or _get(key)
        entry = ZipInfo(FOLDER + key, reply["LastModified"].timetuple()[:6])
        entry.file_size, entry.comment = reply["ContentLength"], reply.get("ContentType", "").encode()
        with archive.open(entry, "w") as file:
            shutil.copyfileobj(reply["Body"], file, CHUNK_BYTES)
        advance(entry.file_size)


def entries(archive: ZipFile) -> dict[str, ZipInfo]:
    """By key."""
    return {
        entry.filename.removeprefix(FOLDER): entry
        for entry in archive.infolist()
        if entry.filename.startswith(FOLDER + storage.ROOT)
    }


def load(archive: ZipFile, advance: Callable[[int], None]) -> None:
    wanted = entries(archive)
    # Those of a restore that was cut short may stay. Others would be taken for the objects of new rows.
    if stranger := next((each["Key"] for each in _listed() if each["Key"] not in wanted), None):
        raise Unusable(
            f"The bucket holds another installation's objects, such as {stranger}. Name an empty one."
        )

    def put(key: str) -> int:
        entry, client = wanted[key], storage.client()
        kind: Any = {"ContentType": entry.comment.decode() or "application/octet-stream"}
        if entry.file_size <= CHUNK_BYTES:
            client.put_object(Bucket=settings.S3_BUCKET, Key=key, Body=archive.read(entry), **kind)
            return entry.file_size
        parts = TransferConfig(multipart_chunksize=max(8 * 2**20, entry.file_size // 9000), use_threads=False)
        with archive.open(entry) as file:
            # Without `seek`, which would read the entry over again and skip its checksum.
            stream: Any = SimpleNamespace(read=file.read)
            client.upload_fileobj(stream, settings.S3_BUCKET, key, ExtraArgs=kind, Config=parts)
        return entry.file_size

    for size in _overlapped(put, wanted):
        advance(size)
