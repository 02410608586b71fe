"""One shift of a generated line: a recording to learn from, a measured stretch, and then another bottle."""

from dataclasses import replace
from random import Random

from workers.video.demo.line import FPS, Line, LineEvent
from workers.video.demo.line.script import usual_script

RECORDING_S = 300
CAP_EVERY_S = 30
NEW_BOTTLE_CAP_EVERY_S = 12
CLEAR_S = 3  # between a missing cap and a pause or the end of its stretch


class Shift:
    """Both the recording and the measured stretch have stops, an empty belt, a second lamp and a smear."""

    def __init__(self, seed, measured_s, new_bottle_s):
        self.start_s, self.measured_until_s = RECORDING_S, RECORDING_S + measured_s
        self.changeover_s = self.measured_until_s + CLEAR_S
        self.end_s = self.changeover_s + new_bottle_s
        script = [LineEvent("changeover", self.changeover_s, self.end_s)]
        for number, (start_s, end_s) in enumerate([(0, self.start_s), (self.start_s, self.measured_until_s)]):
            events = [
                replace(event, start_s=start_s + event.start_s, end_s=start_s + event.end_s)
                for event in usual_script(2 * seed + number, end_s - start_s)
                if event.kind != "changeover"
            ]
            script += events + _missing_caps(Random(f"{seed} {number}"), start_s, end_s, CAP_EVERY_S, events)
        script += _missing_caps(Random(seed), self.changeover_s, self.end_s, NEW_BOTTLE_CAP_EVERY_S, [])
        self.line = Line(seed, self.end_s, script=script)

    def write_recording(self, path):
        self._write(path, 0, self.start_s)

    def write_live(self, path):
        self._write(path, self.start_s, self.end_s)

    def _write(self, path, start_s, end_s):
        if not path.exists():
            self.line.write(draft := path.with_stem(f"{path.stem}-part"), range(start_s * FPS, end_s * FPS))
            draft.rename(path)

    def passed(self, start, stop):
        """The bottles that left the picture between these frames."""
        seen = {b.identity: b for frame in range(start, stop, FPS // 3) for b in self.line.bottles(frame)}
        seen |= {bottle.identity: bottle for bottle in self.line.bottles(stop - 1)}
        staying = {bottle.identity for bottle in self.line.bottles(stop)}
        return [bottle for identity, bottle in seen.items() if identity not in staying]

    def bottle_at(self, frame, box):
        """The one that holds the box's centre, if any."""
        x, y = box[0] + box[2] / 2, box[1] + box[3] / 2
        bottles = self.line.bottles(frame)
        return next((b for b in bottles if b.box[0] <= x <= b.box[2] and b.box[1] <= y <= b.box[3]), None)


def _missing_caps(random, start_s, end_s, every_s, events):
    pauses = [event for event in events if event.kind in ("stop", "empty")]
    free = [
        second
        for second in range(start_s + CLEAR_S, end_s - 2 * CLEAR_S)
        if not any(pause.start_s - CLEAR_S < second < pause.end_s + CLEAR_S for pause in pauses)
    ]
    count = (end_s - start_s) // every_s
    shares = (
        free[len(free) * number // count : len(free) * (number + 1) // count] for number in range(count)
    )
    return [LineEvent("missing_cap", second, second) for second in map(random.choice, shares)]
