"""A bottling line, in real time: label a sample, count and alert through `va camera run`, and change the bottle.

It needs no data. VA_BENCHMARK_SEED repeats a run, VA_BENCHMARK_MINUTES shortens the measured stretch,
and VA_BENCHMARK_FOOTAGE names a folder that keeps the generated footage for the next run with that seed.
"""

import os
import secrets
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.camera.plant import Plant
from tests.benchmarks.camera.shift import Shift
from tests.benchmarks.figures import Figure
from tests.stack import running_stack
from workers.video.demo.line import FPS

LABELLED_FRAMES = 60
MINUTES = 15
NEW_BOTTLE_S = 720  # the retrained version must take over and be measured within this
RECOVERED_S = 120
SWAP_S = 10  # either side of the swap
POLL_S = 2
CORES = 2


def run(data):
    seed = int(os.environ.get("VA_BENCHMARK_SEED") or secrets.randbelow(10**9))
    measured_s = round(60 * float(os.environ.get("VA_BENCHMARK_MINUTES", MINUTES)))
    say(f"Seed {seed}")
    shift = Shift(seed, measured_s, NEW_BOTTLE_S)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as writer:
        folder = Path(os.environ.get("VA_BENCHMARK_FOOTAGE", scratch))
        recording, live = folder / f"{seed}-recording.mp4", folder / f"{seed}-live-{measured_s}.mp4"
        written = writer.submit(shift.write_recording, recording), writer.submit(shift.write_live, live)
        with running_stack() as stack:
            plant = Plant(stack, shift)
            written[0].result()
            yield from learn(plant, shift, recording, seed)
            written[1].result()
            with plant.camera_running(live):
                readings = Readings(plant)
                yield from steady(plant, shift, readings)
                yield from changeover(plant, shift, readings)
            yield from losses(plant, readings)


def say(message):
    print(message, file=sys.stderr, flush=True)


class Readings(list):
    def __init__(self, plant):
        super().__init__([plant.reading()])
        self._plant = plant

    def advance(self):
        time.sleep(POLL_S)
        assert self._plant.process.poll() is None, "The camera has stopped."
        self.append(self._plant.reading())
        return self[-1]

    def reach(self, frame):
        """The first reading at or after this frame of the line."""
        while self[-1].frame < frame:
            self.advance()
        return next(reading for reading in self if reading.frame >= frame)


def learn(plant, shift, recording, seed):
    frames = plant.label_a_sample(recording, LABELLED_FRAMES)
    shown = {b.identity for frame in frames for b in shift.line.bottles(frame) if b.mouth and not b.capped}
    yield Figure("labelled_frames", len(frames), None, f"seed {seed}; they show {len(shown)} missing caps")
    started = time.monotonic()
    plant.deploy()
    yield Figure("training.seconds", time.monotonic() - started, None, "from Deploy to live")


def steady(plant, shift, readings):
    first, last = readings[0], readings.reach(shift.measured_until_s * FPS)
    yield from quality("line", plant, shift, readings, first, last)
    # From when the models have been loaded.
    first = readings.reach(first.frame + 2 * SWAP_S * FPS)
    frames, seconds = last.page["received"] - first.page["received"], last.time_s - first.time_s
    spent = {part: last.cpu_s[part] - first.cpu_s[part] for part in last.cpu_s}
    yield Figure("line.frames_per_second", frames / seconds, None, f"interval {last.page['interval_s']} s")
    for part, cpu_s in spent.items():
        yield Figure(f"{part}.cpu_ms_per_frame", 1000 * cpu_s / frames, None, "all of its processes")
    yield Figure(
        "cameras_on_two_cores", CORES * seconds / spent["server"], None, "by the server's processor time"
    )


def changeover(plant, shift, readings):
    start, labelled = shift.changeover_s * FPS, []
    give_up = (shift.end_s - RECOVERED_S - 2 * SWAP_S) * FPS
    old = readings[-1].version
    while readings.advance().version == old and readings[-1].frame < give_up:
        standing = plant.detector()
        if not standing["candidate"] or standing["waiting_reason"]:
            labelled += plant.label_the_queue()
    new = [frame for frame, _ in labelled if any(bottle.small for bottle in shift.line.bottles(frame))]
    reasons = ", ".join(f"{count} {reason}" for reason, count in Counter(why for _, why in labelled).items())
    yield Figure(
        "changeover.corrected_frames", len(labelled), None, f"{reasons}; {len(new)} of the new bottle"
    )
    if new:
        yield Figure("changeover.seconds_to_queue", (min(new) - start) / FPS, None)
    swap = readings[-1]
    if swap.version == old:
        raise RuntimeError(f"No new version took over: {plant.detector()}")
    yield Figure("changeover.seconds_to_swap", (swap.frame - start) / FPS, None, f"version {swap.version}")
    before, after = readings.reach(swap.frame - SWAP_S * FPS), readings.reach(swap.frame + SWAP_S * FPS)
    yield from quality("old_version", plant, shift, readings, readings.reach(start + SWAP_S * FPS), before)
    truth = len(shift.passed(before.frame, after.frame))
    yield Figure("swap.count", after.count - before.count, None, f"of {truth} round the swap")
    last = readings.reach(after.frame + RECOVERED_S * FPS)
    yield from quality("new_version", plant, shift, readings, after, last)


def quality(name, plant, shift, readings, first, last):
    """Of the bottles that left the picture between two readings."""
    passed = shift.passed(first.frame, last.frame)
    readings.reach(last.frame + POLL_S * FPS)
    alerts = plant.alerts()
    raised = Counter(bottle.identity for _, bottle in alerts if bottle)
    uncapped = [bottle.identity for bottle in passed if not bottle.capped]
    amiss = {identity: raised[identity] for identity in uncapped if raised[identity] != 1}
    false = [frame for frame, b in alerts if first.frame <= frame < last.frame and (not b or b.capped)]
    count = last.count - first.count
    note = f"of {len(uncapped)}" + (f"; alerts by bottle: {amiss}" if amiss else "")
    yield Figure(f"{name}.caps_alerted_once", len(uncapped) - len(amiss), None, note)
    yield Figure(f"{name}.false_alerts", len(false), None, f"in frames {false[:10]}" if false else "")
    note = f"{count} of {len(passed)} in {(last.frame - first.frame) / FPS:.0f} s"
    yield Figure(f"{name}.count_error_percent", 100 * abs(count - len(passed)) / len(passed), None, note)


def losses(plant, readings):
    while (page := plant.page())["waiting"] and not page["error"]:
        time.sleep(POLL_S)
    watched = page["received"] - page["late"] - page["skipped"] - page["waiting"]
    yield Figure("frames_lost", plant.sent["taken"] - watched, None, f"of {plant.sent['taken']} taken")
    yield Figure("worst_lag.seconds", max(reading.page["lag_s"] for reading in readings), None)
