"""Dividing footage into training, validation and test sets that share no object and no moment."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from labeling.exchange.formats.dataset import Track

NEIGHBOURS_S = 1.0
# A cut moves by up to this share of the smaller split, to fall between two videos.
TO_SPARE_A_VIDEO = 0.5


def order_of(name: str) -> tuple[bytes, str]:
    """Shuffles videos, but keeps those together whose names differ only in numbers, as a camera's do."""
    family = hashlib.sha256(re.sub(r"\d+", "", name).encode()).digest()
    return family, re.sub(r"\d+", lambda number: number[0].zfill(20), name)


def stretches(frames: Sequence[int], times: NDArray[np.float64], tracks: Iterable[Track]) -> list[list[int]]:
    """The ascending frames, cut wherever no track crosses and no two frames are neighbours."""
    reach: dict[int, int] = {}
    for track in tracks:
        first, last = track.boxes[0].frame, track.boxes[-1].frame
        reach[first] = max(last, reach.get(first, 0))
    found: list[list[int]] = []
    held_until = -1
    for frame in frames:
        if not found or (frame > held_until and times[frame] - times[found[-1][-1]] > NEIGHBOURS_S):
            found.append([])
        found[-1].append(frame)
        held_until = max(held_until, reach.get(frame, -1))
    return found


def assign(videos: Sequence[int], sizes: Sequence[int], shares: Mapping[str, float]) -> list[str]:
    """The split of each stretch, given its video and its number of frames. A split's stretches are consecutive."""
    wanted = {name: share * sum(sizes) for name, share in shares.items() if share > 0}
    names, before = list(wanted), np.cumsum([0, *sizes])
    between_videos = np.diff([-1, *videos, -1]) != 0
    found: list[str] = []
    for number, name in enumerate(names[:-1]):
        # Each split gets a stretch while there are any.
        first = min(len(found) + 1, len(sizes))
        cuts = np.arange(first, max(first, len(sizes) - len(names[number + 1 :])) + 1)
        miss = np.abs(before[cuts] - sum(wanted[each] for each in names[: number + 1]))
        near = between_videos[cuts] & (
            miss <= TO_SPARE_A_VIDEO * min(wanted[name], wanted[names[number + 1]])
        )
        found += [name] * (cuts[np.lexsort((miss, ~near))[0]] - len(found))
    return found + names[-1:] * (len(sizes) - len(found))
