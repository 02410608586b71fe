"""`va backup` and `va restore`."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from va_project.cli.client import Failure
from va_project.cli.operator import PANEL, on_the_server
from va_project.cli.output import say
from va_project.home import client_file, home, write_private

commands = typer.Typer()
DATA_FOLDERS = {"DATABASE_URL": "postgres", "S3_ENDPOINT_URL": "garage"}


@contextmanager
def _stores(*, existing: bool) -> Iterator[None]:
    """Reach the installation's services, and run the embedded ones meanwhile if `va up` does not."""
    from zipfile import BadZipFile

    from va_project.embedded import launcher
    from va_project.embedded.layout import LOOPBACK
    from va_project.embedded.processes import StartFailed

    embedded = launcher.embedded_services()
    for name, folder in DATA_FOLDERS.items():
        if existing and name in embedded and not (home() / folder).exists():
            raise Failure(
                f"{home()} has no {folder} folder. Set VA_HOME and {name} as they are for the server."
            )
    with ExitStack() as started:
        try:
            if embedded:
                started.enter_context(launcher.stores(host=LOOPBACK, port=None, say=say))
        except StartFailed as error:
            if not (existing and isinstance(error, launcher.AlreadyRunning)):
                raise Failure(str(error)) from error
        started.enter_context(on_the_server(migrated=False))
        from labeling.outages import cause_of, is_full_disk
        from va_project.backups.tables import Unusable

        try:
            yield
        except (BadZipFile, EOFError) as error:
            raise Failure(f"The backup is damaged: {error}") from error
        except Exception as error:
            if is_full_disk(error):
                raise Failure("The disk is full.") from error
            if cause_of(error) or isinstance(error, Unusable | OSError):
                raise Failure(f"{cause_of(error) or ''} {error}".strip()) from error
            raise


@commands.command(rich_help_panel=PANEL)
def backup(target: Annotated[str, typer.Argument(help="A ZIP file to write, or a folder for one.")]) -> None:
    """Save the whole installation, running or not. The file holds its secrets."""
    from datetime import UTC, datetime

    from rich.progress import FileSizeColumn

    from va_project.cli.uploading import progress_bar

    file = Path(target)  # which drops a last slash
    if file.is_dir() or target.endswith("/"):
        file /= f"va-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.zip"
    if not file.parent.is_dir():  # Not made here: it may be a disk that is not mounted.
        raise Failure(f"There is no folder {file.parent}.")
    with_key = "VA_SECRET_KEY" not in os.environ
    with _stores(existing=True), progress_bar(FileSizeColumn()) as bar:
        from va_project.backups import archive

        client = json.loads(client_file().read_text()) if client_file().exists() else {}
        client.pop("url", None)
        advance = partial(bar.advance, bar.add_task("Saving", total=None))
        archive.write(file, with_key=with_key, client=client, advance=advance)
    print(file)


@commands.command(rich_help_panel=PANEL)
def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Bring a backup back into an empty VA_HOME, or into an empty database and bucket."""
    from zipfile import ZipFile, is_zipfile

    from rich.progress import DownloadColumn

    from va_project.cli.uploading import progress_bar
    from va_project.embedded import launcher
    from va_project.embedded.layout import Layout

    if not is_zipfile(file):
        raise Failure(f"{file} is no backup, or it is cut short.")
    embedded, own_key = launcher.embedded_services(), os.environ.get("VA_SECRET_KEY")
    with _stores(existing=False), ZipFile(file) as opened, progress_bar(DownloadColumn()) as bar:
        from va_project.backups import archive, objects

        manifest = archive.manifest_of(opened)

        def keep_secrets() -> None:
            if embedded:
                write_private(client_file(), json.dumps(manifest.client))
                if manifest.secret_key:
                    Layout.adopt_secret(manifest.secret_key)

        task = bar.add_task(
            "Restoring", total=sum(each.file_size for each in objects.entries(opened).values())
        )
        archive.restore(opened, advance=partial(bar.advance, task), before_rows=keep_secrets)
    if archive.fingerprint(own_key or manifest.secret_key or "none") != manifest.key_fingerprint:
        source = f"`secret_key` in the backup's {archive.MANIFEST}" if manifest.secret_key else "what it was"
        say(f"Set VA_SECRET_KEY to {source}, or the secrets of webhooks and buckets cannot be read.")
    print(f"Restored as of {manifest.made_at:%Y-%m-%d %H:%M} UTC.{' `va up` starts it.' if embedded else ''}")
