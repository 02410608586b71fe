"""The S3 bucket. Keys given here are relative to the organization in scope."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO
from urllib.parse import quote, urlencode

import boto3
from botocore.auth import SIGV4_TIMESTAMP, S3SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.config import Config
from botocore.credentials import Credentials
from django.conf import settings
from django.db import connection, transaction
from django.http import HttpRequest
from django.http.request import split_domain_port

from labeling import outages
from labeling.organizations.tenancy import current_organization

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

URL_LIFETIME_S = 24 * 3600
BLOCK_BYTES = 4 * 2**20
ROOT = "organizations/"
# The PostgreSQL advisory lock that a backup holds, so that no object that its snapshot names goes missing.
BACKUP_LOCK = 0x56414255


@cache
def client() -> "S3Client":
    made = boto3.Session().client(
        "s3",
        endpoint_url=settings.S3_ENDPOINT_URL,
        region_name=settings.S3_REGION,
        aws_access_key_id=settings.S3_ACCESS_KEY_ID,
        aws_secret_access_key=settings.S3_SECRET_ACCESS_KEY,
        config=Config(
            signature_version="s3v4",
            s3={"addressing_style": "path"},
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
            retries={"mode": "standard", "max_attempts": 2},
            connect_timeout=5,
            max_pool_connections=32,
        ),
    )
    made.meta.events.register("after-call.s3", _raise_if_failing)
    return made


def _raise_if_failing(http_response: Any, parsed: dict[str, Any], **_: Any) -> None:
    if http_response.status_code >= 500:
        raise outages.StorageFailing(parsed.get("Error"))


def address(key: str) -> Any:
    """The Bucket and Key arguments of an S3 call."""
    organization = current_organization()
    if organization is None:
        raise RuntimeError("Objects can be reached only inside an organization's scope.")
    return {"Bucket": settings.S3_BUCKET, "Key": f"{ROOT}{organization}/{key}"}


def put(key: str, content: bytes, content_type: str = "application/octet-stream") -> None:
    outages.require_room(len(content))
    client().put_object(**address(key), Body=content, ContentType=content_type)


def put_file(key: str, path: Path, content_type: str) -> None:
    outages.require_room(path.stat().st_size)
    client().upload_file(str(path), **address(key), ExtraArgs={"ContentType": content_type})


def get(key: str) -> bytes:
    return client().get_object(**address(key))["Body"].read()


def keys_in(prefix: str) -> list[str]:
    bucket, full = address(prefix).values()
    pages = client().get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=full)
    return [prefix + item["Key"].removeprefix(full) for page in pages for item in page.get("Contents", [])]


def keys_after(prefix: str, after: str) -> list[str]:
    """The next page of them, in order."""
    bucket, full = address(prefix).values()
    page = client().list_objects_v2(Bucket=bucket, Prefix=full, StartAfter=address(after)["Key"])
    return [prefix + item["Key"].removeprefix(full) for item in page.get("Contents", [])]


@contextmanager
def _between_backups() -> Iterator[None]:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock_shared(%s)", [BACKUP_LOCK])
        if not cursor.fetchone()[0]:
            raise outages.BackupRunning
        yield


def _delete_page(full_keys: list[str]) -> None:
    if full_keys:
        reply = client().delete_objects(
            Bucket=settings.S3_BUCKET, Delete={"Objects": [{"Key": key} for key in full_keys], "Quiet": True}
        )
        if reply.get("Errors"):
            raise OSError(f"Object storage refused to delete: {reply['Errors'][0]}")


@_between_backups()
def delete(keys: list[str]) -> None:
    """At most a page of them."""
    _delete_page([address(key)["Key"] for key in keys])


@_between_backups()
def delete_folder(prefix: str) -> None:
    """Remove every object, and every unfinished upload, whose key starts with `prefix`."""
    bucket, full = address(prefix).values()
    for page in client().get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=full):
        _delete_page([item["Key"] for item in page.get("Contents", [])])
    for uploads in client().get_paginator("list_multipart_uploads").paginate(Bucket=bucket, Prefix=full):
        for upload in uploads.get("Uploads", []):
            client().abort_multipart_upload(Bucket=bucket, Key=upload["Key"], UploadId=upload["UploadId"])


class _RangedReader(io.RawIOBase):
    """A seekable view of an object that holds a few blocks of it at a time."""

    def __init__(self, key: str, size: int) -> None:
        where = address(key)

        @lru_cache(maxsize=4)
        def block(number: int) -> memoryview:
            span = f"bytes={number * BLOCK_BYTES}-{min(size, (number + 1) * BLOCK_BYTES) - 1}"
            return memoryview(client().get_object(**where, Range=span)["Body"].read())

        self.block, self.size, self.position = block, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = max(0, offset + (0, self.position, self.size)[whence])
        return self.position

    def readinto(self, buffer: Any) -> int:
        if self.position >= self.size:
            return 0
        number, start = divmod(self.position, BLOCK_BYTES)
        piece = self.block(number)[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self.position += len(piece)
        return len(piece)


def open_object(key: str, size: int) -> BinaryIO:
    return io.BufferedReader(_RangedReader(key, size))


def endpoint_on(host: str) -> str:
    """For those who know the server by this name."""
    return settings.S3_PUBLIC_URL.format(host=host).rstrip("/")


def public_endpoint(request: HttpRequest) -> str:
    return endpoint_on(split_domain_port(request.get_host())[0])


class _HourlySigner(S3SigV4QueryAuth):
    """Dates a signature at the start of the hour, so that a URL repeats and browsers can cache it."""

    def _modify_request_before_signing(self, request: AWSRequest) -> None:
        request.context["timestamp"] = datetime.now(UTC).replace(minute=0, second=0).strftime(SIGV4_TIMESTAMP)
        super()._modify_request_before_signing(request)  # type: ignore[misc]


def signed_url(endpoint: str, key: str, method: str = "GET", **query: str | int) -> str:
    """A URL that lets its holder make this one kind of request for a day."""
    bucket, full = address(key).values()
    url = f"{endpoint}/{bucket}/{quote(full)}?{urlencode(query, quote_via=quote)}"
    return _sign(method, url.rstrip("?"), datetime.now(UTC).strftime("%F %H"))


@lru_cache(maxsize=20_000)
def _sign(method: str, url: str, hour: str) -> str:
    request = AWSRequest(method, url)
    credentials = Credentials(settings.S3_ACCESS_KEY_ID, settings.S3_SECRET_ACCESS_KEY)
    _HourlySigner(credentials, "s3", settings.S3_REGION, URL_LIFETIME_S).add_auth(request)
    return str(request.url)
