import cv2
import numpy as np
import pytest

from tests.workers.video.footage import assert_tiled, clips_of, cuts_of, encode, inspected, shot, texture
from workers.video import analyse, plan_segments


def mixed(a, b, shares):
    return [cv2.addWeighted(x, 1 - share, y, share, 0) for x, y, share in zip(a, b, shares, strict=True)]


def test_the_cuts_in_real_footage_are_found_to_within_a_frame(data):
    with (data / "footage/bikes.mp4").open("rb") as file:
        assert [clip.start_frame for clip in clips_of(file)] == pytest.approx(
            [0, 30, 76, 137, 187, 242], abs=1
        )


@pytest.mark.parametrize("name", ["rabbit320", "car-detection", "bottle-detection"])
def test_a_real_single_take_has_no_cuts(data, name):
    with (data / f"footage/{name}.mp4").open("rb") as file:
        assert cuts_of(file) == []


@pytest.mark.parametrize(("rate", "pan"), [(25, 0), (25, 3), (3, 12), (60, 1)])
def test_cuts_are_found_at_any_frame_rate(rate, pan):
    lengths = [2 * rate, rate, 3 * rate, 2]
    pictures = [picture for seed, count in enumerate(lengths) for picture in shot(seed, count, pan)]
    assert cuts_of(encode(pictures, rate=rate)) == [2 * rate, 3 * rate, 6 * rate]


def test_cuts_are_found_between_black_bars():
    upright = shot(0, 30, 1, (54, 96)) + shot(1, 30, 1, (54, 96))
    assert cuts_of(encode([np.pad(picture, ((0, 0), (58, 58), (0, 0))) for picture in upright])) == [30]


@pytest.mark.parametrize("pan", [0, 2])
@pytest.mark.parametrize(("frames", "light"), [(1, 90), (3, 90), (1, 255), (4, 255)])
def test_a_flash_is_no_cut(frames, light, pan):
    pictures = shot(0, 75, pan)
    pictures[40 : 40 + frames] = [cv2.add(picture, (light,) * 3) for picture in pictures[40 : 40 + frames]]
    assert cuts_of(encode(pictures)) == []


def test_a_sudden_pan_and_a_zoom_are_no_cuts():
    scene = texture(0, (900, 96))
    lefts = np.cumsum([0] * 30 + [20] * 25 + [0] * 20)
    panned = [scene[:, left : left + 160].copy() for left in lefts]
    zoomed = [
        cv2.warpAffine(panned[-1], cv2.getRotationMatrix2D((80, 48), 0, 1.04**n), (160, 96))
        for n in range(30)
    ]
    assert cuts_of(encode(panned + zoomed)) == []


@pytest.mark.parametrize(
    ("rate", "seconds", "pan"), [(25, 0.4, 0), (25, 1, 0), (25, 1, 1), (25, 2, 0), (3, 1, 0)]
)
def test_a_dissolve_is_one_cut_within_it(rate, seconds, pan):
    shares = np.clip((np.arange(6 * rate) / rate - 3) / seconds + 0.5, 0, 1)
    pictures = mixed(shot(0, 6 * rate, pan), shot(1, 6 * rate, pan), shares)
    assert cuts_of(encode(pictures, rate=rate)) == [pytest.approx(3 * rate, abs=seconds * rate / 2)]


def test_a_fade_through_black_is_one_cut_and_black_is_not_sampled():
    darkness = np.clip(1.2 - abs(np.arange(150) - 75) / 15, 0, 1)
    clips = clips_of(
        encode(mixed(shot(0, 75) + shot(1, 75), np.zeros((150, 96, 160, 3), np.uint8), darkness))
    )
    assert [clip.start_frame for clip in clips] == [0, pytest.approx(75, abs=8)]
    assert all(picture.mean() > 50 for clip in clips for picture in clip.pictures)


@pytest.mark.parametrize("border", [48, 49, 50, 51, 52, 75, 76, 77])
def test_a_border_neither_loses_nor_adds_a_cut(border):
    """There is a cut at frame 50 and a flash at 76."""
    pictures = shot(0, 50, 1) + shot(1, 60, 1)
    pictures[76] = cv2.add(pictures[76], (255,) * 3)
    file = encode(pictures)
    index = inspected(file).index
    clips = [clip for part in (range(border), range(border, 110)) for clip in analyse(file, index, part)]
    assert_tiled(clips, range(110))
    assert [clip.start_frame for clip in clips if clip.after_cut] == [50]


def test_long_video_is_planned_in_segments_whose_borders_leave_no_slivers():
    """Keyframes come every 2 s, and five in six of them have a cut just before or after."""
    starts = [0, *(n * 10 + (1 if n % 2 else -1) for n in range(1, 150) if n % 6)]
    counts = np.diff([*starts, 1500])
    pictures = [picture for seed, count in enumerate(counts) for picture in shot(seed, count, size=(96, 48))]
    file = encode(pictures, rate=5, options={"x264-params": "keyint=10:scenecut=0"})
    lengths_s = [len(segment) / 5 for segment in plan_segments(inspected(file).index)]
    assert (
        lengths_s[0] <= 35 and all(60 <= length <= 120 for length in lengths_s[1:-1]) and len(lengths_s) > 3
    )
    clips = clips_of(file)
    assert_tiled(clips, range(1500))
    assert [clip.start_frame for clip in clips if clip.after_cut] == starts[1:]
    assert min(clip.end_s - clip.start_s for clip in clips) > 1
