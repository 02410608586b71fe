"""Exports and imports. A format is one module, with a line in WRITERS or READERS."""

import mimetypes
import tempfile
from dataclasses import asdict
from pathlib import Path

from botocore.exceptions import ClientError

from labeling import storage
from labeling.catalog.models import Upload
from labeling.catalog.selectors import live_videos
from labeling.exchange import job_kinds
from labeling.exchange.exports import Writer, Writing
from labeling.exchange.imports import Destination, Reader
from labeling.exchange.label_export import write_labels
from labeling.exchange.label_import import read_labels
from labeling.exchange.models import Export, ExportContent, ExportFormat, ImportFormat
from labeling.jobs.claims import Claim, JobFailed
from labeling.jobs.models import Job
from labeling.organizations import audit
from labeling.organizations.access import Access
from labeling.organizations.models import Member
from models_registry.scores.export import write_scores
from workers.tasks.runner import job

WRITERS: dict[tuple[str, str], Writer] = {
    (ExportContent.SCORES, ExportFormat.CSV): write_scores,
    (ExportContent.SCORES, ExportFormat.PARQUET): write_scores,
    (ExportContent.LABELS, ExportFormat.CSV): write_labels,
    (ExportContent.LABELS, ExportFormat.PARQUET): write_labels,
}
READERS: dict[str, Reader] = {ImportFormat.CSV: read_labels}


@job(job_kinds.EXPORT)
def write_export(claim: Claim) -> None:
    with claim.scope():
        export = Export.objects.select_related("project").get(job=claim.job)
    with tempfile.NamedTemporaryFile() as file:
        path = Path(file.name)
        rows = WRITERS[export.what, export.format](Writing(export, path, claim.scope, claim.report))
        size = path.stat().st_size
        storage.put_file(export.key, path, mimetypes.guess_type(export.key)[0] or "application/octet-stream")
    with claim.finishing():
        Export.objects.filter(pk=export.pk).update(rows=rows, size=size)


@job(job_kinds.REMOVE_EXPORT)
def remove_export(claim: Claim, export: int) -> None:
    with claim.scope():
        found = Export.objects.filter(pk=export).first()
    if found:
        storage.delete_folder(found.key)
    with claim.finishing():
        if found:
            Job.objects.filter(pk=found.job_id).delete()


@job(job_kinds.IMPORT)
def import_annotations(
    claim: Claim, upload: int, author: int, format: str, encoding: str, video: int | None
) -> None:
    with claim.scope():
        file = Upload.objects.select_related("project").get(pk=upload)
        member = Member.objects.filter(organization=claim.job.organization_id, user=author).first()
    if member is None:
        raise JobFailed("The person who started this import has left the organization.")
    try:
        save = READERS[format](storage.open_object(file.key, file.size), encoding)
    except ClientError as error:
        if error.response["Error"]["Code"] != "NoSuchKey":
            raise
        raise JobFailed("An uploaded file is kept for a day. Upload it again.") from error
    with claim.finishing(), audit.acting_as(Access(member)):
        outcome = save(Destination(file.project, member.user, live_videos().filter(pk=video or 0).first()))
        counts = f"{outcome.labels} labels ({outcome.replaced} replaced an answer), {outcome.skipped} skipped"
        audit.record("import.done", f"Imported “{file.name}”: {counts}", project_id=file.project_id)
        claim.job.result = asdict(outcome)
