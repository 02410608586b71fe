"""Taking in a camera's frames."""

import io
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from PIL import ExifTags, Image, UnidentifiedImageError
from rest_framework.exceptions import AuthenticationFailed

from labeling import storage
from labeling.errors import Refusal, TooLarge
from labeling.jobs.models import Queue
from models_registry.cameras import alerts, selectors, tokens
from models_registry.cameras.models import Camera, Frame, Watch
from models_registry.cameras.services import lock_camera

MIN_SIDE = 32
MAX_AGE_S = 30 * 24 * 3600
# A camera's clock has jumped if it gains this much on the server's between two frames.
JUMP_S = 60
MIN_STEP_S = 0.001
# The EXIF orientations that exchange width and height.
SIDEWAYS = (5, 6, 7, 8)


@dataclass(frozen=True)
class Push:
    run: str
    number: int
    elapsed_s: float
    age_s: float
    dropped: int
    behind: bool


def upright_size(picture: bytes) -> tuple[int, int]:
    """Refuses what is not a whole JPEG. Decoding at an eighth of the size shows that at little cost."""
    limit = settings.VA_CAMERA_MAX_PIXELS
    too_large = TooLarge("too_large", f"The frame is past the limit of {limit:,} pixels.")
    try:
        with Image.open(io.BytesIO(picture), formats=["JPEG"]) as image:
            width, height = image.size
            if width * height > limit:
                raise too_large
            if min(width, height) < MIN_SIDE:
                raise Refusal("too_small", f"A frame needs at least {MIN_SIDE} pixels a side.")
            image.draft("L", (1, 1))
            image.load()
            sideways = image.getexif().get(ExifTags.Base.Orientation) in SIDEWAYS
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise Refusal("not_a_jpeg", "The request's body is not a JPEG picture.") from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("damaged", "The JPEG picture is damaged or cut short.") from None
    return (height, width) if sideways else (width, height)


def step_s(camera: Camera, push: Push, captured_at: datetime) -> float | None:
    """The time since the camera's newest frame, or None if this one is older than that."""
    if camera.captured_at is None:
        return 0.0
    by_server = (captured_at - camera.captured_at).total_seconds()
    if push.run != camera.run:
        return max(by_server, MIN_STEP_S) if by_server > 0 else None
    if push.number <= camera.number:
        return None
    by_camera = push.elapsed_s - camera.elapsed_s
    return max(by_camera if 0 < by_camera < by_server + JUMP_S else by_server, MIN_STEP_S)


def accept(
    *, camera: Camera, push: Push, picture: bytes, size: tuple[int, int], arrived_at: datetime
) -> bool:
    """Store a frame, unless it is a repeat. The lock makes a camera's frames commit in the order of their ids."""
    camera = lock_camera(camera.pk)
    if camera.deleted_at:
        raise AuthenticationFailed(tokens.REFUSAL)
    if camera.frames.filter(run=push.run, number=push.number).exists():
        return False
    captured_at = arrived_at - timedelta(seconds=min(max(push.age_s, 0), MAX_AGE_S))
    if (step := step_s(camera, push, captured_at)) is None:
        camera.late += 1
    else:
        camera.run, camera.number, camera.elapsed_s = push.run, push.number, push.elapsed_s
        camera.time_s += step
        camera.captured_at = captured_at
    frame = camera.frames.create(
        run=push.run,
        number=push.number,
        time_s=None if step is None else camera.time_s,
        captured_at=captured_at,
        received_at=timezone.now(),
        size=len(picture),
        width=size[0],
        height=size[1],
    )
    storage.put(camera.frame_key(frame.pk), picture, "image/jpeg")
    _note_arrival(camera, frame, push)
    # If Redis is down the frame is safe all the same, and the next one or the camera's check wakes a worker.
    transaction.on_commit(lambda: wake(camera), robust=True)
    return True


def _note_arrival(camera: Camera, frame: Frame, push: Push) -> None:
    camera.heard_at, camera.trouble = frame.received_at, ""
    camera.received += 1
    camera.dropped += push.dropped
    if push.behind:
        camera.behind_at = frame.received_at
    if camera.silent:
        alerts.end_silence(camera=camera)
    camera.save()


def wake(camera: Camera) -> None:
    """The message names no frame, so a lost or repeated one does no harm."""
    current_app.send_task(
        "watch_camera",
        args=[camera.organization_id, camera.pk],
        queue=Queue.INTERACTIVE,
        ignore_result=True,
        retry=False,
        expires=10,
    )


def pace_of(camera: Camera) -> dict[str, Any]:
    through, interval_s = Watch.objects.values_list("through", "interval_s").get(camera=camera)
    oldest = selectors.waiting_frames(camera.pk, through).values_list("received_at", flat=True).first()
    lag = selectors.lag_s(oldest)
    return {
        "camera": camera.name,
        "interval_s": interval_s,
        "lag_s": lag,
        "overloaded": lag > selectors.OVERLOADED_AFTER_S,
        "max_bytes": settings.VA_CAMERA_MAX_BYTES,
        "max_pixels": settings.VA_CAMERA_MAX_PIXELS,
    }
