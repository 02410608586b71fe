"""Connected buckets and the state of their syncs. A bucket has at most one job, which adds the next."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db.models import F
from django.dispatch import receiver
from django.utils import timezone

from labeling.catalog import ingest
from labeling.catalog.models import Project
from labeling.catalog.selectors import lock_project
from labeling.errors import Conflict
from labeling.events import job_stopped
from labeling.exchange import job_kinds
from labeling.exchange.bucket_reader import Listed
from labeling.exchange.encryption import encrypt
from labeling.exchange.models import Bucket, CopiedObject
from labeling.jobs import services as jobs
from labeling.jobs.claims import LeaseLost
from labeling.jobs.models import Job
from labeling.organizations import audit

MAX_BUCKETS = 20
PROBLEMS_KEPT = 100
ENCRYPTED = {"access_key_id": "encrypted_key_id", "secret_access_key": "encrypted_secret"}


def _columns(fields: dict[str, Any]) -> dict[str, Any]:
    return {ENCRYPTED.get(name, name): encrypt(v) if name in ENCRYPTED else v for name, v in fields.items()}


def _record(bucket: Bucket, action: str, done: str) -> None:
    summary = f"{done} {bucket.location} at {bucket.endpoint_url}"
    audit.record(f"bucket.{action}", summary, project_id=bucket.project_id)


def connect(*, project: Project, **fields: Any) -> Bucket:
    lock_project(project.pk)
    others = Bucket.objects.filter(project=project)
    if others.filter(**{name: fields[name] for name in ("endpoint_url", "name", "prefix")}).exists():
        raise Conflict("already_connected", "This bucket and prefix are connected to the project already.")
    if others.count() >= MAX_BUCKETS:
        raise Conflict("too_many", f"A project may have at most {MAX_BUCKETS} buckets.")
    bucket = Bucket.objects.create(project=project, **_columns(fields))
    _record(bucket, "connected", "Connected")
    _start(bucket)
    return bucket


def update(*, bucket: Bucket, **fields: Any) -> None:
    """Syncs too, which tries the new settings. The caller has locked the bucket, here and below."""
    Bucket.objects.filter(pk=bucket.pk).update(**_columns(fields))
    bucket.refresh_from_db()
    _record(bucket, "changed", f"Changed {', '.join(fields)} of")
    _start(bucket)


def disconnect(*, bucket: Bucket) -> None:
    _record(bucket, "disconnected", "Disconnected")
    job = Job.objects.filter(pk=bucket.job_id)  # type: ignore[misc]
    bucket.delete()
    job.delete()


def request_sync(*, bucket: Bucket) -> None:
    _record(bucket, "sync_requested", "Asked for a sync of")
    _start(bucket)


def _start(bucket: Bucket) -> None:
    if bucket.syncing:
        bucket.sync_again = True
    else:
        jobs.withdraw(Job.objects.filter(pk=bucket.job_id))  # type: ignore[misc]
        bucket.syncing, bucket.next_sync_at = True, None
        _add_job(bucket, after="")
    bucket.save()


def _add_job(bucket: Bucket, *, after: str, delay: timedelta = timedelta(0)) -> None:
    # A sync every few minutes would otherwise leave job rows without end.
    Job.objects.filter(
        kind=job_kinds.SYNC.name, project_id=None, arguments__bucket=bucket.pk, ended_at__isnull=False
    ).exclude(pk=bucket.job_id).delete()  # type: ignore[misc]
    bucket.job = jobs.enqueue(job_kinds.SYNC, project_id=None, delay=delay, bucket=bucket.pk, after=after)


def lock_for(job: Job) -> Bucket:
    """The bucket that a sync job works for."""
    bucket = Bucket.objects.select_for_update(no_key=True).filter(job=job).first()
    if bucket is None:
        raise LeaseLost
    return bucket


def begin_sync(*, bucket: Bucket) -> None:
    bucket.syncing, bucket.sync_again, bucket.next_sync_at = True, False, None
    bucket.copied, bucket.unchanged, bucket.skipped, bucket.problems = 0, 0, 0, []
    bucket.save()


def already_copied(*, bucket: Bucket, listed: list[Listed]) -> set[Listed]:
    known = bucket.copies.filter(key__in=[each.key for each in listed if "\0" not in each.key])
    return {Listed(*row) for row in known.values_list("key", "etag", "size")}


def save_copy(*, bucket: Bucket, source: Listed, key: str, size: int) -> None:
    CopiedObject.objects.update_or_create(
        bucket=bucket, key=source.key, defaults={"etag": source.etag, "size": source.size}
    )
    name = source.key.removeprefix(bucket.prefix)
    ingest.add_video(project_id=bucket.project_id, name=name, key=key, size=size)
    Bucket.objects.filter(pk=bucket.pk).update(copied=F("copied") + 1)


def save_problem(*, bucket: Bucket, source: Listed, message: str) -> None:
    problem = {"name": source.key.replace("\0", "\ufffd"), "message": message}
    bucket.skipped, bucket.problems = bucket.skipped + 1, [*bucket.problems, problem][:PROBLEMS_KEPT]
    bucket.save(update_fields=["skipped", "problems"])


def continue_sync(*, bucket: Bucket, after: str) -> None:
    _add_job(bucket, after=after)
    bucket.save()


def end_sync(*, bucket: Bucket, error: str) -> None:
    now, wait = timezone.now(), timedelta(minutes=bucket.sync_every_minutes)
    if bucket.copied:
        _record(bucket, "synced", f"Copied {bucket.copied} videos from")
    bucket.error, bucket.synced_at = error, bucket.synced_at if error else now
    bucket.syncing, bucket.sync_again = bucket.sync_again, False
    if bucket.syncing:
        _add_job(bucket, after="")
    elif wait:
        bucket.next_sync_at = now + wait
        _add_job(bucket, after="", delay=wait)
    bucket.save()


@receiver(job_stopped)
def _show_failure(job: Job, **_: Any) -> None:
    if job.kind == job_kinds.SYNC.name:
        with suppress(LeaseLost):
            end_sync(bucket=lock_for(job), error=job.error)
