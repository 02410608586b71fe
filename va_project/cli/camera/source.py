"""Reading a stream, a device or a file at its own pace."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer

from va_project.cli.camera.clock import Clock
from va_project.cli.client import Failure
from workers.video.container import Decoder, UnreadableVideo, main_video, open_container, packets

TIMEOUT_S = 10
MAX_LAG_S = 3
MAX_PIXELS = 8192 * 4320
NETWORK_OPTIONS = {
    "fpsprobesize": "0",
    "analyzeduration": "500000",  # microseconds
    "protocol_whitelist": "http,https,tcp,tls,crypto,rtsp,rtsps,rtp,udp,rtmp,rtmps,srt,httpproxy",
}
# These number their pictures, at a made-up rate.
UNSTAMPED = re.compile(r"mpjpeg|mjpeg|image2|\w+_pipe")


class SourceTrouble(Exception):
    """The message never holds the address, in any part of which a camera may want its password."""


@dataclass(frozen=True)
class Shot:
    frame: av.VideoFrame
    pixel_aspect: float
    time_s: float
    moment: float  # on the machine's steady clock


class Source:
    def __init__(self, address: str, device_format: str | None, on_lag: Callable[[], None]) -> None:
        self._address, self._on_lag = address, on_lag
        self._format = device_format or ("v4l2" if address.startswith(("/dev/video", "/dev/v4l/")) else None)
        self._is_file = not self._format and not re.match(r"\w+://", address)
        if self._is_file and not Path(address).is_file():
            raise Failure("The source is not a file, a device or an address such as rtsp://… or http://….")
        self._clock: Clock | None = None
        self.live = not self._is_file

    def shots(self) -> Iterator[Shot]:
        """The frames of one connection."""
        try:
            with ExitStack() as stack:
                yield from self._read(self._open(stack))
        except UnreadableVideo as error:
            raise SourceTrouble(str(error)) from None
        except av.error.ExitError:
            raise SourceTrouble(f"The source has sent nothing for {TIMEOUT_S} seconds.") from None
        except av.error.ProtocolNotFoundError:
            raise Failure("The source's address must start with rtsp://, http:// or the like.") from None
        except (av.FFmpegError, OSError) as error:
            raise SourceTrouble(f"The source cannot be read: {error.strerror}.") from None

    def _open(self, stack: ExitStack) -> InputContainer:
        if self._is_file:
            return stack.enter_context(open_container(stack.enter_context(Path(self._address).open("rb"))))
        try:
            form = self._format and av.ContainerFormat(self._format, "r").name.split(",")[0]
        except ValueError:
            raise Failure(f"This build of FFmpeg has no input format “{self._format}”.") from None
        options = {} if form else NETWORK_OPTIONS
        if self._address.lower().startswith("rtsp"):
            # A lost UDP packet would smear the pictures up to the next keyframe.
            options = options | {"rtsp_transport": "tcp"}
        container = av.open(self._address, "r", form, container_options=options, timeout=TIMEOUT_S)
        # An address may also name a recording, which has an end.
        self.live = not container.duration or bool(UNSTAMPED.fullmatch(container.format.name))
        return stack.enter_context(container)

    def _read(self, container: InputContainer) -> Iterator[Shot]:
        stream = main_video(container)
        decoder, aspect = Decoder(stream, MAX_PIXELS), float(stream.sample_aspect_ratio or 1)
        self._clock = clock = self._clock or Clock(time.monotonic())
        clock.restart()
        for number, frame in self._decoded(decoder, self._timed(container, stream, clock), clock):
            time_s = number / 1e6
            if not self.live:
                time.sleep(max(0, clock.moment(time_s) - time.monotonic()))
            if not frame.is_corrupt:
                yield Shot(frame, aspect, time_s, clock.moment(time_s))

    def _timed(
        self, container: InputContainer, stream: av.VideoStream, clock: Clock
    ) -> Iterator[tuple[float, av.Packet]]:
        unstamped = UNSTAMPED.fullmatch(container.format.name)
        period_s, stamp_s, asked = 1 / float(stream.guessed_rate or 25), 0.0, time.monotonic()
        # On a connection an error ends the reading. In a file it is stepped over.
        for packet in packets(container, stream) if self._is_file else container.demux(stream):
            if not packet.size:
                return
            now, stamp = time.monotonic(), packet.dts if packet.pts is None else packet.pts
            stamp_s = stamp_s + period_s if stamp is None else float(stamp * packet.time_base)
            yield (
                clock.time_s(now if unstamped else stamp_s, now, waited_s=now - asked, live=self.live),
                packet,
            )
            asked = time.monotonic()

    def _decoded(
        self, decoder: Decoder, timed: Iterator[tuple[float, av.Packet]], clock: Clock
    ) -> Iterator[tuple[int, av.VideoFrame]]:
        """Numbered in microseconds. Once it has fallen behind, it skips to a keyframe that is fresh."""
        skipping = False
        for time_s, packet in timed:
            lag_s = time.monotonic() - clock.moment(time_s)
            if lag_s > MAX_LAG_S and not skipping:
                skipping = True
                decoder.drain()
                self._on_lag()
            elif packet.is_keyframe and lag_s < MAX_LAG_S / 2:
                skipping = False
            if not skipping:
                yield from decoder.decode(round(time_s * 1e6), packet)
        yield from decoder.drain()
