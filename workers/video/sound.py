"""The sound track of a playable copy."""

from fractions import Fraction

import av
import numpy as np
from av.container import OutputContainer

from workers.video.index import FrameIndex
from workers.video.timeline import clock_restarted

RATE = 48000
BIT_RATE = 128_000
# Sound may run this far from its timestamps before it is padded or trimmed; less is mere jitter.
SLACK_S = 0.04


class Sound:
    """Encodes any sound as stereo AAC on the video's clock: gaps become silence, overhang is dropped."""

    def __init__(self, stream: av.AudioStream, index: FrameIndex, output: OutputContainer) -> None:
        self._source, self._output = stream, output
        self._stream = output.add_stream(
            "aac", RATE, {"aac_coder": "fast"}, layout="stereo", bit_rate=BIT_RATE
        )
        self._origin_s = float(index.origin * index.time_base)
        self._end = round(index.duration_s * RATE)
        self._written = 0  # samples
        self._form: tuple[object, ...] = ()
        self._resampler = av.AudioResampler()

    def add(self, packet: av.Packet) -> None:
        try:
            frames = self._source.decode(packet)
        except av.FFmpegError:
            return  # the next good packet's timestamp leaves silence here
        for frame in frames:
            self._place(frame)

    def finish(self) -> None:
        self._output.mux(self._stream.encode(None))

    def _place(self, frame: av.AudioFrame) -> None:
        ahead_s = 0.0 if frame.time is None else frame.time - self._origin_s - self._written / RATE
        if 0 < self._written < self._end and clock_restarted(self._source.container.format.name, ahead_s):
            self._origin_s, ahead_s = self._origin_s + ahead_s, 0.0
        ahead = round(ahead_s * RATE) if abs(ahead_s) > SLACK_S or not self._written else 0
        silence = min(ahead, self._end - self._written)
        for start in range(0, silence, RATE):
            self._write(np.zeros((2, min(RATE, silence - start)), np.float32))
        if (form := (frame.format.name, frame.layout.name, frame.sample_rate)) != self._form:
            self._form, self._resampler = form, av.AudioResampler("fltp", "stereo", RATE)
        frame.pts = None
        for resampled in self._resampler.resample(frame):
            self._write(resampled.to_ndarray()[:, max(0, -ahead) :])

    def _write(self, samples: np.ndarray) -> None:
        samples = np.nan_to_num(samples[:, : self._end - self._written]).clip(-1, 1)
        if samples.size:
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = RATE, self._written, Fraction(1, RATE)
            self._written += frame.samples
            self._output.mux(self._stream.encode(frame))
