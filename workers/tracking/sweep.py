"""Taking many walks through the footage on one decode."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

import av
import numpy as np

from workers.tracking.footage import Footage
from workers.tracking.patches import View
from workers.tracking.walk import Walk
from workers.video.cuts import mark_cuts
from workers.video.display import Picture
from workers.video.likeness import Sketcher
from workers.video.scan import Glimpse

BACKWARD_CHUNK = 64  # frames held at once, since video decodes only forward
FORWARD_CHUNK = 4096  # frames asked for at once; they are taken one by one


def sweep(footage: Footage, walks: Sequence[Walk], direction: int, stepped: Callable[[], None]) -> None:
    """Finishes walks that all go forward (1) or back (-1). Only frames that one of them needs are read."""
    waiting = deque(sorted((w for w in walks if not w.stop), key=lambda walk: direction * walk.frames[0]))
    while waiting:
        may_stop: list[Walk] = []
        for glimpse in mark_cuts(_advance(footage, waiting, may_stop, direction, stepped)):
            if glimpse.after_cut:
                for walk in may_stop:
                    walk.meet_cut(direction * glimpse.frame)


def _advance(
    footage: Footage, waiting: deque[Walk], may_stop: list[Walk], direction: int, stepped: Callable[[], None]
) -> Iterator[Glimpse]:
    """Steps walks until none is under way, and yields the frames in which a cut would stop one."""
    first = last = waiting[0].frames[0]
    for walk in waiting:
        if direction * walk.frames[0] > direction * last:
            break
        last = max(last, walk.frames[-1], key=lambda frame: direction * frame)
    sketcher = Sketcher()
    active: list[Walk] = []
    for frame, picture in _pictures(footage, range(first, last + direction, direction)):
        while waiting and waiting[0].frames[0] == frame:
            active.append(walk := waiting.popleft())
            if walk.goal is None:
                may_stop.append(walk)
        active = [walk for walk in active if not walk.stop]
        view = View(picture, footage.size)
        for walk in active:
            walk.step(view)
            stepped()
        if any(walk.goal is None for walk in active):
            sketch = sketcher(av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(picture), "rgb24"))
            number, seconds = direction * frame, direction * float(footage.times[frame])
            yield Glimpse(number, seconds, sketch, picture=sketch, since=number)
        if all(walk.stop for walk in active):
            return


def _pictures(footage: Footage, frames: range) -> Iterator[tuple[int, Picture]]:
    size = FORWARD_CHUNK if frames.step > 0 else BACKWARD_CHUNK
    for start in range(0, len(frames), size):
        chunk = frames[start : start + size]
        pictures = footage.read(chunk) if frames.step > 0 else reversed(list(footage.read(chunk[::-1])))
        yield from zip(chunk, pictures, strict=True)
        del pictures  # before the next chunk is read
