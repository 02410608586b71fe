"""Pointing a reviewer to the frames at which a track may be wrong."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from workers.tracking.boxes import Floats, Integers
from workers.tracking.footage import Footage
from workers.tracking.speed import learn_speed_limit, speeds


class FlagKind(StrEnum):
    SPEED = "speed"
    SWAP = "swap"
    LOOK = "look"
    SIZE = "size"
    GAP = "gap"


@dataclass(frozen=True, eq=False)
class Track:
    frames: Integers  # (n,) ascending; frames left out are a gap
    boxes: Floats  # (n, 4)
    object_class: Hashable = None


@dataclass(frozen=True)
class Flag:
    frame: int  # the first frame after the change: a swap is mended from here on
    kind: FlagKind
    strength: float  # 1 at the threshold, more beyond it
    other: int | None = None  # for a swap, the other track's position in the list


def check_tracks(
    footage: Footage, tracks: Sequence[Track], *, speed_limits: Mapping[Hashable, float] | None = None
) -> list[list[Flag]]:
    """Each track's flags, by frame. A class with no limit, in pixels a second, learns one from `tracks`."""
    series = [speeds(track.frames, track.boxes, footage.times) for track in tracks]
    flags = []
    for track, speed in zip(tracks, series, strict=True):
        limit = (speed_limits or {}).get(track.object_class) or learn_speed_limit(
            s for t, s in zip(tracks, series, strict=True) if t.object_class == track.object_class
        )
        fast = np.flatnonzero(speed > (limit or np.inf))
        flags.append([Flag(int(track.frames[n]), FlagKind.SPEED, float(speed[n] / limit)) for n in fast])
    return flags
