import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from tests.workers.video.footage import texture
from workers.video import UnreadablePicture, read_picture


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def test_a_photo_taken_sideways_comes_out_upright():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    data = saved(Image.fromarray(texture(0)), "PNG", exif=exif)
    assert np.array_equal(read_picture(data, max_pixels=10**6), np.rot90(texture(0), -1))


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "expected"),
    [
        ("RGBA", (255, 0, 0, 128), "PNG", (255, 127, 127)),
        ("LA", (0, 0), "PNG", (255, 255, 255)),
        ("CMYK", (255, 0, 0, 0), "JPEG", (0, 255, 255)),
        ("I;16", 0x8080, "PNG", (128, 128, 128)),
        ("F", 0.5, "TIFF", (128, 128, 128)),
        ("RGB", (10, 200, 30), "GIF", (10, 200, 30)),
    ],
)
def test_every_kind_of_colour_becomes_rgb(mode, colour, kind, expected):
    picture = read_picture(saved(Image.new(mode, (16, 8), colour), kind), max_pixels=128)
    assert picture.shape == (8, 16, 3)
    assert picture[4, 4].tolist() == pytest.approx(expected, abs=2)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 5 5\n", "not a JPEG"),
        (saved(Image.fromarray(texture(0)), "JPEG")[:1500], "cut short"),
        (saved(Image.new("1", (2000, 2000)), "PNG"), "past the limit"),
    ],
    ids=["empty", "postscript", "truncated", "large"],
)
def test_an_unusable_picture_is_refused_with_the_cause(data, cause):
    with pytest.raises(UnreadablePicture, match=cause):
        read_picture(data, max_pixels=10**6)
