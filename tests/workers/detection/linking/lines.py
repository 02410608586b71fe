"""A camera and a faulty detector on the generated line, with no pictures."""

from collections import Counter, deque
from dataclasses import dataclass, field

import numpy as np

from va_project.cli.camera.schedule import Schedule
from workers.detection import Detection
from workers.detection.linking import Linker
from workers.video.demo.line import FPS, Bottle


def detection(box, name="bottle", score=0.9, cap=None):
    """`cap` is the probability that it has one."""
    attributes = {} if cap is None else {"cap": {"on": cap, "missing": 1 - cap}}
    return Detection(tuple(box), name, score, True, {name: 1}, attributes)


@dataclass(frozen=True)
class Faults:
    jitter: float = 2  # pixels, on each side
    misses: float = 0.03
    false_boxes: float = 0.03  # a frame
    wrong_caps: float = 0.005


def detect(line, frame, random, faults):
    """Detections, and the bottle that each shows. A bottle whose mouth is out of view seems to have no cap."""
    found = []
    for bottle in line.bottles(frame):
        if bottle.visible > 0.3 and random.random() >= faults.misses:
            left, top, right, bottom = bottle.box + random.normal(0, faults.jitter, 4)
            capped = bottle.mouth is not None and bottle.capped != (random.random() < faults.wrong_caps)
            cap = abs(capped - random.uniform(0, 0.3))
            box = (left, top, right - left, bottom - top)
            found.append((detection(box, score=random.uniform(0.6, 1), cap=cap), bottle))
    for _ in range(random.poisson(faults.false_boxes)):
        box = tuple(random.uniform((0, 200, 40, 120), (1200, 400, 70, 220)))
        found.append((detection(box, score=0.6, cap=0.2), None))
    return found


class Conveyor:
    """Identical bottles at exactly equal distances. `speeds` gives pixels a second at times, and ramps between."""

    width, height = 1280, 720

    def __init__(self, duration_s, spacing, speeds, uncapped=()):
        self.frame_count, self._spacing, self._uncapped = round(duration_s * FPS), spacing, uncapped
        times = np.arange(self.frame_count) / FPS
        self._travel = np.cumsum(np.interp(times, list(speeds), list(speeds.values()))) / FPS

    def bottles(self, frame):
        front, found = self._travel[frame] + self.width, []
        for number in range(int(self._travel[frame] // self._spacing), int(front // self._spacing) + 2):
            x = front - number * self._spacing
            left, right = max(0, x - 30), min(self.width, x + 30)
            if left < right:
                mouth = (x - 8, 300, x + 8, 312) if 8 <= x <= self.width - 8 else None
                capped = number not in self._uncapped
                found.append(
                    Bottle(number, (left, 300, right, 490), mouth, capped, False, (right - left) / 60)
                )
        return found


def crossers(line):
    """The bottles that are in plain view for half a second or more before the last two seconds."""
    seen = Counter(
        b.identity for n in range(line.frame_count - 2 * FPS) for b in line.bottles(n) if b.visible == 1
    )
    return {identity for identity, frames in seen.items() if frames >= FPS / 2}


@dataclass
class Outcome:
    counted: list = field(default_factory=list)  # the bottle behind each count; None for a false one
    alerts: list = field(default_factory=list)  # the bottle in each alert's best sighting
    intervals: dict = field(default_factory=dict)  # by frame
    linker: Linker = field(default_factory=Linker)

    @property
    def twice(self):
        return [each for each, count in Counter(self.counted).items() if count > 1]


def watch(line, seed=0, faults=Faults(), *, lag_s=1.0, lost=(), detector=detect, stored=False):
    """The camera hears of the linker's interval `lag_s` late. `lost` frames never arrive."""
    random, outcome, shown = np.random.default_rng(seed), Outcome(), {}
    schedule, replies, alerted = Schedule(), deque(), set()

    def note(step):
        outcome.counted += [getattr(shown[t.best.frame, t.id], "identity", None) for t in step.counted]
        for thing in step.settled:
            if thing.attributes.get("cap") == "missing" and thing.id not in alerted:
                alerted.add(thing.id)
                outcome.alerts.append(shown[thing.best.frame, thing.id])

    for frame in range(line.frame_count):
        while replies and replies[0][0] <= frame / FPS:
            schedule.interval_s = replies.popleft()[1]
        if not schedule.takes(frame / FPS) or frame in lost:
            continue
        found = detector(line, frame, random, faults)
        if stored:
            outcome.linker = Linker.from_json(outcome.linker.to_json())
        size = line.width, line.height
        step = outcome.linker.step(frame / FPS, [each for each, _ in found], size=size, frame=frame)
        shown |= {(frame, key): bottle for key, (_, bottle) in zip(step.objects, found, strict=True)}
        note(step)
        outcome.intervals[frame] = outcome.linker.interval_s
        replies.append((frame / FPS + lag_s, outcome.linker.interval_s))
    note(outcome.linker.finish())
    return outcome
