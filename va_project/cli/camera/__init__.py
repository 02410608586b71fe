"""`va camera`."""

import json
import os
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from va_project.cli.client import Client, Failure
from va_project.cli.options import Project
from va_project.cli.output import AsJson, say, show
from va_project.home import home

commands = typer.Typer(
    name="camera", help="Send a camera's frames, and see what it found.", no_args_is_help=True
)


@commands.command()
def run(
    source: Annotated[
        str, typer.Argument(envvar="VA_CAMERA_SOURCE", help="rtsp://…, http://…, /dev/video0 or a file.")
    ],
    device_format: Annotated[
        str | None, typer.Option("--format", help="FFmpeg's name for a kind of device, such as avfoundation.")
    ] = None,
    max_side: Annotated[int | None, typer.Option(min=64, help="Shrink frames to this many pixels.")] = None,
    spool: Annotated[Path | None, typer.Option(help="Where frames wait. Default: spool in VA_HOME.")] = None,
    spool_megabytes: Annotated[int, typer.Option(min=1, help="Past this the oldest are given up.")] = 500,
    as_json: Annotated[bool, typer.Option("--json", help="Print the closing counts as JSON.")] = False,
) -> None:
    """Send frames with the token in VA_CAMERA_TOKEN, until Ctrl+C or the end of a file."""
    token = os.environ.get("VA_CAMERA_TOKEN", "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise Failure(
            "Set VA_CAMERA_TOKEN to the token that `va camera add` or the web app gave for the camera."
        )
    from va_project.cli.camera.running import Run

    counts = Run(
        source,
        url=Client().url,
        token=token,
        device_format=device_format,
        spool_folder=spool or home() / "spool",
        spool_bytes=spool_megabytes * 10**6,
        max_side=max_side,
    ).until_stopped()
    summary = "Sent {sent} frames and gave up {dropped}; {waiting} wait for the next run."
    print(json.dumps(counts) if as_json else summary.format(**counts))


@commands.command()
def add(name: str, project: Project) -> None:
    """Add a camera and print its token, which is shown only this once."""
    client = Client()
    camera = client.post(f"projects/{client.project(project)['id']}/cameras/", name=name)
    say(f"Beside the camera, run: VA_URL={client.url} VA_CAMERA_TOKEN=<this token> va camera run SOURCE")
    print(camera["token"])


@commands.command("list")
def list_cameras(project: Project, as_json: AsJson = False) -> None:
    """List a project's cameras."""
    client = Client()
    rows = client.rows(f"projects/{client.project(project)['id']}/cameras/")
    show(
        (row | {"counted": sum(row["totals"].values())} for row in rows),
        ["id", "name", "state", "interval_s", "counted", "open_alerts", "heard_at", "trouble"],
        as_json=as_json,
    )


@commands.command()
def alerts(
    name: str, project: Project, limit: Annotated[int, typer.Option(min=1)] = 50, as_json: AsJson = False
) -> None:
    """List a camera's alerts, newest first."""
    client = Client()
    camera = client.named("camera", f"projects/{client.project(project)['id']}/cameras/", name)
    rows = client.rows(f"cameras/{camera['id']}/alerts/", limit=min(limit, 1000))
    show(islice(rows, limit), ["id", "time", "kind", "title", "version"], as_json=as_json)
