"""Writing and reading the file."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal
from zipfile import ZipFile

from django.conf import settings
from django.utils.crypto import salted_hmac
from pydantic import BaseModel, ValidationError

from labeling import outages
from labeling.jobs.claims import release_all
from va_project.backups import objects, tables
from va_project.backups.tables import Unusable
from va_project.serving import preparation

MANIFEST = "manifest.json"


class Manifest(BaseModel):
    format: Literal[1] = 1
    made_at: datetime
    database: tables.Contents
    key_fingerprint: str
    # What `va up` generated, and nobody else has. A key that the operator sets stays out of backups.
    secret_key: str | None
    client: dict[str, str]


def fingerprint(secret_key: str) -> str:
    return salted_hmac("va_project.backups", "fingerprint", secret_key, algorithm="sha256").hexdigest()


def write(path: Path, *, with_key: bool, client: dict[str, str], advance: Callable[[int], None]) -> None:
    """The file appears, or replaces an older one, only once it is whole and on disk."""
    tables.require_every_row()
    draft = path.with_name(f".{path.name}.{os.getpid()}.partial")

    def wrote(size: int) -> None:
        if settings.VA_DATA_DISK and draft.stat().st_dev == Path(settings.VA_DATA_DISK).stat().st_dev:
            outages.require_room(0)
        advance(size)

    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            # An object is stored before the row that names it, so objects copied after the rows are enough.
            with tables.no_deletions(), ZipFile(file, "w") as archive:
                manifest = Manifest(
                    made_at=datetime.now(UTC),
                    database=tables.save(archive),
                    key_fingerprint=fingerprint(settings.SECRET_KEY),
                    secret_key=settings.SECRET_KEY if with_key else None,
                    client=client,
                )
                objects.save(archive, wrote)
                archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def manifest_of(archive: ZipFile) -> Manifest:
    try:
        return Manifest.model_validate_json(archive.read(MANIFEST))
    except (KeyError, ValidationError):
        raise Unusable("The file is no backup of Video Annotator, or a later release made it.") from None


def restore(archive: ZipFile, *, advance: Callable[[int], None], before_rows: Callable[[], None]) -> None:
    """Until the rows are in, the installation counts as empty, so a restore that was cut short can be run again."""
    contents = manifest_of(archive).database
    tables.require_every_row()
    tables.make_empty(contents)
    outages.require_room(sum(entry.file_size for entry in archive.infolist()))
    objects.load(archive, advance)
    before_rows()
    tables.load(archive, contents)
    preparation.migrate()
    release_all()
