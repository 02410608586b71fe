"""Following drawn boxes through footage, and checking finished tracks.

A box is (x, y, width, height) in display pixels of the full-size frame. A frame is an index.
"""

from workers.tracking.checks import Flag, FlagKind, Track, check_tracks
from workers.tracking.footage import Footage
from workers.tracking.speed import learn_speed_limit, speeds
from workers.tracking.tracker import Drawn, Followed, follow
from workers.tracking.walk import Stop

__all__ = [
    "Drawn",
    "Flag",
    "FlagKind",
    "Followed",
    "Footage",
    "Stop",
    "Track",
    "check_tracks",
    "follow",
    "learn_speed_limit",
    "speeds",
]
