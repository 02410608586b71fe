"""The online linker. Inside it, lengths are in picture diagonals, so a camera may change its resolution."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from pydantic import TypeAdapter

from workers.boxes import Floats, overlap
from workers.detection.linking import motion
from workers.detection.linking.habits import CLOSE_S, Habits
from workers.detection.linking.pacing import Pace, needed_interval
from workers.detection.linking.trail import VOTING_S, Trail, Zones, pair
from workers.detection.linking.votes import Sighting, Thing
from workers.detection.records import Detection

MAX_DETECTIONS = 300  # the strongest of a frame are linked
MAX_TRAILS = 2 * MAX_DETECTIONS
SAME_OBJECT_OVERLAP = 0.7
STEADY_SIGHTINGS = 3  # an object seen more often gives its speed even if no frames are close together


@dataclass(frozen=True)
class Step:
    objects: list[int | None] = field(default_factory=list)  # of each detection; None if it is not accepted
    counted: list[Thing] = field(default_factory=list)  # each object once
    settled: list[Thing] = field(default_factory=list)  # its class is sure, and it has news
    ended: list[Thing] = field(default_factory=list)


@dataclass
class Linker:
    time_s: float | None = None
    next_id: int = 1
    trails: list[Trail] = field(default_factory=list)
    habits: Habits = field(default_factory=Habits)
    pace: Pace = field(default_factory=Pace)

    @staticmethod
    def from_json(text: str | bytes) -> "Linker":
        return STATE.validate_json(text)

    def to_json(self) -> str:
        return STATE.dump_json(self).decode()

    @property
    def interval_s(self) -> float:
        """The time that the camera should leave between frames."""
        return self.pace.interval_s(self.time_s or 0)

    def step(
        self,
        time_s: float,
        detections: Sequence[Detection],
        *,
        size: tuple[int, int],
        zones: Zones | None = None,
        frame: int = 0,
    ) -> Step:
        """`zones` are polygons in fractions of the picture. `frame` comes back in the best sightings."""
        if self.time_s is not None and time_s <= self.time_s:
            raise ValueError("Frames must be linked in the order of their times.")
        elapsed_s, self.time_s = 1.0 if self.time_s is None else time_s - self.time_s, time_s
        picture = np.array(size) / np.hypot(*size)
        boxes = np.array([detection.box for detection in detections], float).reshape(-1, 4)
        boxes[:, 2:] = boxes[:, 2:].clip(1)
        stands_for = _distinct(boxes, detections)
        kept = sorted(set(stands_for.values()))
        corners = np.hstack([boxes[kept, :2], boxes[kept, :2] + boxes[kept, 2:]]) / np.hypot(*size)
        names = [detections[index].name for index in kept]
        self.habits.learn_sizes(corners, names, picture)
        ids = {}
        for index, (trail, move, waited_s) in zip(
            kept, self._follow(time_s, elapsed_s, corners, names, picture), strict=True
        ):
            detection, ids[index] = detections[index], trail.id
            # Sightings from one place and moment share their mistakes, so they share one vote.
            weight = min(1, float(np.hypot(*move)) / trail.scale + waited_s / VOTING_S)
            sighting = Sighting(
                frame, time_s, (*pair(boxes[index]), *pair(boxes[index, 2:])), detection.score
            )
            whole = self.habits.shows_whole(trail, detection.name, picture)
            trail.votes.add(detection, sighting, weight=weight, whole=whole)
            trail.visit(zones or {}, move, picture)
        step = Step([ids.get(stands_for.get(index, -1)) for index in range(len(detections))])
        self.trails.sort(key=lambda trail: trail.misses)
        for rank, trail in enumerate(list(self.trails)):
            left = trail.has_left(picture)
            self._report(trail, step, ended=left or trail.is_lost(time_s) or rank >= MAX_TRAILS, left=left)
        return step

    def finish(self) -> Step:
        """Ends every object, as at the end of a video."""
        step = Step()
        for trail in list(self.trails):
            self._report(trail, step, ended=True, left=not trail.misses)
        return step

    def pause(self) -> Step:
        """Decides on what has been seen so far, since no frames come. They may yet, so the objects stay."""
        trails = list(self.trails)
        step = self.finish()
        self.trails = trails
        return Step(counted=step.counted, settled=step.settled)

    def _follow(
        self, time_s: float, elapsed_s: float, boxes: Floats, names: list[str], picture: Floats
    ) -> list[tuple[Trail, Floats, float]]:
        """Each box's trail, with how far it has moved and for how long it was not seen."""
        expected = self._expected(time_s, elapsed_s)
        account = motion.match(
            expected, boxes, np.array(names, str), self.habits.flow_over(elapsed_s), picture
        )
        if account.shift is not None:
            self.habits.flow = pair(account.shift / elapsed_s)
        for trail in self.trails:
            trail.velocity = trail.velocity if account.shift is None else self.habits.flow
            trail.travel = pair(trail.travel + elapsed_s * np.array(trail.velocity))
            trail.misses, trail.all_misses = trail.misses + 1, trail.all_misses + 1
        found = {}
        for row, column, move, rested in zip(
            account.objects, account.detections, account.moves, account.rested, strict=True
        ):
            trail = self.trails[row]
            found[column] = trail, move, time_s - trail.last_s
            if rested:
                trail.velocity, trail.travel = (0, 0), (0, 0)
            trail.see(time_s, boxes[column], move, picture)
        self._learn(time_s, elapsed_s, account, len(boxes) - len(found), picture)
        for column in sorted(set(range(len(boxes))) - found.keys()):
            found[column] = self._begin(time_s, boxes[column]), np.zeros(2), VOTING_S
        return [found[column] for column in range(len(boxes))]

    def _expected(self, time_s: float, elapsed_s: float) -> motion.Expected:
        def column(values: list, *shape: int) -> np.ndarray:
            return np.array(values).reshape(-1, *shape)

        trails = self.trails
        velocities = column([trail.velocity for trail in trails], 2)
        spread = column([np.sqrt(trail.variance_at(time_s)) * (time_s - trail.last_s) for trail in trails])
        return motion.Expected(
            boxes=column([trail.box for trail in trails], 4),
            sizes=column([trail.size for trail in trails], 2),
            names=column([trail.votes.name for trail in trails]).astype(str),
            travel=column([trail.travel for trail in trails], 2),
            steps=velocities * elapsed_s,
            spread=np.hypot(spread, motion.CLOCK_NOISE_S * np.linalg.norm(velocities, axis=1)),
            rest_cost=column([trail.rest_cost() for trail in trails]),
            trust=column([(0.5 if t.sightings == 1 else 1) / (1 + t.misses) for t in trails]),
            unseen=column([trail.misses for trail in trails]) > 0,
            glimpsed=column([trail.misses and trail.sightings == 1 for trail in trails]) > 0,
        )

    def _begin(self, time_s: float, box: Floats) -> Trail:
        size = box[2:] - box[:2]
        variance = self.habits.variety * float(size.prod())
        trail = Trail(
            self.next_id, (*pair(box), *pair(box[2:])), pair(size), self.habits.flow, variance, time_s, time_s
        )
        self.next_id += 1
        self.trails.append(trail)
        return trail

    def _learn(
        self, time_s: float, elapsed_s: float, account: motion.Account, arrivals: int, picture: Floats
    ) -> None:
        """Learns speeds from frames that leave no doubt, and asks for closer frames after those that do."""
        followed = [trail for trail in self.trails if not trail.misses]
        close = elapsed_s < CLOSE_S
        steady = self.habits.usual_flow or any(trail.sightings > STEADY_SIGHTINGS for trail in followed)
        if not account.doubtful and (close or steady) and (moving := self.habits.learn_motion(followed)):
            centres = np.array([trail.centre(picture) for trail in moving])
            sizes, velocities = np.array([(trail.size, trail.velocity) for trail in moving]).swapaxes(0, 1)
            self.pace.need(time_s, needed_interval(centres, sizes, velocities, picture))
        glimpsed = any(trail.sightings == trail.misses == 1 for trail in self.trails)
        unexplained = arrivals and not close and (glimpsed or not self.pace.needs_s)
        changed = account.shift is not None and self.interval_s > CLOSE_S
        if account.doubtful or unexplained or changed:
            self.pace.probe(time_s)

    def _report(self, trail: Trail, step: Step, *, ended: bool, left: bool) -> None:
        if ended:
            self.trails.remove(trail)
        due = ended or (not trail.misses and trail.last_s - trail.first_s >= VOTING_S)
        if not (due and (trail.counted or trail.is_real(left=left))):
            return
        trail.votes.settle(last_chance=ended)
        thing, sure = trail.thing(), trail.votes.classes.settled is not None
        if not trail.counted and (sure or ended):
            trail.counted = True
            step.counted.append(thing)
        if sure and (news := repr((thing.name, thing.attributes, trail.zones))) != trail.reported:
            trail.reported = news
            step.settled.append(thing)
        if ended:
            step.ended.append(thing)


STATE = TypeAdapter(Linker)


def _distinct(boxes: Floats, detections: Sequence[Detection]) -> dict[int, int]:
    """For each detection that is to be linked, the strongest detection of the same object."""
    kept: list[int] = []
    stands_for = {}
    accepted = [index for index, detection in enumerate(detections) if detection.accepted]
    for index in sorted(accepted, key=lambda index: -detections[index].score)[:MAX_DETECTIONS]:
        shared = overlap(boxes[kept], boxes[index])
        if kept and shared.max() > SAME_OBJECT_OVERLAP:
            stands_for[index] = kept[shared.argmax()]
        else:
            kept.append(stands_for.setdefault(index, index))
    return stands_for
