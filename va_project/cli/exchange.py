"""`va export` and `va import`."""

import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import httpx
import typer

from labeling.exchange.formats.endings import IMAGE_ENDINGS, TEXT_ENDINGS
from va_project.cli.client import Client, Failure
from va_project.cli.options import Project
from va_project.cli.output import say

commands = typer.Typer()

COUNTS = ["labels", "tracks", "boxes", "masks", "skipped"]
REMARKS = {
    "replaced": "Labels that had another answer before, and need a new sign-off",
    "boxes_present": "Boxes that the project had already",
    "masks_present": "Masks that the project had already",
    "stills_added": "Images added to the project",
    "empty_frames": "Images that show nothing",
}
TableFormat = Literal["csv", "parquet"]
BoxFormat = Literal["yolo", "mot", "labelstudio-images", "labelstudio-video"]
MaskFormat = Literal["yolo-seg", "png", "png-voc"]
# These hold boxes and masks together.
JointFormat = Literal[
    "coco",
    "coco-uncompressed",
    "coco-polygons",
    "cvat-images",
    "cvat-images-polygons",
    "cvat-video",
    "cvat-video-polygons",
]
Format = Literal[TableFormat, BoxFormat, MaskFormat, JointFormat]
ImportFormat = Literal[
    "csv", "coco", "yolo", "mot", "cvat", "labelstudio", "png", "png-binary", "png-classes", "png-instances"
]
# The options that go with each kind of export.
OPTIONS = {
    "scores": {"concept", "video", "min-score", "max-score", "only", "version", "order"},
    "labels": {"concept", "all"},
    "boxes": {"video", "all", "sampled", "no-images", "val", "test"},
    "masks": {"video", "all", "sampled", "no-images", "val", "test"},
}


def _video_id(client: Client, project: dict[str, Any], name: str | None) -> int | None:
    return client.named("video", f"projects/{project['id']}/videos/", name)["id"] if name else None


@commands.command()
def export(
    path: Annotated[Path, typer.Argument(dir_okay=False, help="The file to write.")],
    project: Project,
    what: Annotated[
        Literal["scores", "labels", "boxes", "masks"] | None,
        typer.Option(help="Default: the boxes and masks that the format has a place for."),
    ] = None,
    concept: Annotated[str | None, typer.Option(help="A concept's name. Default: all.")] = None,
    format: Annotated[
        Format | None, typer.Option(help="Default: coco for a zip, parquet for a .parquet file, else csv.")
    ] = None,
    every_label: Annotated[bool, typer.Option("--all", help="Also what is not signed off.")] = False,
    video: Annotated[str | None, typer.Option(help="Not for labels: only this video's.")] = None,
    min_score: Annotated[float | None, typer.Option(min=0, max=1)] = None,
    max_score: Annotated[float | None, typer.Option(min=0, max=1)] = None,
    only: Annotated[Literal["yes", "no"] | None, typer.Option(help="Scores: only this decision.")] = None,
    version: Annotated[int | None, typer.Option(min=1, help="Scores: this version of --concept.")] = None,
    order: Annotated[Literal["-score", "score", "clip"] | None, typer.Option(help="Default: -score.")] = None,
    sampled: Annotated[
        bool, typer.Option("--sampled", help="Boxes, with --all: only sampled or marked frames.")
    ] = False,
    no_images: Annotated[bool, typer.Option("--no-images", help="Only the annotations.")] = False,
    val: Annotated[
        float | None, typer.Option(min=0, max=1, help="The share of frames for validation.")
    ] = None,
    test: Annotated[float | None, typer.Option(min=0, max=1, help="The share of frames for testing.")] = None,
) -> None:
    """Write a project's live scores or signed-off labels to a file, or its boxes and masks to a zip."""
    from va_project.cli.uploading import follow_job

    if what is None and format in (None, *get_args(TableFormat)) and path.suffix.lower() != ".zip":
        raise Failure("Give --what: scores, labels, boxes or masks.")
    with_boxes = what is None and format not in get_args(MaskFormat)
    what = what or ("boxes" if format in get_args(BoxFormat) else "masks")
    options = {"concept": concept, "video": video, "only": only, "version": version, "order": order}
    flags = {"all": every_label or None, "sampled": sampled or None, "no-images": no_images or None}
    shares = {"min-score": min_score, "max-score": max_score, "val": val, "test": test}
    for name, value in {**options, **flags, **shares}.items():
        if value is not None and name not in OPTIONS[what]:
            raise Failure(
                f"--{name} is for {' and '.join(kind for kind in OPTIONS if name in OPTIONS[kind])}."
            )
    if not path.parent.is_dir():
        raise Failure(f"There is no folder {path.parent}.")
    client = Client()
    found = client.project(project)
    table = "parquet" if path.suffix.lower() == ".parquet" else "csv"
    asked = {
        "format": (format or ("coco" if what in ("boxes", "masks") else table)).removesuffix("-seg"),
        "boxes": with_boxes,
        "concept": client.concept(found, concept)["id"] if concept else None,
        "all": every_label,
        "video": _video_id(client, found, video),
        "min_score": min_score,
        "max_score": max_score,
        "decision": only and only == "yes",
        "version": version,
        "order": order,
        "sampled": sampled,
        "images": not no_images,
        "val": val,
        "test": test,
    }
    given = {name: value for name, value in asked.items() if value is not None}
    started = client.post(f"projects/{found['id']}/exports/{what}/", **given)
    follow_job(client, started["job"]["id"], "Exporting")
    done = client.get(f"exports/{started['id']}/")
    _download(done["url"], done["size"], path)
    if summary := done["summary"]:
        for note in summary["notes"]:
            say(note)
        splits = ", ".join(
            f"{summary[split]:,} {split}" for split in ("train", "val", "test") if summary[split]
        )
        held = " and ".join(f"{summary[kind]:,} {kind}" for kind in ("boxes", "masks") if summary[kind])
        say(
            f"Wrote {held or 'no annotations'} on {summary['frames']:,} frames ({splits or 'none'}) to {path}."
        )
        return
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


