"""Frame-exact access to a video through its index."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import BinaryIO, Self

import av
import numpy as np
from av.stream import Discard
from av.video.frame import PictureType

from workers.video.container import Decoder, UnreadableVideo, open_container, packets
from workers.video.display import Picture, Renderer
from workers.video.index import FrameIndex

# Reading on through this many packets is cheaper than a seek, which may start a new request.
READ_ON_PACKETS = 90
# Bounds the long side of a ribbon-shaped picture, as a multiple of the short side asked for.
MAX_ASPECT = 8


class Reader:
    """Decodes frames by number, fastest in ascending order."""

    def __init__(self, source: BinaryIO, index: FrameIndex) -> None:
        self._source = source
        self._index = index
        self._started: int | None = None  # the key since which the decoder has had every packet
        self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def frame(self, number: int) -> av.VideoFrame | None:
        """None if the frame is damaged."""
        index = self._index
        key = index.key_before(number)
        on_the_way = self._started is not None and self._started <= key and self._wanted <= number
        if on_the_way and self._next >= index.key_packets[key]:
            return self._decode_to(number)
        self._start_at(key)
        if key > 0 and not _stands_alone(self._decode_to(int(index.key_frames[key]))):
            # Some streams refresh the picture gradually, and it is whole only well after such a key.
            self._start_at(max(0, key - 2))
        return self._decode_to(number)

    def keyframe(self, key: int) -> av.VideoFrame | None:
        """A key's frame from its packet alone, or None if that is not enough."""
        self._start_at(key)
        self._started = None
        decoded = [pair for numbered in islice(self._packets, 1) for pair in self._decode(*numbered)]
        frames = {int(self._index.frame_of_packet[n]): frame for n, frame in decoded + self._decoder.drain()}
        frame = frames.get(int(self._index.key_frames[key]))
        return frame if _stands_alone(frame) else None

    def _open(self) -> None:
        self._container = open_container(self._source)
        stream = self._container.streams[self._index.stream]
        assert isinstance(stream, av.VideoStream)
        for other in self._container.streams:
            other.discard = Discard.default if other.index == stream.index else Discard.all
        self._stream = stream
        self._decoder = Decoder(stream, self._index.max_pixels)
        self._packets: Iterator[tuple[int, av.Packet]] = enumerate(packets(self._container, stream))
        self._next = 0  # the packet that `_packets` gives next
        self._started = None
        self._wanted = 0
        self._ready: deque[tuple[int, av.VideoFrame]] = deque()

    def _decode(self, number: int, packet: av.Packet) -> list[tuple[int, av.VideoFrame]]:
        self._next = number + 1
        if number >= len(self._index.frame_of_packet):
            return []
        if self._decoder.context.name == "h264":
            unwanted = 0 <= self._index.frame_of_packet[number] < self._wanted
            self._decoder.context.skip_frame = "NONREF" if unwanted else "DEFAULT"
        return self._decoder.decode(number, packet)

    def _decode_to(self, number: int) -> av.VideoFrame | None:
        self._wanted = number
        ended = False
        while True:
            while self._ready and self._ready[0][0] < number:
                self._ready.popleft()
            if self._ready or ended:
                return self._ready[0][1] if self._ready and self._ready[0][0] == number else None
            numbered = next(self._packets, None)
            ended = numbered is None
            decoded = self._decode(*numbered) if numbered else self._decoder.drain()
            self._ready.extend((int(self._index.frame_of_packet[n]), frame) for n, frame in decoded)

    def _start_at(self, key: int) -> None:
        target = int(self._index.key_packets[key])
        if not 0 <= target - self._next <= READ_ON_PACKETS and not self._seek(key):
            self._container.close()
            self._open()
        deque(islice(self._packets, target - self._next), maxlen=0)
        if self._decoder.context.is_open:
            self._decoder.context.flush_buffers()
        self._ready.clear()
        self._next, self._started, self._wanted = target, key, 0

    def _seek(self, key: int) -> bool:
        """Moves to this key's packet or an earlier one. Where a seek lands depends on the format."""
        index = self._index
        for back in (0, 1, 4, 32):
            aim = max(0, key - back)
            # Some formats seek by presentation time and others by decoding time, which is earlier.
            shown_at = index.origin + index.ticks[index.key_frames[aim]]
            try:
                self._container.seek(int(index.key_stamps[aim] if back else shown_at), stream=self._stream)
            except av.FFmpegError:
                continue
            if self._recognise_key(key):
                return True
        # After a clock restart, times say nothing about where a packet is.
        try:
            self._container.seek(int(index.key_positions[max(0, key - 1)]), unsupported_byte_offset=True)
        except av.FFmpegError:
            return False
        return self._recognise_key(key)

    def _recognise_key(self, last_key: int) -> bool:
        """Reads on to a key that the index knows, no later than `last_key`, and numbers packets from it."""
        index = self._index
        rest = packets(self._container, self._stream)
        for packet in rest:
            if not packet.is_keyframe or packet.pos is None:
                continue
            known = np.flatnonzero((index.key_positions == packet.pos) & (index.key_sizes == packet.size))
            if len(known) == 1 and known[0] <= last_key:
                self._next = int(index.key_packets[known[0]])
                self._packets = enumerate(chain([packet], rest), self._next)
                return True
            if packet.pos > index.key_positions[last_key]:
                break
        return False


def _stands_alone(frame: av.VideoFrame | None) -> bool:
    return frame is not None and frame.pict_type not in (PictureType.P, PictureType.B)


def picture_renderer(index: FrameIndex, short_side: int | None) -> Renderer:
    return Renderer(index.display, index.display.fit(short_side, short_side and short_side * MAX_ASPECT))


def read_frames(
    source: BinaryIO, index: FrameIndex, frames: Sequence[int], *, short_side: int | None
) -> Iterator[Picture]:
    """One upright (h, w, 3) RGB picture for each of these ascending frames, never enlarged.

    A frame that is too damaged to decode is replaced by the nearest keyframe that can be.
    """
    if any(a > b for a, b in pairwise([0, *frames, index.frame_count - 1])):
        raise ValueError(f"Frames must ascend, from 0 to at most {index.frame_count - 1}.")
    with Reader(source, index) as reader:
        yield from read_with(reader, index, frames, short_side=short_side)


def read_with(
    reader: Reader, index: FrameIndex, frames: Sequence[int], *, short_side: int | None
) -> Iterator[Picture]:
    renderer = picture_renderer(index, short_side)
    for number in frames:
        yield renderer.rgb(reader.frame(number) or nearest_keyframe(reader, index, number))


def nearest_keyframe(reader: Reader, index: FrameIndex, number: int) -> av.VideoFrame:
    for key in np.argsort(np.abs(index.key_frames - number), kind="stable").tolist():
        if frame := reader.keyframe(key) if key else reader.frame(0):
            return frame
    raise UnreadableVideo("The video is too damaged to decode.")
