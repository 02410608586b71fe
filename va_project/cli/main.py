"""The `va` command. Each subcommand imports what it needs, so that the others start fast."""

import json
import sys
import time
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from va_project.cli import backups, camera, exchange, operator, serve
from va_project.cli.client import Client, Failure
from va_project.cli.options import Project
from va_project.cli.output import AsJson, say, show

app = typer.Typer(
    help="Video Annotator.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.add_typer(exchange.commands)
app.add_typer(camera.commands)
app.add_typer(operator.commands)
app.add_typer(backups.commands)
app.add_typer(serve.commands, name="serve", rich_help_panel=operator.PANEL)

PLACE = ["clip_id", "video_id", "video", "start_s", "end_s"]


@app.command()
def up(
    folder: Annotated[Path | None, typer.Argument(exists=True, help="Videos to load into a project.")] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: the last one used, or 8000.")
    ] = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    demo: Annotated[bool, typer.Option("--demo", help="Load a project of generated footage.")] = False,
) -> None:
    """Run the services, the web app and the workers until Ctrl+C."""
    from va_project.cli.up import run

    run(host=host, port=port, demo=demo, folder=folder)


@app.command()
def status(wait: Annotated[float, typer.Option(help="Keep asking for this many seconds.")] = 0) -> None:
    """Exit with 0 if the API and the workers are ready."""
    deadline = time.monotonic() + wait
    while True:
        try:
            client = Client()
            if queues := client.get("status/")["waiting_for"]:
                raise Failure(f"No worker is ready for: {', '.join(queues)}.")
            print(f"Ready at {client.url}")
            return
        except Failure:
            if time.monotonic() >= deadline:
                raise
        time.sleep(0.25)


@app.command()
def upload(
    paths: Annotated[list[Path], typer.Argument(exists=True, help="Files or folders.")],
    project: Project,
    wait: Annotated[bool, typer.Option("--wait", help="Return when they have been processed.")] = False,
) -> None:
    """Upload videos, making the project if it is new. Run it again to resume."""
    from va_project.cli.uploading import files_in, upload_videos

    files, client = files_in(paths), Client()
    upload_videos(client, client.project(project, make=True)["id"], files, wait=wait)


@app.command()
def import_embeddings(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Parquet or NumPy .npz.")],
    project: Project,
    as_json: AsJson = False,
) -> None:
    """Add clips that the project's encoder has embedded elsewhere. Upload their videos afterwards."""
    from va_project.cli.uploading import import_file

    client = Client()
    counts = import_file(client, client.project(project, make=True)["id"], file, purpose="embeddings")
    print(
        json.dumps(counts) if as_json else f"Imported {counts['clips']} clips; skipped {counts['skipped']}."
    )


@app.command()
def videos(project: Project, as_json: AsJson = False) -> None:
    """List a project's videos."""
    client = Client()
    rows = sorted(client.rows(f"projects/{client.project(project)['id']}/videos/"), key=lambda row: row["id"])
    show(
        rows, ["id", "name", "status", "width", "height", "frame_count", "error", "warning"], as_json=as_json
    )


@app.command()
def search(
    text: str,
    project: Project,
    limit: Annotated[int, typer.Option(min=1, max=1000)] = 20,
    as_json: AsJson = False,
) -> None:
    """Find clips by text, best first."""
    client = Client()
    hits = client.post(f"projects/{client.project(project)['id']}/search/", text=text, limit=limit)["results"]
    show(
        (hit["clip"] | {"clip_id": hit["clip"]["id"], "score": hit["score"]} for hit in hits),
        [*PLACE, "score"],
        as_json=as_json,
    )


@app.command()
def scores(
    project: Project,
    concept: Annotated[str | None, typer.Option(help="The concept's name.")] = None,
    video: Annotated[str | None, typer.Option(help="A video's name.")] = None,
    clip: Annotated[int | None, typer.Option(help="A clip's id.")] = None,
    min_score: Annotated[float, typer.Option("--min-score", "--threshold", min=0, max=1)] = 0,
    only: Annotated[Literal["yes", "no"] | None, typer.Option(help="Only clips with this decision.")] = None,
    order: Literal["-score", "score", "clip"] = "-score",
    limit: Annotated[int | None, typer.Option(min=1, help="Default: 50 in a table, all in JSON.")] = None,
    as_json: AsJson = False,
) -> None:
    """Read live scores: a concept's over the catalog, or every concept's for a video or a clip."""
    client = Client()
    found = client.project(project)
    video_id = video and client.named("video", f"projects/{found['id']}/videos/", video)["id"]
    chosen = client.concept(found, concept) if concept else None
    decision, limit = only and only == "yes", limit or (None if as_json else 50)
    if chosen and not clip:
        query = {"video": video_id, "min_score": min_score, "decision": decision, "order": order}
        pages = client.rows(f"concepts/{chosen['id']}/scores/", limit=min(limit or 1000, 1000), **query)
        rows = (row | {"concept": chosen["name"]} for row in pages)
    elif clip or video_id:
        every = client.get(f"clips/{clip}/scores/" if clip else f"videos/{video_id}/scores/")["results"]
        every.sort(key=lambda row: row["start_s" if order == "clip" else "score"], reverse=order == "-score")
        rows = (
            row
            for row in every
            if row["score"] >= min_score
            and decision in (None, row["decision"])
            and concept in (None, row["concept"])
        )
    else:
        raise Failure("Name a --concept, a --video or a --clip.")
    show(islice(rows, limit), [*PLACE, "concept", "score", "decision", "version"], as_json=as_json)


def main() -> None:
    try:
        app()
    except Failure as failure:
        say(str(failure))
        sys.exit(1)
