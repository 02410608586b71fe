"""Multipart uploads that go from the client straight to S3, which also remembers the parts it has."""

import math
import mimetypes
import uuid
from datetime import timedelta

from botocore.exceptions import ClientError
from django.conf import settings

from labeling import outages, storage
from labeling.catalog import ingest, job_kinds, usage
from labeling.catalog.models import Project, Purpose, Upload
from labeling.catalog.selectors import live_videos
from labeling.errors import Conflict, NoRoom, TooLarge
from labeling.jobs import services as jobs
from labeling.organizations import quotas
from labeling.organizations.models import User

MIN_PART_BYTES = 8 * 2**20
MAX_PARTS = 10_000
ANNOTATIONS_KEPT = timedelta(days=1)


def part_size(upload: Upload) -> int:
    return max(MIN_PART_BYTES, math.ceil(upload.size / MAX_PARTS))


def part_count(upload: Upload) -> int:
    return math.ceil(upload.size / part_size(upload))


def begin(
    *, project: Project, user: User, name: str, size: int, fingerprint: str, purpose: str, sha256: str = ""
) -> tuple[Upload, list[int]]:
    """Start an upload, or resume this user's unfinished one of the same file. Gives the missing parts too."""
    if size > settings.VA_MAX_UPLOAD_BYTES:
        raise TooLarge(
            "too_large", f"The file has {size:,} bytes; the limit is {settings.VA_MAX_UPLOAD_BYTES:,}."
        )
    file = {
        "project": project,
        "user": user,
        "name": name,
        "size": size,
        "fingerprint": fingerprint,
        "purpose": purpose,
    }
    if (
        sha256
        and purpose == Purpose.VIDEO
        and (known := live_videos().filter(project=project, sha256=sha256).first())
    ):
        ingest.retry_if_failed(video=known)
        return Upload.objects.create(**file, complete=True, duplicate=True, video=known), []
    if unfinished := Upload.objects.filter(**file, complete=False).first():
        return unfinished, missing_parts(unfinished)
    if size > (spare := outages.spare_bytes()):
        detail = f"The server's disk is full: the file has {size:,} bytes, and {max(0, spare):,} are free."
        raise NoRoom("disk_full", detail)
    upload = Upload(**file, key=f"{project.folder}uploads/{uuid.uuid4()}")
    if purpose == Purpose.VIDEO:
        quotas.require(usage.stored_bytes, adding=size)
    _open_multipart(upload)
    return upload, list(range(1, part_count(upload) + 1))


def content_type(name: str) -> str:
    # Any other type could make a browser run an uploaded page.
    guess = mimetypes.guess_type(name)[0] or ""
    return guess if guess.startswith("video/") else "application/octet-stream"


def _open_multipart(upload: Upload) -> None:
    if upload.size:
        opened = storage.client().create_multipart_upload(
            **storage.address(upload.key), ContentType=content_type(upload.name)
        )
        upload.multipart_id = opened["UploadId"]
    upload.save()


def _received(upload: Upload) -> dict[int, str] | None:
    """The ETag of each part that arrived whole, or None if S3 has joined the parts already."""
    size, where = part_size(upload), storage.address(upload.key)
    try:
        pages = storage.client().get_paginator("list_parts").paginate(**where, UploadId=upload.multipart_id)
        return {
            part["PartNumber"]: part["ETag"]
            for page in pages
            for part in page.get("Parts", [])
            if 0 < part["Size"] == min(size, upload.size - (part["PartNumber"] - 1) * size)
        }
    except ClientError as error:
        if error.response["Error"]["Code"] != "NoSuchUpload":
            raise
    if storage.client().list_objects_v2(Bucket=where["Bucket"], Prefix=where["Key"])["KeyCount"]:
        return None
    # The bucket's lifecycle rule aborted it.
    _open_multipart(upload)
    return {}


def missing_parts(upload: Upload) -> list[int]:
    received = None if upload.complete or not upload.size else _received(upload)
    return [] if received is None else [n for n in range(1, part_count(upload) + 1) if n not in received]


def complete(*, upload: Upload) -> None:
    """Join the parts and hand the file to the workers. The caller has locked the upload."""
    if upload.complete:
        return
    if not upload.size:
        storage.put(upload.key, b"")
    elif (received := _received(upload)) is not None:
        if len(received) < part_count(upload):
            raise Conflict(
                "parts_missing", f"Only {len(received)} of {part_count(upload)} parts have arrived whole."
            )
        storage.client().complete_multipart_upload(
            **storage.address(upload.key),
            UploadId=upload.multipart_id,
            MultipartUpload={"Parts": [{"PartNumber": n, "ETag": tag} for n, tag in received.items()]},
        )
    # Saved now, so that its bytes count as the video's alone.
    upload.complete = True
    upload.save(update_fields=["complete"])
    if upload.purpose == Purpose.VIDEO:
        upload.video = ingest.add_video(
            project_id=upload.project_id, name=upload.name, key=upload.key, size=upload.size
        )
    elif upload.purpose == Purpose.ANNOTATIONS:
        # Their import has options, so a request of its own starts it.
        jobs.enqueue(job_kinds.DELETE_OBJECTS, project_id=None, delay=ANNOTATIONS_KEPT, prefix=upload.key)
    else:
        upload.job_id = jobs.enqueue(
            job_kinds.IMPORT_EMBEDDINGS, project_id=upload.project_id, upload=upload.pk
        ).pk
    upload.save()


def abandon(*, upload: Upload) -> None:
    if upload.complete:
        raise Conflict("already_complete", "This upload is complete. Delete its video instead.")
    jobs.enqueue(job_kinds.DELETE_OBJECTS, project_id=None, prefix=upload.key)
    upload.delete()
