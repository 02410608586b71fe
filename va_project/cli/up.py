"""`va up`: run everything in the foreground, and load a first folder."""

import signal
import threading
import time
from pathlib import Path

from va_project.cli import uploading
from va_project.cli.client import Client, Failure
from va_project.cli.output import say
from va_project.embedded.launcher import running
from va_project.embedded.processes import StartFailed
from va_project.home import home

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _stop(*_: object) -> None:
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt


def run(*, host: str, port: int | None, demo: bool, folder: Path | None) -> None:
    files = uploading.files_in([folder]) if folder else []
    for each in STOP_SIGNALS:
        signal.signal(each, _stop)
    try:
        with running(host=host, port=port, say=say) as installation:
            from va_project.embedded.first_owner import EMAIL

            print(f"\nVideo Annotator is running at {installation.url}")
            if installation.first_password:
                print(f"  Email:    {EMAIL}\n  Password: {installation.first_password}")
            print(f"Its data is in {home()}. Ctrl+C stops it.\n", flush=True)
            threading.Thread(target=_load, args=(folder, files, demo), daemon=True).start()
            while True:
                time.sleep(1)
                installation.supervisor.rotate_logs()
                for name in installation.supervisor.restart_dead():
                    say(
                        f"{name} stopped and was started again. See {installation.supervisor.logs}/{name}.log."
                    )
    except KeyboardInterrupt:
        say("Stopped.")
    except StartFailed as error:
        raise Failure(str(error)) from error


def _load(folder: Path | None, files: list[tuple[str, Path]], demo: bool) -> None:
    try:
        if demo:
            from va_project.cli.demo import load

            load(Client())
        if folder:
            client = Client()
            project = client.project(folder.resolve().name or "Videos", make=True)
            say(f"Loading {len(files)} files into the project “{project['name']}”.")
            uploading.upload_videos(client, project["id"], files, wait=True)
    except Failure as failure:
        say(str(failure))
