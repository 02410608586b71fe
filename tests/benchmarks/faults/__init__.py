"""Fifty faults while six people work, and a video that crashes its decoder. The footage is generated."""

import random
import statistics
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.faults import harm, work
from tests.benchmarks.figures import Figure
from tests.stack import running_stack
from tests.users import User

BETWEEN_FAULTS_S = (2, 6)
CRASHING_SIZE = (176, 96)


def begin(owner):
    """A project with a live version, and the people at work on it."""
    project = owner.post("projects/", name="Drill", retrain_after=0)["id"]
    uploading = work.Uploading(owner.colleague("annotator"), project)
    for _ in range(6):
        uploading.step()
    owner.settle(project)
    concept = owner.post(f"projects/{project}/concepts/", name="Red", phrases=["red blotches"])["id"]
    video = owner.rows(f"projects/{project}/videos/")[0]["id"]
    first = [{"clip": clip["id"], "answer": "yes"} for clip in owner.rows(f"videos/{video}/clips/")]
    owner.post(f"concepts/{concept}/labels/", answers=first)
    reviewing = work.Reviewing(owner.colleague("reviewer"), concept)
    reviewing.step()
    owner.post(f"concepts/{concept}/deploy/")
    owner.settle(project)
    return project, [
        uploading,
        reviewing,
        *(work.Labelling(owner.colleague("annotator"), concept, share) for share in (0, 1)),
        work.Drawing(owner.colleague("annotator"), project, video),
        work.Reading(owner.colleague("viewer"), concept),
    ]


def strike(stack, owner, project):
    """Gives the seconds from each fault's end until a search answers and its first thumbnail loads."""
    chance, recoveries = random.Random(0), defaultdict(list)
    faults = [name for name, (_, count) in harm.FAULTS.items() for _ in range(count)]
    for name in chance.sample(faults, len(faults)):
        time.sleep(chance.uniform(*BETWEEN_FAULTS_S))
        harm.FAULTS[name][0](stack)
        began = time.monotonic()
        [hit] = owner.post(f"projects/{project}/search/", text="blotches", limit=1)["results"]
        owner.send("GET", hit["clip"]["thumbnail_url"]).raise_for_status()
        recoveries[name].append(time.monotonic() - began)
    return recoveries


def crash_among_others(owner):
    project = owner.post("projects/", name="A crash")["id"]
    for seed in range(7):
        owner.upload(project, str(seed), work.generated(seed, CRASHING_SIZE if seed == 3 else (160, 96)))
    owner.settle(project)
    videos = {video["name"]: video for video in owner.rows(f"projects/{project}/videos/")}
    crashing = videos.pop("3")
    yield Figure("crash.failed", crashing["status"] == "failed", None, crashing["error"])
    yield Figure(
        "crash.others_failed", sum(each["status"] != "ready" for each in videos.values()), None, "of 6"
    )


def run(data):
    with running_stack(PYTHONPATH=str(Path(__file__).with_name("crashing"))) as stack:
        owner, over = User([stack.url], stack.token), threading.Event()
        project, people = begin(owner)

        def keep_working(person):
            while not over.wait(person.pause_s):
                person.step()

        with ThreadPoolExecutor(len(people)) as pool:
            working, began = [pool.submit(keep_working, person) for person in people], time.monotonic()
            try:
                recoveries = strike(stack, owner, project)
            finally:
                over.set()
        yield Figure(
            "faults", sum(map(len, recoveries.values())), None, f"in {time.monotonic() - began:.0f} s"
        )
        for each in working:
            each.result()
        yield Figure("jobs_unended", owner.settle(project), None)
        jobs = owner.rows(f"projects/{project}/jobs/")
        failed = [f"{job['kind']}: {job['error']}" for job in jobs if job["status"] == "failed"]
        yield Figure("jobs_failed", len(failed), None, " ".join([f"of {len(jobs)}", *failed]))
        counts = sum((person.check() for person in people), Counter())
        for name in ("acknowledged", "lost", "twice", "listings", "bad_listings"):
            yield Figure(name, counts[name], None)
        setbacks = sum((person.user.setbacks for person in people), owner.setbacks)
        yield Figure("replies_500", setbacks[500], None, f"all repeats: {dict(setbacks)}")
        for name in harm.FAULTS:
            times = recoveries[name]
            yield Figure(
                f"{name}.recovery_seconds", statistics.median(times), None, f"worst {max(times):.1f}"
            )
        yield from crash_among_others(owner)
