"""File names for exported frames. They are safe on Windows, macOS and Linux, and can be read back."""

import re
import unicodedata
from datetime import UTC

from labeling.exchange.formats.dataset import Footage

STEM_BYTES = 120
ENDING = re.compile(r"\.(?=\d*[a-z])[a-z0-9]{2,4}$", re.IGNORECASE)
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)
FRAME_NAME = re.compile(r"(?P<stem>.+)_f(?P<frame>\d{6,9})_t\d+ms(?:_\d{8}T\d{9}Z)?")


def without_ending(name: str) -> str:
    return ENDING.sub("", name)


def safe_stem(name: str) -> str:
    """Letters and digits of any script, `-` and `_`. A long name keeps its end, where names differ."""
    letters = (
        letter if letter == "-" or unicodedata.category(letter)[0] in "LNM" else "_"
        for letter in unicodedata.normalize("NFKC", without_ending(name))
    )
    stem = "".join(letters).encode()[-STEM_BYTES:].decode(errors="ignore").lstrip("_-") or "video"
    return f"{stem}_" if WINDOWS_DEVICE.match(stem) else stem


def marked_stem(name: str, sha256: str) -> str:
    """For a video whose `safe_stem` is also another's."""
    return f"{safe_stem(name)}-{sha256[:12]}"


def frame_name(footage: Footage, frame: int) -> str:
    """Such as line-3_f001234_t41133ms_20260302T081541133Z, with no ending."""
    name = f"{footage.stem}_f{frame:06d}_t{round(footage.times[frame] * 1000)}ms"
    if moment := footage.wall_clock(frame):
        name += f"_{moment.astimezone(UTC):%Y%m%dT%H%M%S}{moment.microsecond // 1000:03d}Z"
    return name


def image_paths(footage: Footage) -> dict[int, str]:
    return {frame: f"images/{footage.split}/{frame_name(footage, frame)}.jpg" for frame in footage.frames}
