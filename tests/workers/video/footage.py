"""Generated video whose content is known: numbered frames, textured shots, and files made of them."""

import io
from fractions import Fraction

import av
import cv2
import numpy as np

from workers.video import analyse, inspect, plan_segments

BITS = 12


def numbered(number, size=(192, 96)):
    """A picture whose top half spells the number in black and white bars."""
    width, height = size
    picture = np.roll(texture(0, size), number, axis=1)
    bars = np.array([255 * (number >> bit & 1) for bit in range(BITS)], np.uint8)
    picture[: height // 2] = bars[np.arange(width) * BITS // width, None]
    return picture


def number_in(picture):
    height, width, _ = picture.shape
    bars = picture[height // 4, ((np.arange(BITS) + 0.5) * width / BITS).astype(int), 1]
    return sum(1 << bit for bit in range(BITS) if bars[bit] > 127)


def texture(seed, size=(160, 96)):
    """Coloured blotches at several scales, as unlike another seed's as two shots are."""
    random = np.random.default_rng(seed)
    layers = [
        cv2.resize(random.normal(0, depth, (size[1] // cell + 2, size[0] // cell + 2, 3)), size)
        for cell, depth in ((size[1] // 3, 45), (size[1] // 12, 35), (3, 12))
    ]
    return (random.uniform(90, 160, 3) + sum(layers)).clip(0, 255).astype(np.uint8)


def shot(seed, count, pan=0, size=(160, 96)):
    """A view of one texture, moving by `pan` pixels a frame."""
    scene = texture(seed, (size[0] + pan * count, size[1]))
    return [scene[:, pan * n : pan * n + size[0]].copy() for n in range(count)]


def encode(
    pictures,
    container="mp4",
    codec="libx264",
    *,
    rate=25,
    stamps=None,
    options=None,
    muxing=None,
    pixel_format="yuv420p",
    prepare=None,
    sound=None,
):
    """A file of these RGB pictures. `stamps` are in milliseconds; `sound` is (start_s, mono at 48 kHz)."""
    file = io.BytesIO()
    with av.open(file, "w", format=container, container_options=muxing or {}) as output:
        height, width, _ = pictures[0].shape
        preset = {"preset": "veryfast"} if codec == "libx264" else {}
        stream = output.add_stream(codec, rate, preset | (options or {}), width=width, height=height)
        stream.codec_context.pix_fmt, stream.codec_context.thread_count = pixel_format, 1
        if stamps is not None:
            stream.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(stream)
        if sound:
            track = output.add_stream("pcm_s16le", 48000, layout="mono")
            samples = av.AudioFrame.from_ndarray(sound[1][None], "s16", "mono")
            samples.sample_rate, samples.pts, samples.time_base = (
                48000,
                round(sound[0] * 48000),
                Fraction(1, 48000),
            )
            output.mux(track.encode(samples))
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts = number if stamps is None else int(stamps[number])
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return file


def restamp(file, container, stamp):
    """The same packets in another container, each timestamp passed through `stamp`."""
    copy = io.BytesIO()
    with av.open(io.BytesIO(file.getvalue())) as source, av.open(copy, "w", format=container) as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.size:
                packet.pts, packet.dts = stamp(packet)
                packet.stream = stream
                output.mux(packet)
    return copy


def inspected(file, max_pixels=10**7, max_duration_s=50_000):
    return inspect(file, max_pixels=max_pixels, max_duration_s=max_duration_s)


def clips_of(file):
    index = inspected(file).index
    return [clip for segment in plan_segments(index) for clip in analyse(file, index, segment)]


def cuts_of(file):
    return [clip.start_frame for clip in clips_of(file) if clip.after_cut]


def assert_tiled(clips, frames):
    assert [clip.start_frame for clip in clips] == [frames.start, *(clip.end_frame for clip in clips[:-1])]
    assert clips[-1].end_frame == frames.stop
    assert all(clip.start_frame < clip.end_frame for clip in clips)


class CountingFile(io.BytesIO):
    bytes_read = 0

    def read(self, size=-1):
        data = super().read(size)
        self.bytes_read += len(data)
        return data
