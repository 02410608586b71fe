"""Exports and imports."""

import io
import mimetypes
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from botocore.exceptions import ClientError
from django.conf import settings

from labeling import storage
from labeling.catalog.models import Upload
from labeling.catalog.selectors import live_videos
from labeling.errors import Refusal
from labeling.exchange import job_kinds
from labeling.exchange.exports import Writer, Writing
from labeling.exchange.formats import registry
from labeling.exchange.formats.archive import Archive, Limits
from labeling.exchange.imports import Destination, storable
from labeling.exchange.label_export import write_labels
from labeling.exchange.label_import import read_labels
from labeling.exchange.models import Export, ExportContent, ImportFormat
from labeling.jobs.claims import Claim, JobFailed
from labeling.jobs.models import Job
from labeling.organizations import audit
from labeling.organizations.access import Access
from labeling.organizations.models import Member
from labeling.table_file import BadFile
from models_registry.scores.export import write_scores
from workers.tasks.box_archives import write_boxes
from workers.tasks.box_uploads import read_boxes
from workers.tasks.runner import job

WRITERS: dict[str, Writer] = {
    ExportContent.SCORES: write_scores,
    ExportContent.LABELS: write_labels,
    ExportContent.BOXES: write_boxes,
    ExportContent.MASKS: write_boxes,
}


@job(job_kinds.EXPORT)
def write_export(claim: Claim) -> None:
    with claim.scope():
        export = Export.objects.select_related("project").get(job=claim.job)
    with tempfile.NamedTemporaryFile() as file:
        path = Path(file.name)
        rows = WRITERS[export.what](Writing(export, path, claim.scope, claim.report))
        size = path.stat().st_size
        storage.put_file(export.key, path, mimetypes.guess_type(export.key)[0] or "application/octet-stream")
    with claim.finishing():
        Export.objects.filter(pk=export.pk).update(rows=rows, size=size, summary=export.summary)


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
    claim: Claim,
    upload: int,
    author: int,
    format: str | None,
    encoding: str,
    video: int | None,
    first_frame: int | None,
    object_class: str | None,
) -> None:
    with claim.scope():
        file = Upload.objects.select_related("project").get(pk=upload)
        member = Member.objects.filter(organization=claim.job.organization_id, user=author).first()
        if member is None:
            raise JobFailed("The person who started this import has left the organization.")
        into = Destination(
            file.project, member.user, live_videos().filter(pk=video or 0).first(), first_frame, object_class
        )
    with _opened(file, encoding) as archive:
        format = format or registry.recognise(archive) or ImportFormat.CSV
        if format == ImportFormat.CSV:
            save = read_labels(io.BytesIO(archive.content(_table_in(archive))), encoding, into)
        else:
            save = read_boxes(archive, format, into, claim)
        with claim.finishing(), audit.acting_as(Access(member)):
            outcome = save()
            saved = (
                f"{outcome.labels} labels ({outcome.replaced} replaced an answer)"
                if format == ImportFormat.CSV
                else f"{outcome.boxes} boxes, {outcome.masks} masks"
            )
            summary = f"Imported “{file.name}”: {saved}, {outcome.skipped} skipped"
            audit.record("import.done", summary, project_id=file.project_id)
            claim.job.result = asdict(outcome) | {"format": format}


@contextmanager
def _opened(file: Upload, encoding: str) -> Iterator[Archive]:
    limits = Limits(
        files=settings.VA_MAX_IMPORT_FILES,
        text_bytes=settings.VA_MAX_IMPORT_BYTES,
        unpacked_bytes=settings.VA_MAX_IMPORT_ZIP_BYTES,
        rows=settings.VA_MAX_IMPORT_BOXES,
        picture_bytes=settings.VA_MAX_PICTURE_BYTES,
        picture_pixels=settings.VA_MAX_PICTURE_PIXELS,
    )
    with tempfile.TemporaryFile() as local:
        try:
            shutil.copyfileobj(storage.open_object(file.key, file.size), local, storage.BLOCK_BYTES)
        except ClientError as error:
            if error.response["Error"]["Code"] != "NoSuchKey":
                raise
            raise JobFailed("An uploaded file is kept for a day. Upload it again.") from error
        try:
            yield Archive(local, name=file.name, encoding=encoding, limits=limits)
        except (BadFile, Refusal) as error:
            raise JobFailed(storable(str(error))) from error


def _table_in(archive: Archive) -> str:
    """The file of labels, where no format of boxes was recognised."""
    tables = archive.of_kind(".csv", "")
    if len(tables) == 1 and (
        tables[0].lower().endswith(".csv") or "answer" in archive.opening(tables[0]).lower()
    ):
        return tables[0]
    raise BadFile(
        f"{archive.name} is not COCO, YOLO, MOT, CVAT XML, Label Studio JSON or PNG masks, nor one CSV file of "
        "labels. If it should be, name the format to learn what is wrong."
    )
