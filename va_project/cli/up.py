"""`va up`: run everything in the foreground, and load a first folder."""

import signal
import tempfile
import threading
import time
from pathlib import Path

from va_project.cli import uploading
from va_project.cli.client import Client, Failure
from va_project.cli.output import say
from va_project.embedded.launcher import running
from va_project.embedded.processes import StartFailed
from va_project.home import home

DEMO = "Demo (generated footage)"
LINE_DEMO = "Demo (generated bottling line)"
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
            _load_demo(Client())
            _load_line_demo(Client())
        if folder:
            client = Client()
            project = client.project(folder.resolve().name or "Videos", make=True)
            say(f"Loading {len(files)} files into the project “{project['name']}”.")
            uploading.upload_videos(client, project["id"], files, wait=True)
    except Failure as failure:
        say(str(failure))


def _load_demo(client: Client) -> None:
    from workers.video.demo import write_demo

    project = client.project(DEMO, make=True)
    if project["video_count"] and client.get(f"projects/{project['id']}/concepts/")["results"]:
        return
    with tempfile.TemporaryDirectory() as folder:
        write_demo(Path(folder))
        uploading.upload_videos(client, project["id"], uploading.files_in([Path(folder)]), wait=True)
    client.post(f"projects/{project['id']}/concepts/", name="Sailing boat", phrases=["a sailing boat at sea"])
    say(f"The project “{DEMO}” is ready to search and label.")


def _load_line_demo(client: Client) -> None:
    from workers.video.demo.line import Line

    project = client.project(LINE_DEMO, make=True)
    path = f"projects/{project['id']}/"
    if project["video_count"] and client.get(f"{path}classes/")["results"]:
        return
    with tempfile.TemporaryDirectory() as folder:
        Line(1, 45, missing_caps=1, script=[]).write(video := Path(folder) / "generated-line.mp4")
        uploading.upload_videos(client, project["id"], uploading.files_in([video]), wait=True)
    client.post(f"{path}sampling/start/")
    for name in ("Bottle", "Bottle without a cap"):
        client.post(f"{path}classes/", name=name)
    say(f"The project “{LINE_DEMO}” is ready for drawing boxes.")
