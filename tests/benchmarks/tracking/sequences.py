"""The sequences under tracks/, and their MOT files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tests.workers.tracking.scenes import open_footage
from workers.tracking import Footage, Track
from workers.video.inspection import inspect

MIN_SIDE = 8


@dataclass(frozen=True)
class Sequence:
    folder: Path
    footage: Footage  # decoded already, so that no method's time includes decoding
    tracks: list[Track]

    def machine_tracks(self):
        """One list of tracks for each real tracker's output."""
        return [read_tracks(path, self.footage) for path in sorted(self.folder.glob("machine-*.txt"))]


def read_sequence(folder):
    with (folder / "video.mp4").open("rb") as source:
        video = open_footage(source, inspect(source, max_pixels=10**8, max_duration_s=10**5).index)
        pictures = list(video.read(range(len(video.times))))
    footage = Footage(video.width, video.height, video.times, lambda frames: (pictures[n] for n in frames))
    return Sequence(folder, footage, read_tracks(folder / "gt.txt", footage))


def read_tracks(path, footage):
    rows = np.loadtxt(path, delimiter=",", usecols=range(7), ndmin=2)
    frames, identities = rows[:, 0].astype(np.int64) - 1, rows[:, 1]
    size = [footage.width, footage.height]
    near, far = (np.clip(corner - 1, 0, size) for corner in (rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]))
    boxes = np.hstack([near, far - near])
    kept = (rows[:, 6] != 0) & (boxes[:, 2:].min(axis=1) >= MIN_SIDE) & (frames < len(footage.times))
    in_order = np.flatnonzero(kept)[frames[kept].argsort(kind="stable")]
    own_rows = (in_order[identities[in_order] == identity] for identity in np.unique(identities[kept]))
    return [Track(frames[own], boxes[own]) for own in own_rows]


def spans(tracks):
    """The tracks, split wherever they leave out frames."""
    return [
        Track(track.frames[part], track.boxes[part])
        for track in tracks
        for part in np.split(np.arange(len(track.frames)), np.flatnonzero(np.diff(track.frames) > 1) + 1)
    ]