@contextmanager
def _as_one_file(path: Path) -> Iterator[tuple[str, Path]]:
    """The name and the file to upload. A folder's annotations and images are zipped."""
    from va_project.cli.uploading import files_in

    if not path.is_dir():
        yield files_in([path])[0]
        return
    with tempfile.NamedTemporaryFile() as file:
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
            for name, found in files_in([path]):
                if name.lower().endswith(TEXT_ENDINGS):
                    archive.write(found, name, zipfile.ZIP_DEFLATED)
                elif name.lower().endswith(IMAGE_ENDINGS):
                    archive.write(found, name)
        file.flush()
        yield f"{os.fsencode(path.resolve().name).decode(errors='replace')}.zip", Path(file.name)


@commands.command("import")
def import_annotations(
    path: Annotated[Path, typer.Argument(exists=True, help="A file, a folder or a zip.")],
    project: Project,
    video: Annotated[
        str | None, typer.Option(help="The video that the file is for, or of rows that name none.")
    ] = None,
    format: Annotated[
        ImportFormat | None,
        typer.Option(help="Default: recognised from the content."),
    ] = None,
    first_frame: Annotated[
        int | None, typer.Option(min=0, max=1, help="Whether images' names count frames from 0 or 1.")
    ] = None,
    object_class: Annotated[
        str | None, typer.Option("--class", help="For boxes and masks that name no class. Default: object.")
    ] = None,
    encoding: Annotated[str, typer.Option(help="Such as cp1252 or utf-16.")] = "utf-8",
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
) -> None:
    """Import labels, boxes or masks, with you as their author. What is skipped is named on standard error."""
    from rich.progress import DownloadColumn

    from va_project.cli.uploading import follow_job, progress_bar, send_file

    client = Client()
    found = client.project(project)
    options = {
        "format": format,
        "encoding": encoding,
        "first_frame": first_frame,
        "object_class": object_class,
    }
    options["video"] = _video_id(client, found, video)
    try:
        with _as_one_file(path) as (name, file), progress_bar(DownloadColumn()) as bar:
            advance = partial(bar.advance, bar.add_task("Uploading", total=file.stat().st_size))
            upload = send_file(client, found["id"], name, file, advance, "annotations")
    except OSError as error:
        raise Failure(f"{path} could not be read: {error}") from error
    result = follow_job(client, client.post(f"uploads/{upload['id']}/import/", **options)["id"], "Importing")
    _tell(result)
    counts = {name: result[name] for name in COUNTS}
    print(json.dumps(counts) if as_json else ", ".join(f"{count:,} {name}" for name, count in counts.items()))


def _tell(result: dict[str, Any]) -> None:
    for skip in result["skips"]:
        say(
            f"{skip['name']}: {skip['message']}"
            + (f" ({skip['count']:,} skipped)" if skip["count"] > 1 else "")
        )
    if unnamed := result["skipped"] - sum(skip["count"] for skip in result["skips"]):
        say(f"{unnamed:,} more were skipped.")
    for note in result["notes"]:
        say(note)
    for kind in ("concepts", "classes"):
        if result[f"{kind}_made"]:
            say(f"New {kind}: {', '.join(result[f'{kind}_made'])}")
    for name, sentence in REMARKS.items():
        if result[name]:
            say(f"{sentence}: {result[name]:,}")
