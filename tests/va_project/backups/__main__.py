"""Make the backup that later releases must open, from generated footage: python -m tests.va_project.backups"""

import json
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
from pycocotools import mask as coco

from tests.benchmarks.faults.work import generated
from tests.stack import running_stack
from tests.users import User
from tests.va_project.backups.replies import LINE, PUSHED, STORED, push, settled
from va_project.cli.demo import CAP, true_boxes


def watch_a_line(owner, project, approve):
    at = f"projects/{project}/"
    with tempfile.TemporaryDirectory() as folder:
        LINE.write(file := Path(folder) / "generated-line.mp4", range(STORED))
        video = owner.upload(project, file.name, file.read_bytes())
    owner.settle(project)
    bottle, frames = owner.post(f"{at}classes/", name="Bottle", attributes=[CAP])["id"], range(0, STORED, 11)
    approve(owner.post(f"videos/{video}/tracks/", changes=true_boxes(LINE, frames, bottle))["results"])
    said = [{"frame": frame, "statement": "complete"} for frame in frames]
    approve(owner.post(f"videos/{video}/statements/", statements=said)["results"])
    detector = owner.post(f"{at}detector/deploy/")["id"]
    owner.settle(project)
    camera = owner.post(f"{at}cameras/", name="Generated")
    owner.post(f"cameras/{camera['id']}/rules/", object_class=bottle)
    for number in range(PUSHED):
        camera["totals"] = push(owner, camera, number)["totals"]
    return detector, camera, owner.rows(f"cameras/{camera['id']}/alerts/")[0]


def fill(owner):
    """Gives the paths that show what it made."""
    reviewer = owner.colleague("reviewer", "reviewer@example.com")
    project = owner.post("projects/", name="Generated")["id"]
    at = f"projects/{project}/"
    videos = [owner.upload(project, f"generated-{seed}", generated(seed)) for seed in range(3)]
    owner.settle(project)

    def approve(rows):
        reviewer.post("sign-offs/", revisions=[row["revision"] for row in rows], verdict="approved")

    concept = owner.post(f"{at}concepts/", name="Blotches", phrases=["red blotches"])["id"]
    clips = [clip["id"] for video in videos for clip in owner.rows(f"videos/{video}/clips/")]
    answers = [{"clip": clip, "answer": "no" if n % 2 else "yes"} for n, clip in enumerate(clips)]
    labels = [row["label"] for row in owner.post(f"concepts/{concept}/labels/", answers=answers)["results"]]
    approve(labels)
    classifier = owner.post(f"concepts/{concept}/deploy/")["id"]

    patch = owner.post(f"{at}classes/", name="Patch")["id"]
    keyframes = [{"frame": frame, "box": [20, 20, 40, 40]} for frame in (0, 15)]
    change = {"key": "patch", "revision": None, "state": {"object_class": patch, "keyframes": keyframes}}
    [track] = owner.post(f"videos/{videos[0]}/tracks/", changes=[change])["results"]
    owner.settle(project)
    approve([owner.get(f"tracks/{track['id']}/")])
    square = np.zeros((96, 160), bool, "F")
    square[20:60, 20:60], square[30:35, 30:35] = True, False
    rle = {"size": square.shape, "counts": coco.encode(square)["counts"].decode()}
    change = {"key": "mask", "state": {"frame": 0, "object_class": patch, "rle": rle}}
    approve(owner.post(f"videos/{videos[0]}/masks/", changes=[change])["results"])
    detector, camera, alert = watch_a_line(owner, project, approve)
    watched = f"cameras/{camera['id']}/"

    webhook = owner.post(f"{at}webhooks/", url="http://127.0.0.1:9/", events=["video.failed"])
    owner.settle(project)
    paths = [
        *("members/", "audit/", f"{at}videos/", f"{at}concepts/", f"{at}classes/", f"{at}webhooks/"),
        *(f"videos/{video}/clips/" for video in videos),
        *(f"concepts/{concept}/scores/", f"labels/{labels[0]['id']}/revisions/", f"versions/{classifier}/"),
        *(f"videos/{videos[0]}/boxes/?start=0&stop=40", f"{at}statements/"),
        *(
            f"videos/{videos[0]}/masks/",
            f"detector-versions/{detector}/",
            f"{watched}rules/",
            f"alerts/{alert['id']}/",
        ),
    ]
    return {
        "camera": {name: camera[name] for name in ("id", "token", "totals")},
        "project": project,
        "webhook": webhook,
        "replies": {p: settled(owner, owner.get(p)) for p in paths},
    }


kept = Path(__file__).with_name(f"{version('video-annotator')}.zip")
if kept.exists():
    sys.exit(f"{kept.name} has been made already. Raise the version first.")
with running_stack(VA_ALLOWED_NETWORKS="127.0.0.1/32") as stack:
    kept.with_suffix(".json").write_text(json.dumps(fill(User([stack.url], stack.token)), indent=1) + "\n")
    stack.va("backup", kept).check_returncode()
