"""Missing caps on the generated line, before and after a changeover. Frames are linked, but nothing is sent."""

import time

import numpy as np

from tests.benchmarks.figures import Figure
from tests.workers.detection.line import as_attribute, as_class, as_jpeg, example, frames_to_label
from workers.detection.linking import Linker
from workers.detection.training import train
from workers.video.demo.line import FPS, Line, LineEvent

LABELLED_S, LABELLED_FRAMES, LABELLED_MISSING = 240, 45, 3
NEW_FRAMES = 8  # of the new bottle, all with their caps
WATCHED_S, MISSING_CAPS_PER_S = 60, 0.5
EVERY = 7  # frames: about the pace that a camera settles on
CHANGEOVER = [LineEvent("changeover", 0, LABELLED_S + WATCHED_S)]


def figures(seed):
    steady = Line(seed, LABELLED_S, script=[], missing_caps=LABELLED_MISSING)
    labelled = [(steady, frame) for frame in frames_to_label(steady, LABELLED_FRAMES)]
    for labelling in (as_class, as_attribute):
        detector = _trained(labelled, labelling)
        yield from _watched(f"line.{labelling.__name__}", detector, seed, [])

    changed = Line(seed, LABELLED_S, script=CHANGEOVER)
    new = [(changed, frame) for frame in frames_to_label(changed, NEW_FRAMES)]
    for name, line in (("changeover", changed), ("lamp", Line(seed, 60, script=[LineEvent("lamp", 0, 60)]))):
        found = detector.detect(as_jpeg(line.picture(frame)) for frame in frames_to_label(line, 20))
        yield Figure(f"line.{name}.novel_share", np.mean([each.novel.level >= 1 for each in found]), None)
    yield from _watched("line.retrained", _trained(labelled + new, as_attribute), seed, CHANGEOVER)


def _trained(frames, labelling):
    examples = [example(line, frame, labelling, source=line.frame_count) for line, frame in frames]
    return train(
        examples, lambda wanted: (as_jpeg(frames[at][0].picture(frames[at][1])) for at in wanted)
    ).detector


def _watched(name, detector, seed, script):
    """The stretch after the labelled one, so that every bottle is a new one."""
    duration_s = LABELLED_S + WATCHED_S
    line = Line(seed, duration_s, script=script, missing_caps=round(MISSING_CAPS_PER_S * duration_s))
    linker, things, queued, busy_s = Linker(), {}, [], 0
    frames = range(LABELLED_S * FPS, line.frame_count, EVERY)
    for frame in frames:
        picture, started = as_jpeg(line.picture(frame)), time.process_time()
        (found,) = detector.detect([picture])
        busy_s += time.process_time() - started
        queued.append(max(found.novel.level, found.unsure.level) >= 1)
        step = linker.step(frame / FPS, found.detections, size=(line.width, line.height), frame=frame)
        things |= {thing.id: thing for thing in step.ended}
    things |= {thing.id: thing for thing in linker.finish().ended}

    def bottle_of(thing):
        return min(line.bottles(thing.best.frame), key=lambda bottle: abs(bottle.box[0] - thing.best.box[0]))

    alerts = [
        bottle_of(thing)
        for thing in things.values()
        if thing.name == "uncapped bottle" or thing.attributes.get("cap") == "missing"
    ]
    # Those that are in view at either end do not cross the whole picture, and count neither way.
    partly = {bottle.identity for frame in (frames[0], frames[-1]) for bottle in line.bottles(frame)}
    passed = {
        b.identity: b.capped for frame in frames for b in line.bottles(frame) if b.identity not in partly
    }
    counted = [thing for thing in things.values() if bottle_of(thing).identity in passed]
    alerts = [bottle for bottle in alerts if bottle.identity in passed]
    caught = len({bottle.identity for bottle in alerts if not bottle.capped})
    yield Figure(f"{name}.missing_caps_found", caught, None, f"of {list(passed.values()).count(False)}")
    yield Figure(f"{name}.false_alerts", len(alerts) - caught, None)
    yield Figure(f"{name}.count", len(counted), None, f"of {len(passed)}")
    yield Figure(f"{name}.concerning_share", np.mean(queued), None, "of frames, novel or unsure")
    yield Figure(f"{name}.core_seconds_per_frame", busy_s / len(frames), None)
