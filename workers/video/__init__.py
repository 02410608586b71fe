"""Video in, arrays out: inspecting, cutting, sampling and copying video files."""

from workers.video.clips import FoundClip, analyse
from workers.video.container import UnreadableVideo
from workers.video.index import FrameIndex
from workers.video.inspection import Inspection, inspect
from workers.video.pictures import UnreadablePicture, read_picture, thumbnail
from workers.video.playable import write_playable_copy
from workers.video.reader import read_frames
from workers.video.segments import plan_segments

__all__ = [
    "FoundClip",
    "FrameIndex",
    "Inspection",
    "UnreadablePicture",
    "UnreadableVideo",
    "analyse",
    "inspect",
    "plan_segments",
    "read_frames",
    "read_picture",
    "thumbnail",
    "write_playable_copy",
]
