"""Swaps made in human tracks, and those that real trackers made, flagged by the checks and by a speed limit."""

from collections import Counter
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from workers.tracking import FlagKind, Track, learn_speed_limit, speeds
from workers.tracking.boxes import centres, overlap
from workers.tracking.checks import flag_tracks
from workers.tracking.looks import read_looks

WITHIN_S = 0.5
SAME_OBJECT = 0.5  # overlap, as in the MOT metrics
FALSE_FLAGS_A_BOX = 1 / 1000


def count_swaps(sequence):
    """Counts for one sequence. A gap is a fact of the file, so its flag is not false and finds no swap."""
    footage, tracks = sequence.footage, sequence.tracks
    looks, counts = _looks(footage, tracks), Counter()
    counts["boxes"] = sum(len(track.frames) for track in tracks)
    counts["false"] = sum(map(len, _flagged(footage, tracks, looks)))
    limit = _lowest_speed_limit(footage, tracks, int(counts["boxes"] * FALSE_FLAGS_A_BOX))

    def tally(name, tracks, flagged, involved, frame):
        fast = [tracks[n].frames[_speeds(footage, tracks[n]) > limit] for n in involved]
        counts[name] += 1
        for method, frames in (("ours", [flagged[n] for n in involved]), ("baseline", fast)):
            seconds = footage.times[np.concatenate(frames).astype(int)] - footage.times[frame]
            counts[name, method] += bool((np.abs(seconds) <= WITHIN_S).any())

    for a, b, frame in _closest_passes(tracks):
        swapped, swapped_looks = list(tracks), list(looks)
        for past, future in ((a, b), (b, a)):
            kept, taken = tracks[past].frames < frame, tracks[future].frames >= frame
            frames, boxes, swapped_looks[past] = (
                np.concatenate([old[kept], new[taken]])
                for old, new in (
                    (tracks[past].frames, tracks[future].frames),
                    (tracks[past].boxes, tracks[future].boxes),
                    (looks[past], looks[future]),
                )
            )
            swapped[past] = Track(frames, boxes)
        tally("made", swapped, _flagged(footage, swapped, swapped_looks), (a, b), frame)

    # Like the baseline's, the limit comes from the true tracks: a tracker's own jitter would raise it.
    learned = learn_speed_limit(_speeds(footage, track) for track in tracks)
    for machine in sequence.machine_tracks():
        flagged = _flagged(footage, machine, _looks(footage, machine), learned)
        counts["machine fast"] += sum(int((_speeds(footage, track)[1:] > limit).sum()) for track in machine)
        counts["machine boxes"] += sum(len(track.frames) for track in machine)
        counts["machine flags"] += sum(map(len, flagged))
        for n, frame in _changes_of_object(machine, tracks):
            tally("machine", machine, flagged, [n], frame)
    return counts


def _looks(footage, tracks):
    return read_looks(footage, [track.frames for track in tracks], [track.boxes for track in tracks])


def _flagged(footage, tracks, looks, speed_limit=None):
    return [
        [flag.frame for flag in flags if flag.kind != FlagKind.GAP]
        for flags in flag_tracks(footage, tracks, looks, {None: speed_limit})
    ]


def _speeds(footage, track):
    return speeds(track.frames, track.boxes, footage.times)


def _lowest_speed_limit(footage, tracks, false_flags):
    """The baseline is given the best limit for each sequence, chosen by looking at its true tracks."""
    return np.sort(np.concatenate([_speeds(footage, track)[1:] for track in tracks]))[-1 - false_flags]


def _closest_passes(tracks):
    """For each pair whose boxes ever touch, the frame at which they are nearest and both have a past."""
    for (a, one), (b, other) in combinations(enumerate(tracks), 2):
        shared, i, j = np.intersect1d(one.frames[1:], other.frames[1:], return_indices=True)
        these, those = one.boxes[i + 1], other.boxes[j + 1]
        if (overlap(these, those) > 0).any():
            yield a, b, shared[np.linalg.norm(centres(these) - centres(those), axis=1).argmin()]


def _changes_of_object(machine, truth):
    """Each frame at which a machine's track is on another object than it was last on."""
    on = {}
    for frame in np.unique(np.concatenate([track.frames for track in machine])):
        found, real = (
            {
                n: track.boxes[track.frames == frame][0]
                for n, track in enumerate(tracks)
                if frame in track.frames
            }
            for tracks in (machine, truth)
        )
        if not real:
            continue
        overlaps = overlap(np.array([*found.values()])[:, None], np.array([*real.values()]))
        # As in the MOT metrics, a match from before is kept for as long as it is good enough.
        kept = np.array([[on.get(n) == m for m in real] for n in found])
        gains = (overlaps >= SAME_OBJECT) * (overlaps + 10 * kept)
        for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
            n, m = [*found][row], [*real][column]
            if gains[row, column]:
                if on.get(n, m) != m:
                    yield n, frame
                on[n] = m
