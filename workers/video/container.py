"""Opening an untrusted file, and getting packets and frames out of it despite damage."""

from collections.abc import Iterator
from typing import BinaryIO

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

# Only formats that hold their own media: a playlist would make FFmpeg open other files.
VIDEO_FORMATS = "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,gif,apng,dv,rm,ivf,nut,h264,hevc,m4v"
OTHER_VIDEO_FORMATS = "yuv4mpegpipe,obu,wtv,dhav"
# Opened only so that the refusal can say "sound only".
SOUND_FORMATS = "mp3,wav,flac,aac,aiff,ac3,eac3,caf,amr"
PLAYLIST_MARKS = (b"#EXTM3U", b"ffconcat", b"[playlist]", b"<MPD")
PICTURE_MARKS = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*", b"BM")
MAX_READ_ERRORS_IN_A_ROW = 100
# Below this many pixels, handing frames between threads costs more than it saves.
THREADED_PIXELS = 500_000
DECODER_THREADS = 2


class UnreadableVideo(Exception):
    """The file cannot be used as a video. The message tells the user why."""


def open_container(source: BinaryIO) -> InputContainer:
    source.seek(0)
    formats = f"{VIDEO_FORMATS},{OTHER_VIDEO_FORMATS},{SOUND_FORMATS}"
    try:
        return av.open(source, "r", container_options={"format_whitelist": formats})
    except av.FFmpegError as error:
        source.seek(0)
        raise UnreadableVideo(_why_not_opened(source.read(512))) from error


def _why_not_opened(head: bytes) -> str:
    if not head:
        return "The file is empty."
    if any(mark in head for mark in PLAYLIST_MARKS):
        return "The file is a text playlist, not a video. Upload the videos that it lists."
    if head.startswith(PICTURE_MARKS) or head[8:12] == b"WEBP":
        return "The file is a single still picture, not a video."
    if head[4:8] == b"ftyp":
        return "The file is cut short or damaged: its table of frames is missing, so none of it can be read."
    return "The file is not a video, or its format is not supported."


def main_video(container: InputContainer) -> av.VideoStream:
    """The largest moving picture in the file, preferring one that is marked as the default."""
    stills = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if not stream.disposition & stills]
    if not streams:
        if container.streams.audio:
            raise UnreadableVideo("The file holds audio only, no video.")
        raise UnreadableVideo("The file holds no video.")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise UnreadableVideo("There is no decoder for this video's codec. Convert it to H.264.")
    return max(streams, key=lambda s: (bool(s.disposition & Disposition.default), _pixels(s)))


def _pixels(stream: av.VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


def packets(container: InputContainer, *streams: Stream) -> Iterator[av.Packet]:
    """The streams' packets from the current position, stepping over what cannot be read."""
    errors = 0
    while errors < MAX_READ_ERRORS_IN_A_ROW:
        try:
            for packet in container.demux(*streams):
                if packet.size:
                    errors = 0
                    yield packet
                elif packet.dts is None and packet.pos is None:
                    # PyAV's end marker. Going on would fail on any stream that began mid-file.
                    return
            return
        except av.FFmpegError:
            errors += 1


class Decoder:
    """Decodes numbered packets, and says which packet each picture came from.

    Timestamps can be missing or repeated, so the packet's number rides through the codec in their place.
    """

    def __init__(self, stream: av.VideoStream, max_pixels: int) -> None:
        self.context = stream.codec_context
        self.context.thread_count = DECODER_THREADS if _pixels(stream) > THREADED_PIXELS else 1
        self.context.thread_type = av.codec.context.ThreadType.AUTO
        # A stream can grow after its header was checked. Twice the limit leaves room for codecs' padding.
        self.context.options = {"max_pixels": str(min(2 * max_pixels + 65536, 2**31 - 1))}
        self.errors = 0

    def decode(self, number: int, packet: av.Packet) -> list[tuple[int, av.VideoFrame]]:
        packet.pts, packet.dts = number, None
        return self._send(packet)

    def drain(self) -> list[tuple[int, av.VideoFrame]]:
        """The pictures still held back. Afterwards the decoder is ready for any keyframe."""
        rest = self._send(None)
        self.context.flush_buffers()
        return rest

    def _send(self, packet: av.Packet | None) -> list[tuple[int, av.VideoFrame]]:
        try:
            return [(frame.pts, frame) for frame in self.context.decode(packet) if frame.pts is not None]
        except av.FFmpegError:
            self.errors += 1
            return []
