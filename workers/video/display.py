"""The one place where a decoded frame becomes the picture that people see."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import av
import cv2
import numpy as np
from av.filter import Graph
from av.video.reformatter import ColorPrimaries, ColorTrc
from numpy.typing import NDArray

Picture = NDArray[np.uint8]

HDR_TRANSFERS = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
# FFmpeg's AVColorSpace values for the YUV matrices that its scaler implements.
KNOWN_MATRICES = (1, 4, 5, 6, 7, 9)
BT709_MATRIX, BT601_MATRIX = 1, 6
HDR_WHITE_NITS = 203  # ITU-R BT.2408
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
LINEAR_WHITE = 8192  # in 16-bit linear light, which leaves three stops for highlights
KNEE = 0.6  # of white; brighter light is compressed


@dataclass(frozen=True)
class Display:
    """The size at which a video is shown, and the turns that bring its frames upright, in their order."""

    width: int
    height: int
    transposed: bool
    flip_x: bool
    flip_y: bool

    @classmethod
    def of(cls, frame: av.VideoFrame, pixel_aspect: float) -> Self:
        # `frame.rotation` would hide mirroring, so read the matrix: x' = ax + cy, y' = bx + dy.
        matrix = frame.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        width = max(1, round(frame.width * pixel_aspect))
        if abs(b) > abs(a):
            return cls(frame.height, width, transposed=True, flip_x=c < 0, flip_y=b < 0)
        return cls(width, frame.height, transposed=False, flip_x=a < 0, flip_y=d < 0)

    @property
    def mirrored(self) -> bool:
        return self.transposed ^ self.flip_x ^ self.flip_y

    def fit(self, short_side: int | None, long_side: int | None = None) -> tuple[int, int]:
        """The width and height within these bounds, never enlarged."""
        short, long = sorted((self.width, self.height))
        scale = min(1, (short_side or short) / short, (long_side or long) / long)
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))


class Renderer:
    """Turns frames into upright, progressive, square-pixel SDR pictures of one size.

    A picture depends on its frame alone, so it is the same however the frame was reached.
    """

    def __init__(self, display: Display, size: tuple[int, int]) -> None:
        self._display = display
        self._size = size
        self._graphs: dict[str, tuple[tuple[object, ...], Graph]] = {}

    def rgb(self, frame: av.VideoFrame) -> Picture:
        """(height, width, 3)"""
        if frame.color_trc not in HDR_TRANSFERS:
            return np.ascontiguousarray(self._filter(frame, "rgb24").to_ndarray(), np.uint8)
        # Planar, because the scaler's packed 16-bit output has wrong colours at some sizes.
        signal = np.asarray(self._filter(frame, "gbrp16le").to_ndarray(), np.uint16)
        light: np.ndarray = _to_linear(frame.color_trc).take(signal)
        if frame.color_primaries != ColorPrimaries.BT709:
            light = cv2.transform(light, BT2020_TO_BT709)
        return _to_sdr().take(light)

    def yuv(self, frame: av.VideoFrame) -> av.VideoFrame:
        """The same picture as limited-range BT.709 4:2:0, for an encoder."""
        if frame.color_trc not in HDR_TRANSFERS:
            return self._filter(frame, "yuv420p")
        return av.VideoFrame.from_ndarray(self.rgb(frame), "rgb24").reformat(
            format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG", threads=1
        )

    def _filter(self, frame: av.VideoFrame, pixel_format: str) -> av.VideoFrame:
        if frame.colorspace not in KNOWN_MATRICES and not (frame.format.is_rgb or frame.format.has_palette):
            # Players take untagged HD for BT.709 and anything smaller for BT.601.
            frame.colorspace = BT709_MATRIX if frame.height >= 720 else BT601_MATRIX
        form = (frame.width, frame.height, frame.format.name, frame.interlaced_frame)
        form_and_colour = (*form, frame.colorspace, frame.color_range)
        if pixel_format not in self._graphs or self._graphs[pixel_format][0] != form_and_colour:
            self._graphs[pixel_format] = form_and_colour, self._build(frame, pixel_format)
        graph = self._graphs[pixel_format][1]
        graph.vpush(frame)
        return graph.vpull()

    def _build(self, frame: av.VideoFrame, pixel_format: str) -> Graph:
        display = self._display
        width, height = self._size[::-1] if display.transposed else self._size
        colour = ":out_color_matrix=bt709:out_range=tv" if pixel_format == "yuv420p" else ""
        source = (
            f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1/1"
            f":colorspace={frame.colorspace}:range={frame.color_range}"
        )
        steps = [
            (True, "buffer", source),
            # Keeping one field needs no neighbouring frames, and leaves no combing.
            (frame.interlaced_frame, "field", "top"),
            # The scaler refuses some transfer tags, and would convert others slowly.
            (True, "setparams", "color_trc=unknown:color_primaries=unknown"),
            (True, "scale", f"{width}:{height}:flags=bilinear+full_chroma_int{colour}"),
            (True, "format", pixel_format),
            (display.transposed, "transpose", "cclock_flip"),
            (display.flip_x, "hflip", None),
            (display.flip_y, "vflip", None),
            (True, "buffersink", None),
        ]
        graph = Graph()
        graph.threads = 1
        graph.link_nodes(*(graph.add(name, arguments) for wanted, name, arguments in steps if wanted))
        graph.configure()
        return graph


@cache
def _to_linear(transfer: int) -> NDArray[np.uint16]:
    """A table from 16-bit HDR signal to linear light, by ITU-R BT.2100 for a 1,000-nit screen."""
    signal = np.linspace(0, 1, 65536)
    if transfer == ColorTrc.SMPTE2084:
        root = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = 1000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
    return np.minimum(nits / HDR_WHITE_NITS * LINEAR_WHITE, 65535).round().astype(np.uint16)


@cache
def _to_sdr() -> Picture:
    """A table from linear light to 8-bit SDR, with highlights rolled off rather than clipped."""
    light = np.arange(65536) / LINEAR_WHITE
    over = np.maximum(light - KNEE, 0) / (1 - KNEE)
    rolled = np.minimum(light, KNEE) + (1 - KNEE) * over / (1 + over)
    return (255 * rolled ** (1 / 2.4)).round().astype(np.uint8)
