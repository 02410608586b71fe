"""Judging from two keyframes, and the sizes of the packets between them, which of those to decode.

A group is the run of frames from one keyframe up to the next.
"""

import numpy as np
from numpy.typing import NDArray

from workers.video.index import FrameIndex
from workers.video.likeness import Sketch, changed_share, is_unchanged, kept_detail, novelty

# Skipping fewer pixels than this does not repay decoding a keyframe out of turn.
MIN_SKIPPED_PIXELS = 3_000_000
MAX_GROUP_FRAMES = 1000  # bounds the glimpses held while a group is checked
# Keyframes this close together see every event that lasts 3 s.
CLOSE_KEYS_S = 2.6
# Two pictures from a camera that held still differ by less than these, or else keep this much detail.
STILL_SHARE = 0.5
STILL_NOVELTY = 0.3
STILL_DETAIL = 0.38
GENTLE_SHARE = 0.1
# Packet sizes as shares of a keyframe's: one that could hold a new picture, one that could hold an event.
NEW_PICTURE_BYTES = 0.3
EVENT_BYTES = 0.005
SPIKE = 4  # times the usual large packet
PEAKS = 4  # a cutaway adds two, for leaving and for coming back
PEAK_TOLERANCE = 1.25
EARLY_KEY = 0.9  # of the usual group
MAX_REORDERING = 16  # frames


def is_same_view(a: Sketch, b: Sketch, *, cut_likely: bool = False) -> bool:
    """Whether a still camera took both. Shots that share a border or a logo keep some detail too."""
    share = changed_share(a, b)
    if share < GENTLE_SHARE / 4 or (share < STILL_SHARE and novelty(a, b) < STILL_NOVELTY):
        return True
    return not cut_likely and kept_detail(a, b) > STILL_DETAIL


class Stillness:
    """Many encoders refresh a still picture with a large packet now and then.

    Such packets are trusted only once packets as large were decoded and held nothing.
    """

    def __init__(self, index: FrameIndex) -> None:
        self._index = index
        self._idle_peaks = np.zeros(PEAKS)  # bytes, from groups in which nothing changed
        self._gentle_peaks = np.zeros(PEAKS)  # from groups in which nothing changed abruptly

    def is_worth_trying(self, group: range) -> bool:
        pixels = (len(group) - 1) * self._index.display.width * self._index.display.height
        return PEAKS < len(group) <= MAX_GROUP_FRAMES and pixels >= MIN_SKIPPED_PIXELS

    def frames_to_check(self, group: range, opening: Sketch, closing: Sketch) -> list[int] | None:
        """The frames that could show what the two keyframes do not. None if the camera did not hold still."""
        # Encoders put a keyframe early where they see a cut, such as the return from a cutaway.
        cut_likely = len(group) < EARLY_KEY * max(self._lengths_around(group))
        if not is_same_view(opening, closing, cut_likely=cut_likely):
            return None
        if cut_likely:
            return self._anchors(group, group.stop)
        seconds = self._index.seconds(group.stop) - self._index.seconds(group.start)
        sizes = self._index.frame_bytes(group.start, group.stop + 1)
        between, unchanged = sizes[1:-1], is_unchanged(opening, closing)
        if seconds > CLOSE_KEYS_S:
            # Something may have come and gone gently, which swells the bit rate.
            rates = [part.mean() for part in np.array_split(between, min(len(group) // 4, round(seconds)))]
            if not unchanged or max(rates) > 2 * min(rates):
                return self._anchors(group, group.stop)
        if unchanged:
            limit, trusted = _spike_bytes(sizes[:-1]), self._idle_peaks
        elif changed_share(opening, closing) < GENTLE_SHARE:
            limit, trusted = _spike_bytes(sizes[:-1]), self._gentle_peaks
        else:
            limit, trusted = NEW_PICTURE_BYTES * min(sizes[0], sizes[-1]), self._gentle_peaks
        if (self._peaks(group) <= np.maximum(limit, PEAK_TOLERANCE * trusted)).all():
            return []
        if seconds > CLOSE_KEYS_S:
            return self._anchors(group, group.stop)
        return self._anchors(group, group.start + 1 + int(np.flatnonzero(between > limit)[-1]))

    def learn(self, group: range, sketches: list[Sketch]) -> None:
        """Takes note of a group's keyframe and checked frames."""
        if max(map(changed_share, sketches, sketches[1:])) < GENTLE_SHARE:
            self._gentle_peaks = np.maximum(self._gentle_peaks, self._peaks(group))
        if all(is_unchanged(sketches[0], sketch) for sketch in sketches):
            self._idle_peaks = np.maximum(self._idle_peaks, self._peaks(group))

    def moment_of_change(self, group: range, last_seen: int) -> int:
        """The likeliest frame at which the skipped end of a group came to look like the next keyframe."""
        sizes = self._index.frame_bytes(group.start, group.stop)
        added = sizes
        if self._lengths_around(group)[0] == len(group):
            added = sizes - self._index.frame_bytes(group.start - len(group), group.start)
        added = added[last_seen + 1 - group.start :]
        if added.max(initial=0) > _spike_bytes(sizes) / 2:
            return last_seen + 1 + int(added.argmax())
        return group.stop

    def _anchors(self, group: range, through: int) -> list[int]:
        """Frames up to the first at or past `through`, less those that are stored after a later one.

        Those are B-frames, which a decoder can mostly pass over.
        """
        packets = self._index.packet_of_frame[group.start + 1 : group.stop + MAX_REORDERING]
        is_anchor = packets == np.minimum.accumulate(packets[::-1])[::-1]
        anchors = group.start + 1 + np.flatnonzero(is_anchor[: len(group) - 1])
        return [int(frame) for frame in anchors[: np.searchsorted(anchors, through) + 1]]

    def _lengths_around(self, group: range) -> tuple[int, int]:
        """The frames in the groups before and after; 0 for one that two keyframes do not enclose."""
        keys, key = self._index.key_frames, self._index.key_before(group.start)
        return int(group.start - keys[max(0, key - 1)]), int(keys[min(len(keys) - 1, key + 2)] - group.stop)

    def _peaks(self, group: range) -> NDArray[np.float64]:
        return np.sort(self._index.frame_bytes(group.start + 1, group.stop))[-PEAKS:]


def _spike_bytes(sizes: NDArray[np.float64]) -> float:
    """The size past which a packet stands out in its group."""
    return float(max(EVENT_BYTES * sizes[0], SPIKE * np.quantile(sizes[1:], 0.8)))
