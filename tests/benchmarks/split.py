"""Two web processes and three workers, each with folders of its own, against one `va up` on the same footage."""

import csv
import json
import os
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from tests.benchmarks.figures import Figure
from tests.stack import INHERITED, VA, Stack, running_stack
from tests.users import User
from va_project.embedded import launcher

WORKERS = [["interactive"], ["bulk", "io", "transcode"], ["bulk", "io", "transcode"]]
VIDEOS, IN_ORDER = 30, 10


@contextmanager
def split_installation(folder):
    """Gives its owner. Only the downloaded model files are shared."""
    os.environ["VA_HOME"] = str(folder / "stores")
    with launcher.stores(host="127.0.0.1", port=0, say=lambda _: None), ExitStack() as running:
        services = Stack(folder / "stores").services
        del services["VA_DATA_DISK"]

        def apart(name):
            (own := folder / name).mkdir()
            return {"cwd": own, "env": INHERITED | services | {"VA_HOME": str(own), "TMPDIR": str(own)}}

        def serve(name, *arguments):
            log = running.enter_context((folder / f"{name}.log").open("w"))
            part = subprocess.Popen([VA, "serve", *arguments], stdout=log, stderr=log, **apart(name))
            running.callback(part.wait, 120)
            running.callback(part.terminate)

        subprocess.run([VA, "migrate"], check=True, capture_output=True, **apart("migration"))
        command = [VA, "create-owner", "owner@example.com", "--token", "--json"]
        token = json.loads(subprocess.check_output(command, **apart("operator")))["token"]
        with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
            ports = [each.getsockname()[1] for each in (one, other)]
        for port in ports:
            serve(f"web-{port}", "web", f"--port={port}", "--processes=1")
        for number, queues in enumerate(WORKERS):
            serve(f"worker-{number}", "worker", *queues)
        serve("scheduler", "scheduler")
        urls = [f"http://127.0.0.1:{port}" for port in ports]
        for url in urls:
            env = INHERITED | {"VA_URL": url}
            subprocess.run([VA, "status", "--wait=300"], env=env, check=True, capture_output=True)
        yield User(urls, token)


def results(owner, data):
    """Numbers by what they are of. Names stand in for ids, which depend on the order of events."""
    with (data / "search" / "queries.csv").open() as file:
        queries = [row["query"] for row in csv.DictReader(file)][:10]
    files = sorted((data / "search" / "videos").iterdir())[:VIDEOS]
    together, in_order = (
        owner.post("projects/", name=name, solo=True)["id"] for name in ("At once", "In order")
    )
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda file: owner.upload(together, file.name, file.read_bytes()), files))
    owner.settle(together)
    # A version samples the catalog by the order in which clips arrived.
    for file in files[:IN_ORDER]:
        owner.upload(in_order, file.name, file.read_bytes())
        owner.settle(in_order)

    def clips(project):
        videos = sorted(owner.rows(f"projects/{project}/videos/"), key=lambda video: video["name"])
        return [clip for video in videos for clip in owner.rows(f"videos/{video['id']}/clips/")]

    def place(clip):
        return clip["video"], clip["start_s"]

    concept = owner.post(f"projects/{in_order}/concepts/", name="First", phrases=queries[:1])["id"]
    answers = [
        {"clip": c["id"], "answer": "no" if n > 2 else "yes"} for n, c in enumerate(clips(in_order)[:12])
    ]
    owner.post(f"concepts/{concept}/labels/", answers=answers)
    owner.post(f"concepts/{concept}/deploy/")
    video = clips(in_order)[0]["video_id"]
    keyframes = [{"frame": frame, "box": [60, 40, 80, 80]} for frame in (0, 12)]
    thing = owner.post(f"projects/{in_order}/classes/", name="Thing")["id"]
    change = {"key": "a", "revision": None, "state": {"object_class": thing, "keyframes": keyframes}}
    owner.post(f"videos/{video}/tracks/", changes=[change])
    owner.settle(in_order)
    [track] = owner.get(f"videos/{video}/boxes/", start=0, stop=13)["results"]
    return {
        "clips": {place(clip): clip["end_s"] for clip in clips(together)},
        "search": {
            (text, *place(hit["clip"])): hit["score"]
            for text in queries
            for hit in owner.post(f"projects/{together}/search/", text=text, limit=1000)["results"]
        },
        "feed": {
            place(row["clip"]): row["score"]
            for row in owner.post(f"concepts/{concept}/feed/", feed="top_positive", limit=5)["results"]
        },
        "scores": {place(row): row["score"] for row in owner.rows(f"concepts/{concept}/scores/", limit=7)},
        "boxes": {each["frame"]: each["box"] for each in track["boxes"]},
    }


def run(data):
    with running_stack() as stack:
        one = results(User([stack.url], stack.token), data)
    with tempfile.TemporaryDirectory(prefix="va-") as folder, split_installation(Path(folder)) as owner:
        split = results(owner, data)
    yield Figure("repeated_requests", owner.setbacks.total(), None)
    for name, expected in one.items():
        found = split[name]
        yield Figure(f"{name}.unmatched", len(found.keys() ^ expected.keys()), None, f"of {len(expected)}")
        gaps = [
            np.abs(np.subtract(found[key], expected[key])).max() for key in found.keys() & expected.keys()
        ]
        yield Figure(f"{name}.largest_difference", float(max(gaps)), None)
