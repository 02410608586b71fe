"""Sending files straight to S3, several parts at a time. Running it again resumes."""

import hashlib
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from va_project.cli.client import Client, Failure
from va_project.cli.output import say

AT_ONCE = 4


def files_in(paths: list[Path]) -> list[tuple[str, Path]]:
    """Each file with its name: its path below the folder that was given. Hidden ones are left out."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append((path.name, path))
        for file in sorted(path.rglob("*")):
            below = file.relative_to(path)
            if file.is_file() and not any(part.startswith(".") for part in below.parts):
                found.append((below.as_posix(), file))
    if not found:
        raise Failure(f"There are no files in {', '.join(map(str, paths))}.")
    return [(os.fsencode(name).decode(errors="replace"), file) for name, file in found]


def send_file(
    client: Client,
    project_id: int,
    name: str,
    path: Path,
    advance: Callable[[int], None],
    purpose: str = "video",
) -> dict[str, Any]:
    """Gives the completed upload."""
    with path.open("rb") as file:
        sha256, size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
        described = {"name": name, "size": size, "fingerprint": sha256, "sha256": sha256, "purpose": purpose}
        upload = client.post(f"projects/{project_id}/uploads/", **described)
        part_size = upload["part_size"]
        advance(max(0, size - upload["missing_count"] * part_size))

        def send_part(part: dict[str, Any]) -> None:
            offset = (part["number"] - 1) * part_size
            content = os.pread(file.fileno(), part_size, offset)
            if len(content) != min(part_size, size - offset):
                raise Failure("The file changed while it was being sent.")
            if (reply := client.send("PUT", part["url"], content=content)).is_error:
                raise Failure(f"Object storage answered {reply.status_code}: {reply.text[:300]}")
            advance(len(content))

        with ThreadPoolExecutor(AT_ONCE) as senders:
            while upload["parts"]:
                list(senders.map(send_part, upload["parts"]))
                if upload["missing_count"] == len(upload["parts"]):
                    break
                upload = client.get(f"uploads/{upload['id']}/")
    return upload if upload["complete"] else client.post(f"uploads/{upload['id']}/complete/")


def progress_bar(*columns: Any) -> Progress:
    return Progress("{task.description}", BarColumn(), *columns, console=Console(stderr=True))


def import_file(client: Client, project_id: int, path: Path, *, purpose: str) -> Any:
    """Upload a file that is not a video, and give the result of the job that reads it."""
    with progress_bar(DownloadColumn(), TimeRemainingColumn()) as bar:
        task = bar.add_task("Uploading", total=path.stat().st_size)
        upload = send_file(client, project_id, *files_in([path])[0], partial(bar.advance, task), purpose)
    return follow_job(client, upload["job"], "Importing")


def follow_job(client: Client, job_id: int, doing: str) -> Any:
    """Show a job's progress, and give its result."""
    with progress_bar(TimeRemainingColumn()) as bar:
        task = bar.add_task(doing, total=1)
        while (job := client.get(f"jobs/{job_id}/"))["status"] in ("queued", "running"):
            bar.update(task, completed=job["progress"], description=job["error"] or doing)
            time.sleep(0.2)
        bar.update(task, completed=job["progress"])
    if job["status"] != "done":
        raise Failure(job["error"] or "The job was cancelled.")
    return job["result"]


def upload_videos(client: Client, project_id: int, files: list[tuple[str, Path]], *, wait: bool) -> None:
    """One file's failure does not stop the others; it fails the command at the end."""
    failures = []

    def send(named: tuple[str, Path]) -> int | None:
        try:
            return send_file(client, project_id, *named, partial(bar.advance, task))["id"]
        except (OSError, Failure) as error:
            if isinstance(error, Failure) and error.code not in ("too_large", "invalid"):
                raise
            failures.append({"name": named[0], "message": str(error)})
            return None

    with progress_bar(DownloadColumn(), TimeRemainingColumn()) as bar, ThreadPoolExecutor(AT_ONCE) as senders:
        task = bar.add_task("Uploading", total=sum(path.stat().st_size for _, path in files))
        uploads = [upload for upload in senders.map(send, files) if upload]
    if wait:
        outcome = _wait(client, project_id, uploads)
        failures += outcome["failures"]
        for warning in outcome["warnings"]:
            say(f"{warning['name']}: {warning['message']}")
        if outcome["duplicates"]:
            say(f"Already in the project: {outcome['duplicates']} of {len(files)} files.")
    for failure in failures:
        say(f"{failure['name']}: {failure['message']}")
    if failures:
        raise Failure(f"{len(failures)} of {len(files)} files failed.")


def _wait(client: Client, project_id: int, uploads: list[int]) -> dict[str, Any]:
    with progress_bar(MofNCompleteColumn(), TimeRemainingColumn()) as bar:
        task = bar.add_task("Processing", total=len(uploads))
        while True:
            asked = time.monotonic()
            outcome = client.post(f"projects/{project_id}/uploads/progress/", uploads=uploads)
            bar.update(task, completed=outcome["done"], description=outcome["held_up"] or "Processing")
            if outcome["ended"]:
                return outcome
            # Asking must not take the processor from the work.
            time.sleep(min(2, max(0.2, 20 * (time.monotonic() - asked))))
