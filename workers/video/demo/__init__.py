"""Generated footage for a first run and for end-to-end tests."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import av
import cv2
from av.video.reformatter import ColorRange

from workers.video.demo.drawing import HEIGHT, STAGE_WIDTH, WIDTH, Stage
from workers.video.demo.scenes import SCENES
from workers.video.display import BT601_MATRIX

FPS = 20
SHOTS_A_VIDEO = 6
SHOT_LENGTHS_S = (2.0, 2.5, 3.0)
# Steps through the subjects such that each is in six videos, once in each.
SUBJECT_STEPS = (0, 1, 3, 9, 5, 11)
THREADS = 4


@dataclass(frozen=True)
class DemoShot:
    video: str  # the file's name
    start_s: float
    end_s: float
    subject: str  # words that find it


def demo_truth() -> list[DemoShot]:
    """Every shot that `write_demo` draws, in order."""
    random, subjects = Random(0), list(SCENES)
    shots = []
    for video in range(len(subjects)):
        start_s = 0.0
        for step in random.sample(SUBJECT_STEPS, SHOTS_A_VIDEO):
            end_s = start_s + random.choice(SHOT_LENGTHS_S)
            subject = subjects[(video + step) % len(subjects)]
            shots.append(DemoShot(f"generated-{video + 1:02}.mp4", start_s, end_s, subject))
            start_s = end_s
    return shots


def write_demo(folder: Path) -> list[Path]:
    """Writes the same videos every time."""
    folder.mkdir(parents=True, exist_ok=True)
    shots = demo_truth()
    paths = sorted({folder / shot.video for shot in shots})
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(partial(_write_video, shots), paths))
    return paths


def _write_video(shots: list[DemoShot], path: Path) -> None:
    with av.open(str(path), "w", container_options={"movflags": "+faststart"}) as output:
        options = {"preset": "ultrafast", "crf": "21"}
        stream = output.add_stream("libx264", FPS, options, width=WIDTH, height=HEIGHT, pix_fmt="yuv420p")
        context = stream.codec_context
        context.thread_count, context.colorspace, context.color_range = 1, BT601_MATRIX, ColorRange.MPEG
        for shot in shots:
            if shot.video == path.name:
                for frame in _film(shot):
                    output.mux(stream.encode(frame))
        output.mux(stream.encode(None))


def _film(shot: DemoShot) -> Iterator[av.VideoFrame]:
    stage = Stage(Random(f"{shot.video} {shot.start_s}"))
    SCENES[shot.subject](stage)
    backdrop = cv2.cvtColor(stage.pen.canvas, cv2.COLOR_RGBA2RGB)
    pan = 0 if stage.sprites else stage.random.choice((-1, 1))
    count = round((shot.end_s - shot.start_s) * FPS)
    for number in range(count):
        camera_x = (STAGE_WIDTH - WIDTH) // 2 + pan * (number - count // 2)
        picture = backdrop[:, camera_x : camera_x + WIDTH].astype("uint8")
        for sprite in stage.sprites:
            sprite.lay_on(picture, number - count // 2, camera_x)
        planes = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420).astype("uint8", copy=False)
        frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        if number == 0:
            frame.pict_type = av.video.frame.PictureType.I
        yield frame
