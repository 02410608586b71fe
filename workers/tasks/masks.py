"""Refining masks, for a person who is waiting. What a worker remembers only saves it time."""

import base64
import hashlib
import io
import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx
import numpy as np
from django.conf import settings
from numpy.typing import NDArray
from PIL import Image

from labeling import storage
from labeling.catalog import frames as catalog
from labeling.catalog.models import Video
from labeling.catalog.selectors import live_videos
from labeling.errors import Refusal
from labeling.jobs.claims import Claim, JobFailed
from labeling.masks import job_kinds
from labeling.masks.rle import Rle
from workers import boundary
from workers.tasks import frames
from workers.tasks.memory import Latest
from workers.tasks.runner import call, job
from workers.video.display import Picture

logger = logging.getLogger(__name__)

HEAT_SIDE = 512
HEAT_LEVELS = 16
HEAT_COLOR = (255, 40, 120)


@dataclass(frozen=True)
class Opened:
    picture: Picture
    embedding: bytes


_opened = Latest[Opened](settings.VA_MASKS_IN_MEMORY)
_refinements = Latest[tuple[threading.Lock, boundary.Refinement]](settings.VA_MASKS_IN_MEMORY)


def _model() -> boundary.Segmenter:
    try:
        return boundary.load_segmenter(settings.VA_MASK_MODEL)
    except boundary.UnsupportedSegmenter as error:
        raise JobFailed(f"The model for masks (VA_MASK_MODEL) cannot be used. {error}") from error
    except (OSError, httpx.HTTPError) as error:
        logger.warning("%s could not be fetched: %s", settings.VA_MASK_MODEL, error)
        raise JobFailed(
            f"The model for masks, {settings.VA_MASK_MODEL}, could not be fetched. "
            "Let the worker reach the Hugging Face hub, or set VA_MASK_MODEL to a folder that holds the model."
        ) from error


def _embedding_key(video: Video, frame: int) -> str:
    model = hashlib.sha256(f"{settings.VA_MASK_MODEL}@{_model().revision}".encode()).hexdigest()[:16]
    return f"{catalog.cache_folder(video)}masks/{model}/{frame}.safetensors"


def _picture(video: Video, frame: int) -> Picture:
    [picture] = frames.read(video, [frame], short_side=None)
    return picture


def _open(video: Video, frame: int) -> Opened:
    def load() -> Opened:
        key, picture = _embedding_key(video, frame), _picture(video, frame)
        if storage.keys_in(key):
            return Opened(picture, storage.get(key))
        storage.put(key, embedding := _model().prepare(picture))
        catalog.expire_later(catalog.cache_folder(video))
        return Opened(picture, embedding)

    return _opened.get((video.organization_id, video.pk, frame), video.source_key, load)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except JobFailed as error:
        raise Refusal("cannot_refine", str(error)) from error
    except boundary.BadInput as error:
        raise Refusal("bad_input", str(error)) from error


@job(job_kinds.PREPARE)
def prepare_for_masks(claim: Claim, video: int, frame: int) -> None:
    with claim.scope():
        found = live_videos().filter(pk=video).first()
    if found and not storage.keys_in(key := _embedding_key(found, frame)):
        storage.put(key, _model().prepare(_picture(found, frame)))
    with claim.finishing():
        if found:
            catalog.expire_later(catalog.cache_folder(found))


@call
def open_for_masks(video_id: int, frame: int) -> None:
    with _refusing():
        _open(Video.objects.get(pk=video_id), frame)


@call
def refine_mask(
    video_id: int, frame: int, start: dict[str, Any], inputs: list[Any], window: list[int] | None = None
) -> dict[str, Any]:
    video = Video.objects.get(pk=video_id)

    def begin() -> tuple[threading.Lock, boundary.Refinement]:
        opened = _open(video, frame)
        return threading.Lock(), boundary.Refinement(
            opened.picture, _start(**start), _model(), opened.embedding
        )

    with _refusing():
        owner = video.organization_id, video.pk, frame, json.dumps(start, sort_keys=True)
        lock, refinement = _refinements.get(owner, video.source_key, begin)
        with lock:
            step = refinement.after(boundary.INPUTS.validate_python(inputs))
            region = refinement.region(_four(window)) if window else step.region
    rle = Rle.from_pixels(step.mask)
    return {
        "rle": rle.to_coco(),
        "box": rle.box,
        "area": rle.area,
        "heat": {"window": step.heat_window, "url": _heat_url(step.heat)},
        "region": region and {name: getattr(region, name) for name in ("window", "rings", "tolerance")},
        "pays": step.pays,
    }


def _four(numbers: Any) -> Any:
    return numbers and tuple(numbers)


def _start(
    box: Any = None, clicks: Any = (), polygon: Any = (), mask: Any = None, mask_box: Any = None
) -> boundary.Start:
    if mask is None:
        given = tuple(boundary.Click(tuple(click["point"]), click["inside"]) for click in clicks)
        return boundary.Prompt(_four(box), given, tuple(map(tuple, polygon)))
    pixels = np.ascontiguousarray(Rle.from_coco(mask).pixels())
    return boundary.Carried(pixels, _four(mask_box), _four(box)) if mask_box else boundary.Existing(pixels)


def _heat_url(heat: NDArray[np.uint8]) -> str:
    """One colour at a few opacities, which packs into a few kilobytes."""
    image = Image.fromarray(heat)
    image = image.reduce(-(-max(image.size) // HEAT_SIDE)).point(lambda value: value * HEAT_LEVELS // 256)
    image.putpalette(HEAT_COLOR * HEAT_LEVELS)
    opacities = np.linspace(0, 255, HEAT_LEVELS).astype(np.uint8).tobytes()
    image.save(file := io.BytesIO(), "PNG", transparency=opacities, compress_level=3)
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
