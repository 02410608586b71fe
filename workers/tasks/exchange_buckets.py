"""Syncing a customer's bucket, in short jobs that each go on from where the last one stopped."""

import time
import uuid
from contextlib import closing

from labeling import storage
from labeling.catalog import usage
from labeling.exchange import buckets, job_kinds
from labeling.exchange.bucket_reader import BucketFailed, BucketReader, Listed, Refused, is_video
from labeling.exchange.models import Bucket
from labeling.jobs.claims import Claim, LeaseLost
from labeling.organizations import quotas
from workers.tasks.runner import job

# Then the worker is given back, so that the copied videos and other people's work get their turn.
STRETCH_S = 10


@job(job_kinds.SYNC)
def sync_bucket(claim: Claim, bucket: int, after: str) -> None:
    with claim.saving():
        found = Bucket.objects.select_related("project").filter(pk=bucket).first()
        if found and not after:
            buckets.begin_sync(bucket=buckets.lock_for(claim.job))
    if found is None:
        with claim.finishing():
            return
    stopped_at, unchanged, error = "", 0, ""
    try:
        if found.project.deleted_at:
            raise BucketFailed("The project was deleted when this sync was due.")
        with closing(BucketReader(found)) as reader:
            stopped_at, unchanged = _sync_stretch(claim, reader, after)
    except (BucketFailed, quotas.OverQuota) as failure:
        error = str(failure)
    with claim.finishing():
        found = buckets.lock_for(claim.job)
        found.unchanged += unchanged
        if stopped_at:
            buckets.continue_sync(bucket=found, after=stopped_at)
        else:
            buckets.end_sync(bucket=found, error=error)


def _sync_stretch(claim: Claim, reader: BucketReader, after: str) -> tuple[str, int]:
    """Gives the key to go on after, which is empty at the end, and how many videos were unchanged."""
    deadline, unchanged = time.monotonic() + STRETCH_S, 0
    for page in reader.pages(after=after):
        with claim.saving():
            known = buckets.already_copied(bucket=reader.bucket, listed=page)
        for listed in page:
            if listed in known:
                unchanged += 1
            elif is_video(listed.key.removeprefix(reader.bucket.prefix)):
                _copy(claim, reader, listed)
            if time.monotonic() > deadline:
                return listed.key, unchanged
        if not page and time.monotonic() > deadline + 6 * STRETCH_S:
            raise BucketFailed("The endpoint keeps listing empty pages.")
    return "", unchanged


def _copy(claim: Claim, reader: BucketReader, source: Listed) -> None:
    key = f"{reader.bucket.project.folder}uploads/{uuid.uuid4()}"
    with claim.scope():
        quotas.require(usage.stored_bytes, adding=source.size)
    try:
        size = reader.copy(source, to=key, on_read=lambda: claim.report(0))
        with claim.saving():
            buckets.save_copy(bucket=buckets.lock_for(claim.job), source=source, key=key, size=size)
    except Refused as refusal:
        with claim.saving():
            buckets.save_problem(bucket=buckets.lock_for(claim.job), source=source, message=str(refusal))
    except (LeaseLost, quotas.OverQuota):
        storage.delete_folder(key)
        raise
