"""Make the backup that later releases must open, from generated footage: python -m tests.va_project.backups"""

import json
from importlib.metadata import version
from pathlib import Path

from tests.benchmarks.faults.work import generated
from tests.stack import running_stack
from tests.users import User
from tests.va_project.backups.replies import settled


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
    said = [{"frame": frame, "statement": "complete"} for frame in (0, 5, 10, 15)]
    approve([owner.get(f"tracks/{track['id']}/")])
    approve(owner.post(f"videos/{videos[0]}/statements/", statements=said)["results"])

    webhook = owner.post(f"{at}webhooks/", url="http://127.0.0.1:9/", events=["video.failed"])
    owner.settle(project)
    paths = [
        *("members/", "audit/", f"{at}videos/", f"{at}concepts/", f"{at}classes/", f"{at}webhooks/"),
        *(f"videos/{video}/clips/" for video in videos),
        *(f"concepts/{concept}/scores/", f"labels/{labels[0]['id']}/revisions/", f"versions/{classifier}/"),
        *(f"videos/{videos[0]}/boxes/?start=0&stop=40", f"videos/{videos[0]}/statements/"),
    ]
    return {
        "project": project,
        "webhook": webhook,
        "replies": {p: settled(owner, owner.get(p)) for p in paths},
    }


with running_stack(VA_ALLOWED_NETWORKS="127.0.0.1/32") as stack:
    kept = Path(__file__).with_name(f"{version('video-annotator')}.zip")
    kept.with_suffix(".json").write_text(json.dumps(fill(User([stack.url], stack.token)), indent=1) + "\n")
    stack.va("backup", kept).check_returncode()
