"""Generated footage of a bottling line, with its truth. The same arguments give the same footage."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange

from workers.video.demo.line.camera import Camera, tilt
from workers.video.demo.line.look import HEIGHT, WIDTH, Look, Product
from workers.video.demo.line.script import FPS, Belt, LineEvent, during, usual_script
from workers.video.display import BT601_MATRIX, Picture

__all__ = ["FPS", "Bottle", "Line", "LineEvent"]

Box = tuple[float, float, float, float]  # left, top, right, bottom, in pixels

KEYFRAME_S = 2


@dataclass(frozen=True)
class Bottle:
    """One bottle in one frame. Boxes are clipped to the picture."""

    identity: int
    box: Box
    mouth: Box | None  # where the cap is or should be; None unless that is wholly in the picture
    capped: bool
    small: bool
    visible: float  # the share of its width that is in the picture


class Line:
    """`script` defaults to every kind of event; `[]` is a steady run. `missing_caps` are added at random."""

    def __init__(
        self,
        seed: int,
        duration_s: float,
        *,
        missing_caps: int = 0,
        script: Sequence[LineEvent] | None = None,
        height: int = HEIGHT,
    ) -> None:
        if height <= 0 or height % 18:
            raise ValueError("The height must be a multiple of 18, such as 180, 360 or 720.")
        self.frame_count = round(duration_s * FPS)
        self.width, self.height = height * WIDTH // HEIGHT, height
        script = usual_script(seed, duration_s) if script is None else script
        self._seed, self._look = seed, Look(seed)
        self._belt = belt = Belt(seed, self.frame_count, script, missing_caps)
        self._camera = Camera(seed, self._look, (self.width, self.height))
        times = np.arange(self.frame_count) / FPS
        self._lamp, self._smear = during(script, "lamp", times), during(script, "smear", times)
        lost = [
            LineEvent("missing_cap", int(enters) / FPS, int(leaves) / FPS)
            for enters, leaves in zip(belt.enters[~belt.capped], belt.leaves[~belt.capped], strict=True)
        ]
        others = [event for event in script if event.kind != "missing_cap"]
        self.events = sorted(others + lost, key=lambda event: event.start_s)

    def bottles(self, frame: int) -> list[Bottle]:
        scale = self.height / HEIGHT
        bottles = []
        for number, product, capped, x in self._placed(frame):
            turn, base = tilt(self._seed, number), (x, self._look.belt_y)
            whole, mouth = (
                _bounds((points @ turn.T + base) * scale)
                for points in (product.outline(capped), product.mouth())
            )
            box = (max(0.0, whole[0]), whole[1], min(float(self.width), whole[2]), whole[3])
            if (visible := (box[2] - box[0]) / (whole[2] - whole[0])) > 0:
                shown = mouth if mouth[0] >= 0 and mouth[2] <= self.width else None
                bottles.append(Bottle(number, box, shown, capped, bool(self._belt.small[number]), visible))
        return bottles

    def picture(self, frame: int) -> Picture:
        """(height, width, 3) RGB, before compression."""
        return np.asarray(cv2.cvtColor(self._planes(frame), cv2.COLOR_YUV2RGB_I420), np.uint8)

    def write(self, path: Path, frames: range | None = None) -> None:
        """H.264 as a camera would make it: a keyframe every two seconds, and no B-frames."""
        with av.open(str(path), "w") as output:
            options = {"preset": "ultrafast", "crf": "26", "g": str(KEYFRAME_S * FPS)}
            stream = output.add_stream("libx264", FPS, options, width=self.width, height=self.height)
            context = stream.codec_context
            context.thread_count, context.colorspace, context.color_range = 1, BT601_MATRIX, ColorRange.MPEG
            for number in frames or range(self.frame_count):
                output.mux(stream.encode(av.VideoFrame.from_numpy_buffer(self._planes(number), "yuv420p")))
            output.mux(stream.encode(None))

    def _planes(self, frame: int) -> Picture:
        belt_x = self._x(self._belt.travel[frame])
        return self._camera.planes(frame, self._placed(frame), belt_x, self._lamp[frame], self._smear[frame])

    def _placed(self, frame: int) -> list[tuple[int, Product, bool, float]]:
        if not 0 <= frame < self.frame_count:
            raise IndexError(f"The footage has no frame {frame}.")
        belt, products = self._belt, self._look.products
        return [
            (
                n,
                products[int(belt.small[n])],
                bool(belt.capped[n]),
                self._x(belt.travel[frame] - belt.places[n]),
            )
            for n in belt.in_view(frame)
        ]

    def _x(self, crossed: float) -> float:
        width = self._look.products[0].width
        x = crossed * (WIDTH + width) - width / 2
        return WIDTH - x if self._look.leftward else x


def _bounds(points: np.ndarray) -> Box:
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom
