"""The projects of `va up --demo`. Everything in them is generated."""

import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any

from va_project.cli import uploading
from va_project.cli.client import Client
from va_project.cli.output import say
from va_project.home import home
from workers.video.demo import write_demo
from workers.video.demo.line import FPS, Line
from workers.video.demo.line.labelling import frames_to_label, recognisable, sides

CLIPS = "Demo (generated footage)"
LINE = "Demo (generated bottling line)"
# The line's first part is stored in the project, and the camera plays the rest.
STORED_S, WATCHED_S = 45, 45
MISSING_CAPS = 16
LABELLED_FRAMES = 36
CAP = {"name": "cap", "values": ["on", "missing"], "per_frame": False}
GENERATOR = "generator"
ABOUT = (
    "This footage is generated. The boxes that came with it were written from the generator's own record, "
    f"not drawn by a person, and their history names the source “{GENERATOR}”. The project is solo, so that "
    "one person can train a detector without a sign-off."
)


def load(client: Client) -> None:
    _load_clips(client)
    load_line(client)


def _load_clips(client: Client) -> None:
    project = client.project(CLIPS, make=True)
    if project["video_count"] and client.get(f"projects/{project['id']}/concepts/")["results"]:
        return
    with tempfile.TemporaryDirectory() as folder:
        write_demo(Path(folder))
        uploading.upload_videos(client, project["id"], uploading.files_in([Path(folder)]), wait=True)
    client.post(f"projects/{project['id']}/concepts/", name="Sailing boat", phrases=["a sailing boat at sea"])
    say(f"The project “{CLIPS}” is ready to search and label.")


def load_line(client: Client) -> None:
    """Each step can be repeated, so a start that was cut short is made good by the next."""
    project = client.project(LINE, make=True)
    path, line = (
        f"projects/{project['id']}/",
        Line(1, STORED_S + WATCHED_S, missing_caps=MISSING_CAPS, script=[]),
    )
    if not client.get(f"{path}statements/", limit=1)["results"]:
        _store_line(client, project["id"], line)
    watched = home() / "generated-camera.mp4"
    if not watched.exists():
        line.write(unfinished := watched.with_suffix(".part.mp4"), range(STORED_S * FPS, line.frame_count))
        unfinished.rename(watched)
    say(
        f"The project “{LINE}” has frames that were labelled from the generator's truth.\n"
        f"  1. Press Deploy to train a detector: {client.url}/{path}frames/detector\n"
        f"  2. Add a camera, and give it the rule Bottle, cap: missing: {client.url}/{path}cameras\n"
        "  3. Play it more of the line, with the camera's token, and watch the alerts come:"
    )
    command = shlex.join([str(Path(sys.executable).with_name("va")), "camera", "run", str(watched)])
    say(f"     VA_URL={client.url} VA_CAMERA_TOKEN=TOKEN {command}")


def _store_line(client: Client, project: int, line: Line) -> None:
    path = f"projects/{project}/"
    with tempfile.TemporaryDirectory() as folder:
        line.write(file := Path(folder) / "generated-line.mp4", range(STORED_S * FPS))
        uploading.upload_videos(client, project, uploading.files_in([file]), wait=True)
    video = client.named("video", f"{path}videos/", file.name)["id"]
    client.request("PATCH", path, json={"solo": True})
    client.post(f"{path}sampling/start/")
    bottle = next((each for each in client.rows(f"{path}classes/") if each["name"] == "Bottle"), None)
    if bottle is None:
        bottle = client.post(f"{path}classes/", name="Bottle", attributes=[CAP])
        latest = client.get(f"{path}guidelines/")["results"][0]
        client.post(f"{path}guidelines/", based_on=latest["number"], text=ABOUT, rules=latest["rules"])
    frames = frames_to_label(line, LABELLED_FRAMES, stop=STORED_S * FPS)
    client.post(f"videos/{video}/tracks/", source=GENERATOR, changes=true_boxes(line, frames, bottle["id"]))
    marks = [{"frame": frame, "statement": "complete"} for frame in frames]
    client.post(f"videos/{video}/statements/", source=GENERATOR, statements=marks)


def true_boxes(line: Line, frames: list[int], object_class: int) -> list[dict[str, Any]]:
    """The changes that give every bottle on these frames a box of its own."""
    return [
        {
            "key": f"{GENERATOR}-{frame}-{bottle.identity}",
            "state": {
                "object_class": object_class,
                "follow": False,
                "attributes": {"cap": "on" if bottle.capped else "missing"},
                "keyframes": [
                    {"frame": frame, "box": [round(n, 1) for n in sides(bottle.box)], "drawn": False}
                ],
            },
        }
        for frame in frames
        for bottle in recognisable(line, frame)
    ]
