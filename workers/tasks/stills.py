"""An upload may be a video or a still picture."""

from datetime import datetime
from typing import BinaryIO

from django.conf import settings

from workers import video as reading
from workers.video.recorded import picture_start, video_start
from workers.video.stills import as_footage, is_still


def footage(source: BinaryIO) -> BinaryIO:
    return as_footage(
        source, max_bytes=settings.VA_MAX_PICTURE_BYTES, max_pixels=settings.VA_MAX_PICTURE_PIXELS
    )


def inspect(source: BinaryIO, *, known: bool) -> tuple[reading.Inspection, bool, datetime | None]:
    """Also whether it is a still, and when it was recorded. A still that is `known` comes as footage already."""
    if known:
        return _inspect_still(source), True, None
    try:
        found = reading.inspect(
            source, max_pixels=settings.VA_MAX_VIDEO_PIXELS, max_duration_s=settings.VA_MAX_VIDEO_SECONDS
        )
    except reading.UnreadableVideo:
        # Tried second, since an animated PNG or GIF is a video.
        if not is_still(source):
            raise
        return _inspect_still(footage(source)), True, picture_start(source)
    return found, False, video_start(source)


def _inspect_still(source: BinaryIO) -> reading.Inspection:
    return reading.inspect(source, max_pixels=settings.VA_MAX_PICTURE_PIXELS, max_duration_s=2, still=True)
