"""The plain pipelines: transformers in float32, in batches, with the model loaded beforehand."""

import time
from dataclasses import dataclass
from itertools import islice

import av
import numpy as np
import torch
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from tests.benchmarks.ingest.shots import detect_shots

BATCH = 16
FRAMES_A_SHOT = 4
SAMPLE_EVERY_S = 2.0


@dataclass(frozen=True)
class Hit:
    video: str
    start_s: float
    end_s: float


class Baseline:
    def __init__(self, name):
        self._model = AutoModel.from_pretrained(name, dtype=torch.float32).requires_grad_(False)
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        self._side = self._model.config.vision_config.image_size
        self._embed(iter(np.zeros((BATCH, self._side, self._side, 3), np.uint8)))
        self._clips, self._vectors = [], torch.empty(0)

    def ingest_edited(self, folder):
        """PySceneDetect's shots, each the mean of four evenly spaced frames. Returns the seconds taken."""
        videos = sorted(folder.iterdir())
        shots, cutting_s = detect_shots(videos)
        started = time.perf_counter()
        self._clips = []
        frames = self._embed(
            picture
            for video, spans in zip(videos, shots, strict=True)
            for picture in self._shot_pictures(video, spans)
        )
        self._vectors = normalize(frames.view(len(self._clips), FRAMES_A_SHOT, -1).mean(1))
        return cutting_s + time.perf_counter() - started

    def ingest_fixed(self, video):
        """Decodes every frame and embeds one every two seconds. Returns the seconds taken."""
        started = time.perf_counter()
        self._clips = []
        self._vectors = self._embed(self._regular_pictures(video))
        return time.perf_counter() - started

    def search(self, text, limit):
        tokens = self._tokenizer(
            text.lower(), padding="max_length", max_length=64, truncation=True, return_tensors="pt"
        )
        vector = self._model.get_text_features(input_ids=tokens.input_ids).pooler_output[0]
        return [self._clips[at] for at in (self._vectors @ vector).argsort(descending=True)[:limit]]

    def _shot_pictures(self, video, spans):
        wanted = [
            start + int((part + 0.5) * (end - start) / FRAMES_A_SHOT)
            for start, end in spans
            for part in range(FRAMES_A_SHOT)
        ]
        with av.open(video) as container:
            rate = container.streams.video[0].average_rate
            frames = enumerate(_decode(container))
            pictures = {at: self._square(frame) for at, frame in frames if at in wanted}
        self._clips += [Hit(video.name, float(start / rate), float(end / rate)) for start, end in spans]
        return [pictures[at] for at in wanted]

    def _regular_pictures(self, video):
        with av.open(video) as container:
            for frame in _decode(container):
                if frame.time >= len(self._clips) * SAMPLE_EVERY_S:
                    reach_s = SAMPLE_EVERY_S / 2
                    self._clips.append(Hit(video.name, frame.time - reach_s, frame.time + reach_s))
                    yield self._square(frame)

    def _square(self, frame):
        return frame.to_ndarray(width=self._side, height=self._side, format="rgb24", interpolation="BILINEAR")

    def _embed(self, pictures):
        vectors = []
        while batch := list(islice(pictures, BATCH)):
            pixels = torch.from_numpy(np.stack(batch)).permute(0, 3, 1, 2) / 127.5 - 1
            vectors.append(self._model.get_image_features(pixel_values=pixels).pooler_output)
        return normalize(torch.cat(vectors))


def _decode(container):
    container.streams.video[0].codec_context.thread_type = "AUTO"
    return container.decode(video=0)
