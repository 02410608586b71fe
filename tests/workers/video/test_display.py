from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from tests.workers.video.footage import encode, inspected, texture
from workers.video import read_frames, write_playable_copy
from workers.video.display import Display, Renderer

SCENE = cv2.GaussianBlur(texture(1), (0, 0), 3)


def first_picture(file, short_side=None):
    return next(read_frames(file, inspected(file).index, [0], short_side=short_side))


def copy_of(file, tmp_path):
    write_playable_copy(file, inspected(file).index, tmp_path / "copy.mp4", lambda _: None)
    with (tmp_path / "copy.mp4").open("rb") as copy:
        return first_picture(copy)


def assert_alike(picture, expected):
    assert picture.shape == expected.shape
    assert np.abs(picture.astype(int) - expected).mean() < 8


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotated_and_mirrored_video_comes_out_upright(turns, mirrored, tmp_path):
    file = encode([SCENE] * 2, "mov", prepare=lambda s: s.set_display_rotation(90 * turns, hflip=mirrored))
    expected = np.rot90(SCENE, turns)[:, :: -1 if mirrored else 1]
    assert_alike(first_picture(file), expected)
    assert_alike(copy_of(file, tmp_path), expected)


def test_wide_pixels_are_made_square_before_turning(tmp_path):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)
        stream.set_display_rotation(90)

    file = encode([SCENE] * 2, "mov", prepare=prepare)
    expected = np.rot90(cv2.resize(SCENE, (320, 96)))
    assert_alike(first_picture(file), expected)
    assert_alike(copy_of(file, tmp_path), expected)


@pytest.mark.parametrize(("short_side", "shape"), [(48, (48, 80, 3)), (256, (96, 160, 3))])
def test_pictures_are_reduced_but_never_enlarged(short_side, shape):
    assert first_picture(encode([SCENE] * 2), short_side).shape == shape


def test_interlaced_video_shows_no_combing():
    combed = np.zeros((96, 160, 3), np.uint8)
    combed[0::2, :80] = combed[1::2, 80:] = 255
    file = encode([combed] * 2, options={"flags": "+ildct+ilme", "x264-params": "tff=1", "qp": "5"})
    assert np.abs(np.diff(first_picture(file).astype(int), axis=0)).max() < 30
    assert not inspected(file).playable


def flat_frame(yuv, bits=8, **tags):
    frame = av.VideoFrame(64, 32, "yuv420p" if bits == 8 else "yuv420p10le")
    for plane, level in zip(frame.planes, yuv, strict=True):
        kind = np.dtype(np.uint8 if bits == 8 else np.uint16)
        plane.update(np.full(plane.buffer_size // kind.itemsize, level, kind))
    for name, value in tags.items():
        setattr(frame, name, value)
    return frame


def colour_of(frame, size=(64, 32)):
    return Renderer(Display(64, 32, False, False, False), size).rgb(frame)[4, 4].astype(int)


@pytest.mark.parametrize(
    ("yuv", "tags"),
    [
        ((51, 109, 212), {"colorspace": 1, "color_range": 1}),
        ((65, 100, 212), {"colorspace": 6, "color_range": 1}),
        ((57, 96, 224), {"colorspace": 5, "color_range": 2}),
        ((65, 100, 212), {"colorspace": 3, "color_trc": 3, "color_primaries": 3}),
    ],
    ids=["bt709", "bt601", "full range", "reserved tags"],
)
def test_the_red_of_standard_colour_bars_is_red_in_every_matrix_and_range(yuv, tags):
    assert colour_of(flat_frame(yuv, **tags)) == pytest.approx([191, 0, 0], abs=4)


@pytest.mark.parametrize("size", [(64, 32), (32, 16)])
@pytest.mark.parametrize(
    ("transfer", "grey", "white"), [(18, 0.38, 0.75), (16, 0.38, 0.58)], ids=["hlg", "pq"]
)
def test_hdr_reference_levels_land_on_sdr_levels(transfer, grey, white, size):
    """The signal levels of an 18% grey card and of diffuse white are ITU-R BT.2408's."""
    tags = {"color_trc": transfer, "color_primaries": 9, "colorspace": 9, "color_range": 1}
    black, grey, white, peak = (
        colour_of(flat_frame((64 + 876 * signal, 512, 512), 10, **tags), size)
        for signal in (0, grey, white, 1)
    )
    assert black == pytest.approx([0] * 3, abs=2)
    assert grey == pytest.approx([115] * 3, abs=12)
    assert white == pytest.approx([235] * 3, abs=8)
    assert (peak > white + 8).all()
