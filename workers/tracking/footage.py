"""Where pictures come from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from workers.tracking.boxes import Floats, Integers
from workers.video.display import Picture

SHORT_SIDE = 720
SHORTEST_STEP_S = 0.001  # stands in for the time between frames that share a timestamp


@dataclass(frozen=True, eq=False)
class Footage:
    width: int
    height: int
    times: Floats  # (frames,) the second at which each frame is shown
    read: Callable[[Sequence[int]], Iterable[Picture]]  # RGB pictures of ascending frames, at any one scale
    changeovers: Sequence[int] = ()  # the first frame after each known change of product or set-up

    @property
    def size(self) -> Floats:
        return np.array([self.width, self.height], np.float64)

    def require(self, frames: Integers, boxes: Floats) -> None:
        """Raises ValueError, with the cause, unless these can be one object's boxes."""
        if not len(frames) or boxes.shape != (len(frames), 4):
            raise ValueError("A track needs at least one frame, and one box of four numbers for each.")
        if frames[0] < 0 or frames[-1] >= len(self.times) or (np.diff(frames) <= 0).any():
            raise ValueError(f"A track's frames must ascend, from 0 to at most {len(self.times) - 1}.")
        if (faulty := ~np.isfinite(boxes).all(axis=1) | (boxes[:, 2:] <= 0).any(axis=1)).any():
            raise ValueError(f"The box on frame {frames[faulty][0]} needs a place and a size above zero.")
