"""What browsers can play, and making a copy that they can."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from workers.video.container import Decoder, open_container, packets
from workers.video.display import BT709_MATRIX, HDR_TRANSFERS, Display, Renderer
from workers.video.index import FrameIndex, Integers
from workers.video.sound import Sound
from workers.video.timeline import MP4

BROWSER_PROFILES = ("Baseline", "Constrained Baseline", "Main", "High")
BROWSER_MAX_PIXELS = 4096 * 2304  # H.264 level 5.1
BROWSER_SOUND = ("aac", "mp3")
COPY_BOX = (720, 1280)  # short side, long side
COPY_TIME_BASE = Fraction(1, 90000)
KEYFRAME_EVERY_S = 1.0
ENCODER_THREADS = 4
PROGRESS_STEP = 0.01


def browsers_decode(stream: av.VideoStream, frame: av.VideoFrame, display: Display) -> bool:
    """Whether every mainstream browser shows this stream as we do. All rotate, but not all mirror."""
    return (
        stream.codec_context.name == "h264"
        and stream.codec_context.profile in BROWSER_PROFILES
        and frame.format.name in ("yuv420p", "yuvj420p")
        and frame.width * frame.height <= BROWSER_MAX_PIXELS
        and frame.color_trc not in HDR_TRANSFERS
        and not frame.interlaced_frame
        and not display.mirrored
    )


def browsers_open(container: InputContainer, stream: av.VideoStream) -> bool:
    """Whether this is a plain MP4. A fragmented one, which counts no frames, must be read whole to seek."""
    return (
        container.format.name == MP4
        and not container.metadata.get("major_brand", "qt").startswith(("qt", "3g"))
        and stream.frames == len(stream.index_entries)
        and stream.index == container.streams.video[0].index
        and all(
            sound.codec_context is not None and sound.codec_context.codec.canonical_name in BROWSER_SOUND
            for sound in container.streams.audio
        )
    )


def write_playable_copy(
    source: BinaryIO, index: FrameIndex, target: Path, on_progress: Callable[[float], None]
) -> None:
    """Writes an H.264 MP4 whose clock equals `index.seconds`. Progress runs from 0 to 1."""
    with (
        open_container(source) as container,
        av.open(str(target), "w", format="mp4", container_options={"movflags": "+faststart"}) as output,
    ):
        stream = container.streams[index.stream]
        assert isinstance(stream, av.VideoStream)
        video = (_Remuxer if index.browsers_decode else _Transcoder)(stream, index, output)
        heard = [
            sound
            for sound in container.streams.audio
            if sound.codec_context and sound.codec_context.sample_rate
        ][:1]
        sounds = [Sound(track, index, output) for track in heard]
        number, reported = 0, 0.0
        for packet in packets(container, stream, *heard):
            if packet.stream_index != stream.index:
                sounds[0].add(packet)
            elif number < len(index.frame_of_packet):
                if number >= index.key_packets[0]:
                    video.add(number, packet)
                if (done := number / len(index.frame_of_packet)) >= reported + PROGRESS_STEP:
                    on_progress(reported := done)
                number += 1
        video.finish()
        for sound in sounds:
            sound.finish()
    on_progress(1.0)


def _copy_stamps(index: FrameIndex) -> Integers:
    """(frames + 1,) Rounded down, so that a seek to a frame's time shows that frame; and never repeated."""
    stamps = np.floor(index.times * COPY_TIME_BASE.denominator + 1e-4).astype(np.int64)
    steps = np.arange(len(stamps))
    return np.maximum.accumulate(stamps - steps) + steps


class _Remuxer:
    def __init__(self, stream: av.VideoStream, index: FrameIndex, output: OutputContainer) -> None:
        self._output = output
        self._stream = output.add_stream_from_template(stream)
        self._stream.time_base = COPY_TIME_BASE
        if stream.sample_aspect_ratio:
            self._stream.codec_context.sample_aspect_ratio = stream.sample_aspect_ratio
        stamps = _copy_stamps(index)
        frames = index.frame_of_packet[: index.frame_count]
        self._pts, self._durations = stamps[frames], np.diff(stamps)
        # Not every container has decoding times. These are the latest that are never after showing.
        self._dts = stamps[:-1] - (stamps[:-1] - self._pts).max()

    def add(self, number: int, packet: av.Packet) -> None:
        if number < len(self._pts):
            packet.stream, packet.time_base = self._stream, COPY_TIME_BASE
            packet.pts, packet.dts = int(self._pts[number]), int(self._dts[number])
            packet.duration = int(self._durations[number])
            self._output.mux(packet)

    def finish(self) -> None:
        """Nothing is held back."""


class _Transcoder:
    def __init__(self, stream: av.VideoStream, index: FrameIndex, output: OutputContainer) -> None:
        width, height = (max(2, side - side % 2) for side in index.display.fit(*COPY_BOX))
        self._index, self._output = index, output
        self._decoder = Decoder(stream, index.max_pixels)
        self._renderer = Renderer(index.display, (width, height))
        self._stamps = _copy_stamps(index)
        self._last_frame, self._last_key_s = -1, -KEYFRAME_EVERY_S
        rate = Fraction(min(max(index.frame_count / index.duration_s, 1), 120)).limit_denominator(1001)
        # Without B-frames no edit list is needed, and stepping through frames is quick.
        options = {"preset": "superfast", "crf": "25", "bf": "0"}
        self._stream = output.add_stream(
            "libx264", rate, options, width=width, height=height, pix_fmt="yuv420p"
        )
        context = self._stream.codec_context
        self._stream.time_base = context.time_base = COPY_TIME_BASE
        context.thread_count, context.thread_type = ENCODER_THREADS, av.codec.context.ThreadType.FRAME
        context.colorspace, context.color_range = BT709_MATRIX, ColorRange.MPEG
        context.color_trc, context.color_primaries = ColorTrc.BT709, ColorPrimaries.BT709

    def add(self, number: int, packet: av.Packet) -> None:
        self._encode(self._decoder.decode(number, packet))

    def finish(self) -> None:
        self._encode(self._decoder.drain())
        self._mux(self._stream.encode(None))

    def _encode(self, decoded: list[tuple[int, av.VideoFrame]]) -> None:
        for packet_number, frame in decoded:
            number = int(self._index.frame_of_packet[packet_number])
            if number <= self._last_frame:
                continue
            self._last_frame = number
            picture = self._renderer.yuv(frame)
            picture.pts, picture.time_base = int(self._stamps[number]), COPY_TIME_BASE
            picture.pict_type = PictureType.NONE
            if (seconds := self._index.seconds(number)) >= self._last_key_s + KEYFRAME_EVERY_S:
                picture.pict_type, self._last_key_s = PictureType.I, seconds
            self._mux(self._stream.encode(picture))

    def _mux(self, encoded: list[av.Packet]) -> None:
        for packet in encoded:
            number = int(np.searchsorted(self._stamps, packet.pts or 0))
            packet.duration = int(self._stamps[number + 1] - self._stamps[number])
            self._output.mux(packet)
