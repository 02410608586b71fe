"""How long a person waits in the mask editor, at 12 megapixels. The baseline is the same picture at 640 pixels."""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import cv2
import django
import httpx
import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.benchmarks.figures import Figure
from tests.e2e.person import Person
from tests.labeling.masks.pictures import as_jpeg, box_around, cogwheel
from tests.stack import running_stack
from workers.boundary.outlines import outline

LARGE, SMALL = (4000, 3000), (640, 480)
ROUNDS = 9
# From the key's event to the first frame that has been painted with another region.
TIMING = """() => addEventListener("keydown", (key) => {
    const shown = document.querySelector("[aria-label^='Region ']");
    if (key.key !== "Enter" || !shown) return;
    window.waited = new Promise((resolve) => {
        const watcher = new MutationObserver(() => {
            if (shown.isConnected || document.querySelector("[aria-busy=true]")) return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - key.timeStamp)));
        });
        watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
    });
}, true)"""


def pictures(data):
    """An enlarged photo has a real object but soft edges; the generated picture is sharp in every pixel."""
    path = min((data / "masks" / "images").iterdir())
    photo = np.array(Image.open(path).convert("RGB"))
    grey = np.array(Image.open(data / "masks" / "masks" / f"{path.stem}.png").convert("L"))
    for size in (SMALL, LARGE):
        yield (
            ("photo", size),
            (cv2.resize(photo, size, interpolation=cv2.INTER_CUBIC), cv2.resize(grey, size) > 127),
        )
        yield ("generated", size), cogwheel(*size)


def through_api(api, object_class, truth):
    """The person traces the true outline in each region."""

    def post(path, **body):
        began = time.perf_counter()
        reply = api.post(path, json=body).raise_for_status()
        return time.perf_counter() - began, reply

    work = {"frame": 0, "start": {"box": box_around(truth)}, "inputs": []}
    prepare_s, _ = post("masks/prepare/", frame=0)
    first_s, reply = post("masks/refine/", **work)
    waits = []
    while len(waits) < ROUNDS and (region := reply.json()["region"]):
        x, y, width, height = region["window"]
        rings = outline(truth[y : y + height, x : x + width], region["tolerance"])
        lines = [np.add(ring, (x, y)).tolist() for ring in rings]
        work["inputs"].append({"kind": "trace", "window": region["window"], "rings": lines})
        seconds, reply = post("masks/refine/", **work)
        waits.append(seconds)
    state = {"frame": 0, "object_class": object_class, "rle": reply.json()["rle"]}
    return {
        "prepare.seconds": prepare_s,
        "first_guess.seconds": first_s,
        "region.seconds": statistics.median(waits),
        "region.worst_seconds": max(waits),
        "reply.kilobytes": len(reply.content) / 1000,
        "save.seconds": post("masks/", changes=[{"key": "api", "state": state}])[0],
    }


def in_browser(person, path, truth):
    """The person moves one point in each region."""
    from tests.e2e.mask_editor import MaskEditor

    person.page.goto(path)
    editor, waits = MaskEditor(person, truth.shape[1], None), []
    editor.is_prepared()
    person.page.evaluate(TIMING)
    editor.draw(box_around(truth))
    for _ in range(ROUNDS):
        editor.shows_region()
        person.press("r", "ArrowRight")
        person.page.wait_for_timeout(200)
        person.press("Enter")
        waits.append(person.page.evaluate("window.waited") / 1000)
    return statistics.median(waits)


def run(data):
    with running_stack() as stack, tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ |= {"VA_HOME": str(stack.home), "DJANGO_SETTINGS_MODULE": "va_project.settings"}
        # Playwright keeps an event loop in this thread, which Django would take for async code.
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
        django.setup()
        from tests.labeling.tracks.scenes import Scene
        from tests.people import Team

        scene, truths = Scene(team := Team(stack)), {}
        for (kind, size), (picture, truth) in pictures(data):
            truths[kind, size] = truth
            (Path(folder) / f"{kind}-{size[0]}.jpg").write_bytes(as_jpeg(picture))
        team.annotator.va("upload", "--project", "Line", "--wait", folder).check_returncode()
        videos = {row["name"]: row["id"] for row in team.viewer.rows(f"projects/{scene.project}/videos/")}
        # The model loads at its first use, which no figure includes.
        team.annotator.post(f"{scene.path}masks/refine/", frame=0, start={"box": [20, 104, 32, 32]})

        def measure(kind, size):
            base_url = f"{stack.url}/api/v1/videos/{videos[f'{kind}-{size[0]}.jpg']}/"
            with httpx.Client(base_url=base_url, headers=team.annotator.headers, timeout=120) as api:
                return through_api(api, scene.object_class, truths[kind, size])

        for kind in ("photo", "generated"):
            small = measure(kind, SMALL)
            for name, value in measure(kind, LARGE).items():
                yield Figure(f"{kind}.{name}", value, small[name])
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        person = Person(browser, stack.url).visit("/", team.annotator)
        for kind in ("photo", "generated"):
            path = f"/projects/{scene.project}/frames/mask-editor/{videos[f'{kind}-{LARGE[0]}.jpg']}"
            seconds = in_browser(person, path, truths[kind, LARGE])
            yield Figure(f"{kind}.browser.seconds", seconds, None, "Chromium with no GPU, on the same cores")
        django.db.connections["default"].close_pool()
