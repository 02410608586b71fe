"""Listing a customer's bucket and copying from it. Its failures are told apart from those of VA's own storage."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from boto3.s3.transfer import TransferConfig
from botocore.exceptions import BotoCoreError, ClientError
from botocore.parsers import ResponseParserError
from django.conf import settings
from urllib3.exceptions import HTTPError

from labeling import storage
from labeling.catalog import uploads
from labeling.exchange import guard
from labeling.exchange.encryption import SecretUnreadable, decrypt
from labeling.exchange.models import Bucket

KEYS_A_PAGE = 1000
MAX_NAME = 1000
VIDEO_ENDINGS = {
    *(".3gp", ".asf", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"),
    *(".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".webm", ".wmv"),
}
CAUSES = {
    "NoSuchBucket": "There is no such bucket.",
    "InvalidAccessKeyId": "The access key is unknown.",
    "SignatureDoesNotMatch": "The secret access key is wrong.",
    "AccessDenied": "Access was denied. Check the key, its secret, and that it may list and read the prefix.",
    "AuthorizationHeaderMalformed": "The region is wrong.",
    "PermanentRedirect": "The bucket is at another endpoint or in another region.",
    "NoSuchKey": "It was removed during the sync.",
    "InvalidObjectState": "It is archived. Restore it first.",
}


class BucketFailed(Exception):
    """The message is shown to users."""


class Refused(BucketFailed):
    """This request will not succeed, but one for another object may."""


class Listed(NamedTuple):
    key: str
    etag: str
    size: int


@contextmanager
def _naming_causes() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = str(error.response.get("Error", {}).get("Code"))
        raise Refused(CAUSES.get(code, f"The endpoint answered with the error {code[:100]!r}.")) from error
    except (BotoCoreError, HTTPError) as error:
        cause = getattr(error, "kwargs", {}).get("error", error)
        while cause.args and isinstance(cause.args[-1], Exception):
            cause = cause.args[-1]
        refused = isinstance(cause, guard.AddressRefused)
        raise BucketFailed(
            str(cause) if refused else f"The connection to the endpoint failed: {cause}"
        ) from error
    except SecretUnreadable as error:
        raise BucketFailed(str(error)) from error
    except (ResponseParserError, KeyError, ValueError) as error:
        raise BucketFailed("The endpoint does not answer as S3 does.") from error


def is_video(name: str) -> bool:
    """Hidden files and folders are left out, as `va upload` leaves them out."""
    path = PurePosixPath(name)
    hidden = any(part.startswith(".") for part in path.parts)
    return path.suffix.lower() in VIDEO_ENDINGS and not hidden and not name.endswith("/")


class _Download:
    def __init__(self, body: Any, on_read: Callable[[], None]) -> None:
        self.body, self.on_read, self.size = body, on_read, 0

    def read(self, size: int | None = None) -> bytes:
        self.on_read()
        with _naming_causes():
            piece = self.body.read(size)
        self.size += len(piece)
        return piece


class BucketReader:
    def __init__(self, bucket: Bucket) -> None:
        self.bucket = bucket
        with _naming_causes():
            self.client = guard.s3_client(
                endpoint_url=bucket.endpoint_url,
                region=bucket.region,
                key_id=decrypt(bucket.encrypted_key_id),
                secret=decrypt(bucket.encrypted_secret),
            )

    def close(self) -> None:
        self.client.close()

    def pages(self, *, after: str) -> Iterator[list[Listed]]:
        """The objects below the prefix whose keys follow `after`, in order of key."""
        start: Any = {"StartAfter": after} if after else {}
        listing = self.client.get_paginator("list_objects_v2").paginate(
            Bucket=self.bucket.name,
            Prefix=self.bucket.prefix,
            PaginationConfig={"PageSize": KEYS_A_PAGE},
            **start,
        )
        with _naming_causes():
            for page in listing:
                # Any web page in XML would otherwise pass for an empty bucket.
                if "IsTruncated" not in page:
                    raise KeyError("IsTruncated")
                yield [Listed(each["Key"], each["ETag"], each["Size"]) for each in page.get("Contents", [])]

    def copy(self, source: Listed, *, to: str, on_read: Callable[[], None]) -> int:
        """Stream an object into VA's bucket, and give its size."""
        if len(source.key.removeprefix(self.bucket.prefix)) > MAX_NAME or "\0" in source.key:
            raise Refused(f"A video's name may have at most {MAX_NAME:,} characters, and no null character.")
        with _naming_causes():
            reply = self.client.get_object(Bucket=self.bucket.name, Key=source.key)
            size = reply["ContentLength"]
        with closing(reply["Body"]) as body:
            if size > settings.VA_MAX_UPLOAD_BYTES:
                raise Refused(f"It has {size:,} bytes; the limit is {settings.VA_MAX_UPLOAD_BYTES:,}.")
            download: Any = _Download(body, on_read)
            part_size = max(uploads.MIN_PART_BYTES, math.ceil(size / uploads.MAX_PARTS))
            storage.client().upload_fileobj(
                download,
                **storage.address(to),
                ExtraArgs={"ContentType": uploads.content_type(source.key)},
                Config=TransferConfig(multipart_chunksize=part_size, use_threads=False),
            )
        return download.size
