"""Ten minutes of 1080p30 from one camera, generated from real footage, with clips laid over it."""

import hashlib
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import av
import cv2
import numpy as np
from platformdirs import user_cache_path

WIDTH, HEIGHT, RATE = 1920, 1080, 30
DURATION_S = 600
KEYFRAME_S = 2
BITS_A_SECOND = 4_000_000
NOISE = 2.0  # grey levels. A sensor never gives the same picture twice.
EVENTS = 20
EVENT_S = 3.0


@dataclass(frozen=True)
class Event:
    clip: Path
    query: str
    start_s: float
    corner: int

    @property
    def end_s(self):
        return self.start_s + EVENT_S


def plan_events(queries):
    """Random clips of these (video, query) pairs, one in each half minute, unaligned with keyframes."""
    random = np.random.default_rng(0)
    slot_s = DURATION_S / EVENTS
    return [
        Event(*queries[pick], at * slot_s + random.uniform(EVENT_S, slot_s - 2 * EVENT_S), random.integers(4))
        for at, pick in enumerate(random.choice(len(queries), EVENTS, replace=False))
    ]


def camera_video(footage, events):
    """Loops the folder's longest video. Encoding takes minutes, so the result is cached by all its inputs."""
    background = max(footage.glob("*.mp4"), key=_duration_s)
    digest = hashlib.sha256(repr(events).encode())
    for path in Path(__file__), background, *(event.clip for event in events):
        digest.update(path.read_bytes())
    video = (
        user_cache_path("video-annotator-benchmarks", ensure_exists=True) / f"{digest.hexdigest()[:16]}.mp4"
    )
    if not video.exists():
        unfinished = video.with_suffix(".part")
        _write(unfinished, background, events)
        unfinished.rename(video)
    return video


def _write(path, background, events):
    random = np.random.default_rng(0)
    noise = random.normal(0, NOISE, (2 * HEIGHT, WIDTH)).round().astype(np.int8)
    overlays = {}
    for event in events:
        middle = _played(event.clip, WIDTH // 2, HEIGHT // 2, max(0, _duration_s(event.clip) - EVENT_S) / 2)
        first = round(event.start_s * RATE)
        overlays |= dict.fromkeys(range(first, first + round(EVENT_S * RATE)), (event.corner, middle))
    with av.open(path, "w", format="mp4") as container:
        # As a camera encodes: a steady bit rate, no B-frames, and no extra keyframe when the picture changes.
        options = {"preset": "superfast", "g": str(KEYFRAME_S * RATE), "sc_threshold": "0", "bf": "0"}
        stream = container.add_stream("libx264", RATE, options, width=WIDTH, height=HEIGHT)
        stream.codec_context.bit_rate, stream.codec_context.thread_type = BITS_A_SECOND, "AUTO"
        for at, still in zip(range(DURATION_S * RATE), _played(background, WIDTH, HEIGHT, 0), strict=False):
            picture = still.copy()
            if at in overlays:
                corner, overlay = overlays.pop(at)
                _lay_over(picture, next(overlay), corner)
            shift = random.integers(HEIGHT)
            picture[:HEIGHT] = cv2.add(picture[:HEIGHT], noise[shift : shift + HEIGHT], dtype=cv2.CV_8U)
            frame = av.VideoFrame.from_ndarray(picture, format="yuv420p")
            frame.pts = at
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _played(path, width, height, from_s):
    """The video at RATE, as yuv420p arrays, looping for ever."""
    shown, duration_s = 0, _duration_s(path)
    for loop in count():
        with av.open(path) as container:
            step_s = 1 / container.streams.video[0].average_rate
            for frame in container.decode(video=0):
                due = round((loop * duration_s + frame.time + step_s - from_s) * RATE)
                if due > shown:
                    yield from [frame.to_ndarray(width=width, height=height, format="yuv420p")] * (
                        due - shown
                    )
                    shown = due


def _lay_over(picture, overlay, corner):
    for plane, part in zip(_planes(picture), _planes(overlay), strict=True):
        top, left = np.multiply(divmod(corner, 2), part.shape)
        plane[top : top + part.shape[0], left : left + part.shape[1]] = part


def _planes(picture):
    height, width = len(picture) * 2 // 3, picture.shape[1]
    return [picture[:height], *picture[height:].reshape(2, height // 2, width // 2)]


def _duration_s(path):
    with av.open(path) as container:
        return container.duration / av.time_base
