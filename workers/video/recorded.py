"""When a file says that it was recorded."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import BinaryIO

from PIL import ExifTags, Image

from workers.video.container import open_container
from workers.video.pictures import FORMATS

# The first has the camera's own offset.
TAGS = ("com.apple.quicktime.creationdate", "creation_time")
# A camera whose clock was never set counts from 1904 or 1970.
FIRST_YEAR = 1971


def video_start(source: BinaryIO) -> datetime | None:
    with open_container(source) as container:
        tags = {name.lower(): text for name, text in container.metadata.items()}
    return next(filter(None, (_moment(tags.get(name, "")) for name in TAGS)), None)


def picture_start(source: BinaryIO) -> datetime | None:
    source.seek(0)
    with suppress(OSError, ValueError, SyntaxError), Image.open(source, formats=FORMATS) as image:
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
        taken = str(tags.get(ExifTags.Base.DateTimeOriginal, "")).strip("\0 ").replace(":", "-", 2)
        return _moment(taken + str(tags.get(ExifTags.Base.OffsetTimeOriginal, "")).strip("\0 :"))
    return None


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(text)).year >= FIRST_YEAR:
            return moment.replace(tzinfo=moment.tzinfo or UTC)
    return None
