"""`va export` and `va import`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import httpx
import typer

from va_project.cli.client import Client, Failure
from va_project.cli.output import say

commands = typer.Typer()

Project = Annotated[str, typer.Option(help="The project's name.")]
COUNTS = ["labels", "tracks", "boxes", "masks", "skipped"]


def _video_id(client: Client, project: dict[str, Any], name: str | None) -> int | None:
    return client.named("video", f"projects/{project['id']}/videos/", name)["id"] if name else None


@commands.command()
def export(
    path: Annotated[Path, typer.Argument(dir_okay=False, help="The file to write.")],
    project: Project,
    what: Annotated[Literal["scores", "labels"], typer.Option()],
    concept: Annotated[str | None, typer.Option(help="A concept's name. Default: all.")] = None,
    format: Annotated[
        Literal["csv", "parquet"] | None, typer.Option(help="Default: parquet for a .parquet file, else csv.")
    ] = None,
    every_label: Annotated[bool, typer.Option("--all", help="Labels: also those not signed off.")] = False,
    video: Annotated[str | None, typer.Option(help="Scores: only this video's.")] = None,
    min_score: Annotated[float | None, typer.Option(min=0, max=1)] = None,
    max_score: Annotated[float | None, typer.Option(min=0, max=1)] = None,
    only: Annotated[Literal["yes", "no"] | None, typer.Option(help="Scores: only this decision.")] = None,
    version: Annotated[int | None, typer.Option(min=1, help="Scores: this version of --concept.")] = None,
    order: Annotated[Literal["-score", "score", "clip"] | None, typer.Option(help="Default: -score.")] = None,
) -> None:
    """Write a project's live scores or signed-off labels to a file."""
    from va_project.cli.uploading import follow_job

    if what == "labels" and any(
        each is not None for each in (video, min_score, max_score, only, version, order)
    ):
        raise Failure("--video, --min-score, --max-score, --only, --version and --order are for scores.")
    if not path.parent.is_dir():
        raise Failure(f"There is no folder {path.parent}.")
    client = Client()
    found = client.project(project)
    asked = {
        "format": format or ("parquet" if path.suffix.lower() == ".parquet" else "csv"),
        "concept": client.concept(found, concept)["id"] if concept else None,
        "all": every_label,
        "video": _video_id(client, found, video),
        "min_score": min_score,
        "max_score": max_score,
        "decision": only and only == "yes",
        "version": version,
        "order": order,
    }
    given = {name: value for name, value in asked.items() if value is not None}
    started = client.post(f"projects/{found['id']}/exports/{what}/", **given)
    follow_job(client, started["job"]["id"], "Exporting")
    done = client.get(f"exports/{started['id']}/")
    _download(done["url"], done["size"], path)
    hint = (
        " Only signed-off labels are exported without --all." if what == "labels" and not every_label else ""
    )
    say(f"Wrote {done['rows']:,} rows to {path}.{hint}")


def _download(url: str, size: int, path: Path) -> None:
    """The file appears only when it is whole."""
    from rich.progress import DownloadColumn

    from va_project.cli.uploading import progress_bar

    unfinished = path.with_name(f".{path.name}.part")
    try:
        with httpx.stream("GET", url, timeout=120) as reply, progress_bar(DownloadColumn()) as bar:
            if not reply.is_success:
                raise Failure(f"Object storage answered {reply.status_code}.")
            task = bar.add_task("Downloading", total=size)
            with unfinished.open("wb") as file:
                for piece in reply.iter_bytes(2**20):
                    bar.advance(task, file.write(piece))
        unfinished.replace(path)
    except (httpx.TransportError, OSError) as error:
        raise Failure(f"{path} could not be written: {error}") from error
    finally:
        unfinished.unlink(missing_ok=True)


@commands.command("import")
def import_annotations(
    path: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    project: Project,
    video: Annotated[str | None, typer.Option(help="The video of rows that name none.")] = None,
    format: Literal["csv"] = "csv",
    encoding: Annotated[str, typer.Option(help="Such as cp1252 or utf-16.")] = "utf-8",
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
) -> None:
    """Import labels, with you as their author. What is skipped is named on standard error."""
    from va_project.cli.uploading import files_in, follow_job, send_file

    client = Client()
    found = client.project(project)
    options = {"format": format, "encoding": encoding, "video": _video_id(client, found, video)}
    upload = send_file(client, found["id"], *files_in([path])[0], lambda _: None, "annotations")
    result = follow_job(client, client.post(f"uploads/{upload['id']}/import/", **options)["id"], "Importing")
    for skip in result["skips"]:
        say(f"{skip['name']}: {skip['message']}")
    if unnamed := result["skipped"] - len(result["skips"]):
        say(f"{unnamed:,} more were skipped.")
    if result["concepts_made"]:
        say(f"New concepts: {', '.join(result['concepts_made'])}")
    if result["replaced"]:
        say(f"{result['replaced']:,} labels had another answer before, and need a new sign-off.")
    counts = {name: result[name] for name in COUNTS}
    print(json.dumps(counts) if as_json else ", ".join(f"{count:,} {name}" for name, count in counts.items()))
