"""Which packet holds each frame, when the frame is shown, and where decoding can start."""

import io
import json
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workers.video.display import Display

Integers = NDArray[np.int64]

VERSION = 1
SIZE_STEPS_PER_DOUBLING = 8
# These climb steadily, so their differences compress to almost nothing.
RISING = ("ticks", "packet_of_frame", "key_packets", "key_positions", "key_stamps")


def coarse_sizes(sizes: Integers) -> NDArray[np.uint8]:
    """Packet sizes in a byte each, to within 5%."""
    return np.round(SIZE_STEPS_PER_DOUBLING * np.log2(sizes)).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class FrameIndex:
    """Frames are numbered in the order they are shown, packets in the order they are stored."""

    stream: int
    display: Display
    max_pixels: int
    browsers_decode: bool  # the stream can go into a playable copy as it is
    time_base: Fraction  # seconds a tick
    origin: int  # the first frame's timestamp in the file, in ticks
    ticks: Integers  # (frames + 1,) since the first frame; the last is the end of the video
    packet_of_frame: Integers  # (frames,)
    packet_sizes: NDArray[np.uint8]  # (packets,) see coarse_sizes
    key_packets: Integers  # (keys,) packets at which decoding can start
    key_positions: Integers  # (keys,) byte offsets, or -1; with the size, how a key is known after a seek
    key_sizes: Integers  # (keys,) bytes
    key_stamps: Integers  # (keys,) the timestamp to seek to

    @property
    def frame_count(self) -> int:
        return len(self.packet_of_frame)

    @property
    def duration_s(self) -> float:
        return self.seconds(self.frame_count)

    def seconds(self, frame: int) -> float:
        """Time since the first frame. `frame_count` gives the end of the video."""
        if not 0 <= frame <= self.frame_count:
            raise IndexError(f"The video has no frame {frame}.")
        return float(self.times[frame])

    def frame_at(self, seconds: float) -> int:
        """The frame on screen at that time, or the nearer end of the video."""
        return int(np.clip(np.searchsorted(self.times, seconds, "right") - 1, 0, self.frame_count - 1))

    def frame_bytes(self, start: int, stop: int) -> NDArray[np.float64]:
        """Roughly how many bytes each of these frames takes in the file."""
        return np.exp2(
            self.packet_sizes[self.packet_of_frame[start:stop]] / np.float64(SIZE_STEPS_PER_DOUBLING)
        )

    @cached_property
    def times(self) -> NDArray[np.float64]:
        """(frames + 1,) seconds since the first frame."""
        return self.ticks.astype(np.float64) * self.time_base.numerator / self.time_base.denominator

    @cached_property
    def frame_of_packet(self) -> Integers:
        """(packets,) the frame that a packet shows, or -1."""
        frames = np.full(len(self.packet_sizes), -1, np.int64)
        frames[self.packet_of_frame] = np.arange(self.frame_count)
        return frames

    @cached_property
    def key_frames(self) -> Integers:
        """(keys,) the first frame that can be decoded from each key. The first key gives frame 0."""
        return np.concatenate([[0], self.frame_of_packet[self.key_packets[1:]]])

    def key_before(self, frame: int) -> int:
        """The last key from which this frame can be decoded."""
        return int(np.searchsorted(self.key_frames, frame, "right")) - 1

    def to_bytes(self) -> bytes:
        header = {
            "version": VERSION,
            "stream": self.stream,
            "display": asdict(self.display),
            "max_pixels": self.max_pixels,
            "browsers_decode": self.browsers_decode,
            "time_base": str(self.time_base),
            "origin": self.origin,
        }
        arrays: dict[str, Any] = {name: np.diff(getattr(self, name), prepend=0) for name in RISING}
        stored = io.BytesIO()
        np.savez_compressed(
            stored,
            allow_pickle=False,
            header=np.frombuffer(json.dumps(header).encode(), np.uint8),
            packet_sizes=self.packet_sizes,
            key_sizes=self.key_sizes,
            **arrays,
        )
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            header = json.loads(stored["header"].tobytes())
            if (version := header.pop("version")) != VERSION:
                raise ValueError(f"This release cannot read a frame index of version {version}.")
            header.update(display=Display(**header["display"]), time_base=Fraction(header["time_base"]))
            header.update({name: np.cumsum(stored[name]) for name in RISING})
            return cls(**header, packet_sizes=stored["packet_sizes"], key_sizes=stored["key_sizes"])
