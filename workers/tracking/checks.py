"""Pointing a reviewer to the frames at which a track may be wrong."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from workers.tracking.boxes import Floats, Integers, completed, touched_edges
from workers.tracking.footage import Footage
from workers.tracking.looks import Looks, read_looks
from workers.tracking.sides import Side, mismatch, sides
from workers.tracking.speed import learn_speed_limit, speeds
from workers.tracking.swaps import peaks, surprise, swap_gains, takeovers

APART_S = 1.0  # flags of one kind that are closer than this are one flag
SWAP_GAIN, TAKEOVER_JOLT = 4.0, 5.0  # of log likelihood
# For the five mismatches: place, velocity, width, height and look.
LEAST_USUAL = np.array([0.02, 0.1, 0.03, 0.015, 0.05])
LEAST_CHANGE = np.array([np.inf, np.inf, 0.5, 0.25, 1.0])
UNUSUAL = 5.0  # times the upper quartile of the class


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
    for track in tracks:
        footage.require(track.frames, track.boxes)
    if not tracks:
        return []
    looks = read_looks(footage, [track.frames for track in tracks], [track.boxes for track in tracks])
    return flag_tracks(footage, tracks, looks, speed_limits or {})


def flag_tracks(
    footage: Footage, tracks: Sequence[Track], looks: Sequence[Looks], speed_limits: Mapping[Hashable, float]
) -> list[list[Flag]]:
    """`check_tracks` for looks that have been read already."""
    times = [footage.times[track.frames] for track in tracks]
    whole = [completed(track.frames, track.boxes, footage.size) for track in tracks]
    halves = [sides(*own) for own in zip(times, whole, looks, strict=True)]
    before, after = (Side.joined(parts) for parts in zip(*halves, strict=True))
    counts = [len(track.frames) for track in tracks]
    owners, starts = np.repeat(np.arange(len(tracks)), counts), np.cumsum([0, *counts])
    frames = np.concatenate([track.frames for track in tracks])
    # Each side needs two boxes to have a velocity.
    places = np.arange(len(frames))
    judged = (places >= starts[owners] + 2) & (places < starts[owners + 1] - 1)
    own = mismatch(before, after)
    series = [speeds(track.frames, track.boxes, footage.times) for track in tracks]

    classes = defaultdict(list)
    for n, track in enumerate(tracks):
        classes[track.object_class].append(n)
    usual, limits = np.empty_like(own), {}
    for name, members in classes.items():
        rows = np.concatenate([places[starts[n] : starts[n + 1]] for n in members])
        seen = own[rows[judged[rows]]]
        usual[rows] = np.maximum(np.quantile(seen, 0.75, axis=0) if len(seen) else 0, LEAST_USUAL)
        limits[name] = speed_limits.get(name) or learn_speed_limit(series[n] for n in members) or np.inf

    rows, partners, gains = swap_gains(
        frames, np.concatenate(whole), before, after, usual, places > starts[owners]
    )
    swap, other = np.zeros(len(frames)), np.zeros(len(frames), np.int64)
    swap[rows], other[rows] = gains / SWAP_GAIN, owners[partners]
    jolts, loose = judged * surprise(own, usual), np.concatenate([_loose_ends(footage, t) for t in tracks])
    for row, end in takeovers(frames, np.concatenate(whole), owners, footage.times[frames], loose, jolts):
        if jolts[row] / TAKEOVER_JOLT > swap[row]:
            swap[row], other[row] = jolts[row] / TAKEOVER_JOLT, owners[end]
    changes = judged[:, None] * own / np.maximum(UNUSUAL * usual, LEAST_CHANGE)

    flags = []
    for n, track in enumerate(tracks):
        part = slice(starts[n], starts[n + 1])
        strengths = {
            FlagKind.SWAP: swap[part],
            FlagKind.SPEED: np.append(0, series[n][1:] / limits[track.object_class]),
            FlagKind.SIZE: changes[part, 2:4].max(axis=1),
            FlagKind.LOOK: changes[part, 4],
        }
        found = [
            Flag(
                int(track.frames[at]),
                kind,
                float(values[at]),
                int(other[part][at]) if kind is FlagKind.SWAP else None,
            )
            for kind, values in strengths.items()
            for at in peaks(times[n], values, APART_S)
        ]
        flags.append(sorted(found + _gaps(track, times[n]), key=lambda flag: flag.frame))
    return flags


def _loose_ends(footage: Footage, track: Track) -> NDArray[np.bool_]:
    """The boxes at which a track stops or starts for no plain reason."""
    breaks = np.diff(track.frames, prepend=-1, append=len(footage.times)) > 1
    at_edge = np.hstack(touched_edges(track.boxes, footage.size)).any(axis=1)
    return (breaks[:-1] | breaks[1:]) & ~at_edge


def _gaps(track: Track, times: Floats) -> list[Flag]:
    """Strength grows by one for each second away."""
    returns = np.flatnonzero(np.diff(track.frames) > 1) + 1
    return [Flag(int(track.frames[n]), FlagKind.GAP, 1 + float(times[n] - times[n - 1])) for n in returns]
