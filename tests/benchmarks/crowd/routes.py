"""Every route that reads, the writes that people wait for, and the client commands."""

import itertools
import random
import statistics
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.benchmarks.crowd.world import NAME

USERS, CROWD_S, THINKING_S = 20, 30, 1.0
EXPORTED = {"scores": ["--concept", "Topic 0"], "boxes": ["--no-images"], "masks": ["--all", "--no-images"]}
_unlabelled = itertools.count(10_000)


def seconds(action, repeats=3):
    """The median."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def reads(world):
    """By route, for each of the schema whose subject the world has."""
    track = world.owner.get(f"tracks/{world.ids['tracks']}/")
    needed = {"precision": 0.5, "frame": 5, "time_s": 1}
    asked = {
        "projects/{id}/query/": {"all": world.concepts[0], "none": world.concepts[1]},
        "tracks/{id}/mask-start/": {"frame": track["keyframes"][0]["frame"]},
        **{f"videos/{{id}}/{what}/": {"start": 0, "stop": 300} for what in ("boxes", "tracks")},
        "videos/{id}/frames/": {"frame": 5},
    }
    schema = world.owner.json("GET", "schema/", headers={"Accept": "application/json"})
    for path, methods in schema["paths"].items():
        kind = (route := path.removeprefix("/api/v1/")).partition("/")[0]
        if "get" in methods and kind != "camera" and ("{" not in route or kind in world.ids):
            names = [
                p["name"]
                for p in methods["get"].get("parameters", [])
                if p["in"] == "query" and p.get("required")
            ]
            query = {name: needed[name] for name in names} | asked.get(route, {})
            yield f"GET {route}", partial(read, route.format(id=world.ids.get(kind)), query)


def read(path, query, user):
    reply = user.send("GET", path, params=query or None)
    # A 409 says that the world has nothing there to show yet.
    assert reply.is_success or reply.status_code == 409, (path, reply.text)


def writes(world):
    concept, video = f"concepts/{world.concepts[0]}/", f"videos/{world.ids['videos']}/"

    def answer(user):
        user.post(f"{concept}labels/", answers=world.answers(0, [next(_unlabelled)]))

    def answer_and_feed(user):
        answer(user)
        user.post(f"{concept}feed/")

    return {
        "POST search": lambda user: user.post(f"{world.at}search/", text=f"scene {uuid.uuid4().hex[:6]}"),
        "POST label": answer,
        "POST label, then feed": answer_and_feed,
        "POST track": lambda user: user.post(f"{video}tracks/", changes=[world.track(uuid.uuid4().hex)]),
        "POST mask": lambda user: user.post(f"{video}masks/", changes=[world.mask(uuid.uuid4().hex)]),
        "POST lookup": lambda user: user.post(f"{world.at}scores/lookup/", clips=world.clips[:50].tolist()),
    }


def alone(world):
    return {
        name: seconds(partial(call, world.owner))
        for name, call in (dict(reads(world)) | writes(world)).items()
    }


def together(world, users):
    """Each user thinks for a second between requests: half of them reads of any route, half those that write."""
    choices, until = [list(reads(world)), list(writes(world).items())], time.monotonic() + CROWD_S

    def work(number):
        chance, times = random.Random(number), []
        while time.monotonic() < until:
            time.sleep(chance.uniform(0, 2 * THINKING_S))
            name, call = chance.choice(chance.choice(choices))
            times.append((name, seconds(partial(call, users[number]), 1)))
        return times

    with ThreadPoolExecutor(len(users)) as pool:
        return [each for times in pool.map(work, range(len(users))) for each in times]


def commands(world):
    with tempfile.TemporaryDirectory() as folder:
        project = "--project", NAME
        export = partial(world.va, "export", *project)
        runs = {
            "va status": partial(world.va, "status"),
            "va videos": partial(world.va, "videos", *project, "--json"),
            "va search": partial(world.va, "search", *project, "a scene"),
            "va scores": partial(world.va, "scores", *project, "--concept", "Topic 0"),
            "va scores, all": partial(world.va, "scores", *project, "--concept", "Topic 0", "--json"),
            "va camera list": partial(world.va, "camera", "list", *project),
        }
        for what, name in {"scores": "a.csv", "labels": "b.csv", "boxes": "c.zip", "masks": "d.zip"}.items():
            runs[f"va export {what}"] = partial(
                export, "--what", what, *EXPORTED.get(what, []), f"{folder}/{name}"
            )
        return {name: seconds(run, 1) for name, run in runs.items()}
