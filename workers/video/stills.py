"""A still picture as footage of one frame, so that everything that reads video reads it too."""

import io
from typing import BinaryIO

import av
from PIL import Image

from workers.video.container import UnreadableVideo
from workers.video.pictures import FORMATS, UnreadablePicture, read_picture

# One picture's end and the next one's start. A photo has a few, for its previews and depth maps.
JPEG_JOIN, MAX_JOINS = b"\xff\xd9\xff\xd8", 8
ANIMATED = ("WEBP", "PNG", "GIF", "AVIF")


def is_still(source: BinaryIO) -> bool:
    source.seek(0)
    head = source.read(16)
    Image.init()
    tests = (Image.OPEN[name][1] for name in FORMATS if name in Image.OPEN)
    return any(test(head) is True for test in tests if test)


def as_footage(source: BinaryIO, *, max_bytes: int, max_pixels: int) -> BinaryIO:
    """An uncompressed video of the upright picture, one second long."""
    source.seek(0)
    data = source.read(max_bytes + 1)
    if data.count(JPEG_JOIN) > MAX_JOINS:
        raise UnreadableVideo("The file is a bare stream of JPEG pictures, with no times. Convert it to MP4.")
    if len(data) > max_bytes:
        raise UnreadableVideo(f"The picture is past the limit of {max_bytes:,} bytes.")
    try:
        picture = read_picture(data, max_pixels=max_pixels)
    except UnreadablePicture as error:
        raise UnreadableVideo(str(error)) from error
    with Image.open(io.BytesIO(data), formats=FORMATS) as image:
        if image.format in ANIMATED and getattr(image, "is_animated", False):
            raise UnreadableVideo("This animated picture cannot be read as a video. Convert it to MP4.")
    footage = io.BytesIO()
    with av.open(footage, "w", format="nut") as output:
        stream = output.add_stream(
            "rawvideo", 1, width=picture.shape[1], height=picture.shape[0], pix_fmt="rgb24"
        )
        output.mux([*stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")), *stream.encode(None)])
    return footage
