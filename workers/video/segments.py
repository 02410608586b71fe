"""Dividing a video among workers."""

from itertools import pairwise

import numpy as np

from workers.video.index import FrameIndex

FIRST_SEGMENT_S = (15, 35)
SEGMENT_S = (60, 105)
MIN_LAST_SEGMENT_S = 15
# A cut this near to a border would leave a sliver between the two.
CLEARANCE_S = 1.5


def plan_segments(index: FrameIndex) -> list[range]:
    """Frame ranges that tile the video and start at keyframes. The first is short, to be searchable early."""
    key_times = index.times[index.key_frames]
    usable = int(np.searchsorted(key_times, index.duration_s - MIN_LAST_SEGMENT_S, "right"))
    borders = [0]
    shortest, longest = FIRST_SEGMENT_S
    while (start_s := index.seconds(borders[-1])) + longest + MIN_LAST_SEGMENT_S < index.duration_s:
        first, last = np.searchsorted(key_times, [start_s + shortest, start_s + longest]).tolist()
        if first >= usable:
            break
        # Of all-intra video's many keys, a few dozen are choice enough.
        keys = range(first, min(max(last, first + 1), usable), max(1, (last - first) // 40))
        borders.append(int(index.key_frames[min(reversed(keys), key=lambda key: _unrest(index, key))]))
        shortest, longest = SEGMENT_S
    return [range(start, stop) for start, stop in pairwise([*borders, index.frame_count])]


def _unrest(index: FrameIndex, key: int) -> float:
    """The largest packet near a key, relative to the key's own. Cuts and dissolves make large packets."""
    frame = int(index.key_frames[key])
    start = index.frame_at(index.seconds(frame) - CLEARANCE_S)
    sizes = index.frame_bytes(start, index.frame_at(index.seconds(frame) + CLEARANCE_S) + 1)
    nearness = (1 - abs(index.times[start : start + len(sizes)] - index.seconds(frame)) / CLEARANCE_S).clip(0)
    return float(np.delete(sizes * nearness, frame - start).max(initial=0) / index.key_sizes[key])
