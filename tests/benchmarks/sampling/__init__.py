"""Short events that nobody listed: how many the sampled frames show, beside frames at an even interval.

VA_SAMPLING_SEED picks the generated hour and the marks.
"""

import os
import tempfile
import time
import tracemalloc
from collections import Counter
from pathlib import Path

import numpy as np

from tests.benchmarks.figures import Figure
from tests.benchmarks.sampling.marks import Camera
from workers.sampling import Footage, Survey, choose, plan_surveys, survey
from workers.video import inspect
from workers.video.demo.line import Line
from workers.video.reader import Reader

HOUR_S = 3600
BUDGET = 400
MISSING_CAPS = 10
INTERVAL_S = 2
MIN_BUDGET = 6  # for the real videos, which otherwise get the hour's frames a second
FORTNIGHT_HOURS, FORTNIGHT_BUDGET = 336, 5000
MARKS = 3  # on still parts, and as many on moving ones, for each camera


def run(data):
    seed = int(os.environ.get("VA_SAMPLING_SEED", "1000"))
    yield from marks(data, seed)
    yield from hour(seed)


def hour(seed):
    line = Line(seed, HOUR_S, missing_caps=MISSING_CAPS)
    with tempfile.TemporaryDirectory() as folder:
        line.write(path := Path(folder) / "line.mp4")
        with path.open("rb") as source:
            index = _index(source)
            started, started_cpu = time.perf_counter(), time.process_time()
            stored = _surveyed(source, index)
            kept = _chosen([stored], BUDGET)
            seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - started_cpu
            started_cpu = time.process_time()
            with Reader(source, index) as reader:
                for frame in range(index.frame_count):
                    reader.frame(frame)
            decoding_seconds = time.process_time() - started_cpu
    frames = [frame.frame for frame in kept], _thinned(index, BUDGET)
    shown = [
        len(
            {
                bottle.identity
                for n in some
                for bottle in line.bottles(n)
                if bottle.mouth and not bottle.capped
            }
        )
        for some in frames
    ]
    reasons = ", ".join(
        f"{count} {reason}" for reason, count in Counter(k.reason for k in kept).most_common()
    )
    yield Figure("line.missing_caps_shown", *shown, f"of {MISSING_CAPS}, seed {seed}")
    yield Figure("line.frames", *map(len, frames), reasons)
    yield Figure("line.cpu_seconds", cpu_seconds, decoding_seconds, "the baseline only decodes every frame")
    yield Figure("line.seconds", seconds, None, "one survey after another")
    yield Figure("line.survey_kilobytes", sum(map(len, stored)) / 1000, None)
    started_cpu = time.process_time()
    _chosen([stored] * FORTNIGHT_HOURS, FORTNIGHT_BUDGET)
    seconds = time.process_time() - started_cpu
    tracemalloc.start()
    _chosen([stored] * FORTNIGHT_HOURS, FORTNIGHT_BUDGET)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Figure("fortnight.choice_cpu_seconds", seconds, None, "the hour's surveys, repeated")
    yield Figure("fortnight.choice_megabytes", megabytes, None)


def marks(data, seed):
    paths = [*sorted(data.glob("footage/*.mp4")), *sorted(data.glob("tracks/*/video.mp4"))]
    trials = {"still": [], "moving": []}
    for camera in filter(lambda camera: camera.is_fixed, map(Camera, paths)):
        budget = max(MIN_BUDGET, round(camera.duration_s * BUDGET / HOUR_S))
        for part, results in trials.items():
            for trial in range(MARKS):
                colour, centres = camera.plan_mark(seed * MARKS + trial, on_moving=part == "moving")
                index = _index(source := camera.marked(colour, centres))
                frames = (
                    [frame.frame for frame in _chosen([_surveyed(source, index)], budget)],
                    _thinned(index, budget),
                )
                results.append([any(frame in centres for frame in some) for some in frames])
    for part, results in trials.items():
        if results:
            yield Figure(f"real.{part}_marks_shown", *np.sum(results, axis=0).tolist(), f"of {len(results)}")


def _index(source):
    return inspect(source, max_pixels=3840 * 2160, max_duration_s=2 * HOUR_S).index


def _surveyed(source, index):
    return [survey(source, index, frames).to_bytes() for frames in plan_surveys(index)]


def _chosen(videos, budget):
    """The first video's kept frames."""
    footage = [Footage([Survey.from_bytes(data) for data in stored]) for stored in videos]
    return choose(footage, budget=budget)[0].kept


def _thinned(index, budget):
    frames = [index.frame_at(seconds) for seconds in np.arange(0, index.duration_s, INTERVAL_S)]
    return [part[len(part) // 2] for part in np.array_split(frames, min(budget, len(frames)))]
