"""Where pictures come from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from workers.tracking.boxes import Floats
from workers.video.display import Picture
from workers.video.index import FrameIndex
from workers.video.reader import read_frames

SHORT_SIDE = 720


@dataclass(frozen=True, eq=False)
class Footage:
    width: int
    height: int
    times: Floats  # (frames,) the second at which each frame is shown
    read: Callable[[Sequence[int]], Iterable[Picture]]  # RGB pictures of ascending frames, at any one scale
    changeovers: Sequence[int] = ()  # the first frame after each known change of product or set-up


def open_footage(source: BinaryIO, index: FrameIndex, changeovers: Sequence[int] = ()) -> Footage:
    def read(frames: Sequence[int]) -> Iterable[Picture]:
        source.seek(0)
        return read_frames(source, index, frames, short_side=SHORT_SIDE)

    return Footage(index.display.width, index.display.height, index.times[:-1], read, changeovers)
