"""What is usual before one camera: how things move, and how large they are. Lengths are in picture diagonals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from workers.boxes import Floats
from workers.detection.linking.motion import Flow, cut_sides
from workers.detection.linking.trail import Pair, Trail, pair

LEARNING_RATE = 0.1
CLOSE_S = 0.35  # frames this close together measure a speed that nothing was known of
UNKNOWN_SPEED = 0.5  # a second
JOLT = 0.03  # a shift that is no great surprise, however short the time
CHANGE, FIRST_MOVE = 5.0, 2.0  # the costs of a shift, once something is known to move and before
WHOLE = 0.85  # of its class's usual size: a box at the edge that is smaller shows only a part


@dataclass
class Habits:
    flow: Pair = (0, 0)  # the velocity that a new object is expected to have
    usual_flow: Pair | None = None  # the same, while things move
    variety: float = 1  # the variance of velocities round the flow, in sizes a second
    sizes: dict[str, Pair] = field(default_factory=dict)  # by class

    def flow_over(self, elapsed_s: float) -> Flow:
        usual = np.array(self.usual_flow or (0, 0))
        tolerance = 0.25 * np.hypot(*usual) if self.usual_flow else UNKNOWN_SPEED
        cost = CHANGE if self.usual_flow or elapsed_s > CLOSE_S else FIRST_MOVE
        return Flow(np.array(self.flow) * elapsed_s, usual * elapsed_s, tolerance * elapsed_s + JOLT, cost)

    def learn_motion(self, followed: Sequence[Trail]) -> list[Trail]:
        """Gives those that move, unless that is a lone one that may yet prove to be two false boxes."""
        moving = [trail for trail in followed if not trail.slow]
        velocities = np.array([trail.velocity for trail in moving])
        if followed:
            self.flow = pair(np.median(velocities, axis=0)) if moving else (0, 0)
        if sum(trail.sightings - 1 for trail in moving) < 2:
            return []
        self.usual_flow = _nearer(self.usual_flow, self.flow)
        expected = self.flow if len(moving) > 1 else self.usual_flow
        scales = np.array([trail.scale for trail in moving])
        variety = float(np.mean((np.linalg.norm(velocities - expected, axis=1) / scales) ** 2))
        self.variety += LEARNING_RATE * (min(variety, 3 * self.variety + 0.1) - self.variety)
        return moving

    def learn_sizes(self, boxes: Floats, names: Sequence[str], picture: Floats) -> None:
        for name, box in zip(names, boxes, strict=True):
            if not np.any(cut_sides(box, picture)):
                self.sizes[name] = _nearer(self.sizes.get(name), pair(box[2:] - box[:2]))

    def shows_whole(self, trail: Trail, name: str, picture: Floats) -> bool:
        """Of its latest box."""
        box = np.array(trail.box)
        usual = self.sizes.get(name) or np.max([trail.size, *self.sizes.values()], axis=0)
        short = box[2:] - box[:2] < WHOLE * np.maximum(usual, trail.size)
        return not (short & np.logical_or(*cut_sides(box, picture))).any()


def _nearer(old: Pair | None, new: Pair) -> Pair:
    return new if old is None else pair(old + LEARNING_RATE * np.subtract(new, old))
