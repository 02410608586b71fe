"""A frame's number and time mean the same in the index, in reads and in the playable copy."""

import io
from fractions import Fraction
from functools import cache

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.workers.video.footage import (
    CountingFile,
    clips_of,
    encode,
    inspected,
    number_in,
    numbered,
    restamp,
)
from workers.video import FrameIndex, read_frames, write_playable_copy

COUNT = 240
PICTURES = [numbered(number) for number in range(COUNT)]
STEADY = np.arange(COUNT) / 25
UNEVEN_MS = np.cumsum([0, *np.random.default_rng(0).choice([10, 33, 40, 400], COUNT - 1)])
B_FRAMES = {"x264-params": "keyint=20:scenecut=0:bframes=3:b-adapt=0"}
OPEN_GOP = {"x264-params": "keyint=20:scenecut=0:bframes=3:b-adapt=0:open-gop=1"}
NO_B_FRAMES = {"g": "20", "bf": "0"}
OLD_B_FRAMES = {"g": "15", "bf": "2"}


def paired(packet):
    frame = round(packet.pts * packet.time_base * 25)
    return (int((frame - frame % 2) / 25 / packet.time_base),) * 2


def joined_recordings():
    halves = (encode(half, "mpegts", options=B_FRAMES) for half in (PICTURES[:120], PICTURES[120:]))
    return io.BytesIO(b"".join(half.getvalue() for half in halves))


FORMS = {
    "29.97 fps": (
        lambda: encode(PICTURES, rate=Fraction(30000, 1001), options=B_FRAMES),
        STEADY * 25 * 1.001 / 30,
    ),
    "variable rate": (lambda: encode(PICTURES, stamps=UNEVEN_MS, options=B_FRAMES), UNEVEN_MS / 1000),
    "variable rate mkv": (
        lambda: encode(PICTURES, "matroska", stamps=UNEVEN_MS, options=B_FRAMES),
        UNEVEN_MS / 1000,
    ),
    "open gop": (lambda: encode(PICTURES, options=OPEN_GOP), STEADY),
    "open gop ts": (lambda: encode(PICTURES, "mpegts", options=OPEN_GOP), STEADY),
    "gradual refresh": (
        lambda: encode(PICTURES, options={"x264-params": "keyint=20:intra-refresh=1:bframes=0"}),
        STEADY,
    ),
    "late start": (lambda: encode(PICTURES, stamps=5000 + np.arange(COUNT) * 40, options=B_FRAMES), STEADY),
    "fragmented": (
        lambda: encode(PICTURES, options=B_FRAMES, muxing={"movflags": "frag_keyframe+empty_moov"}),
        STEADY,
    ),
    "duplicate stamps": (
        lambda: restamp(encode(PICTURES, options=NO_B_FRAMES), "matroska", paired),
        np.arange(COUNT) // 2 * 2 / 25,
    ),
    "stamps in stored order": (
        lambda: restamp(encode(PICTURES, options=B_FRAMES), "mp4", lambda p: (p.dts + 1024,) * 2),
        STEADY,
    ),
    "clock restart": (joined_recordings, STEADY),
    "no stamps": (lambda: encode(PICTURES, "h264", options=B_FRAMES), STEADY),
    "flv": (lambda: encode(PICTURES, "flv", options=B_FRAMES), STEADY),
    "h264 avi": (lambda: encode(PICTURES, "avi", options=B_FRAMES), STEADY),
    "mpeg4 avi": (lambda: encode(PICTURES, "avi", "mpeg4", options=OLD_B_FRAMES), STEADY),
    "mpeg2 program": (lambda: encode(PICTURES, "vob", "mpeg2video", options=OLD_B_FRAMES), STEADY),
    "wmv": (lambda: encode(PICTURES, "asf", "wmv2"), STEADY),
    "hevc": (
        lambda: encode(
            PICTURES,
            codec="libx265",
            options={"preset": "ultrafast", "x265-params": "keyint=20:log-level=none:pools=1"},
        ),
        STEADY,
    ),
    "vp9": (
        lambda: encode(
            PICTURES, "webm", "libvpx-vp9", options={"g": "20", "deadline": "realtime", "cpu-used": "8"}
        ),
        STEADY,
    ),
}


@cache
def made(form):
    file = FORMS[form][0]()
    return file, FrameIndex.from_bytes(inspected(file).index.to_bytes())


@pytest.mark.parametrize("form", FORMS)
def test_the_index_has_every_frame_at_its_own_time(form):
    file, index = made(form)
    assert [index.seconds(n) for n in range(index.frame_count)] == pytest.approx(FORMS[form][1], abs=1e-4)
    assert inspected(file).warning == ""


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=12)
@given(frames=st.lists(st.integers(0, COUNT - 1), min_size=1, max_size=6).map(sorted))
def test_reading_gives_exactly_the_frames_asked_for(form, frames):
    assert [number_in(p) for p in read_frames(*made(form), frames, short_side=None)] == frames


@pytest.mark.parametrize("form", FORMS)
def test_a_clip_holds_the_pictures_of_its_frames(form):
    file, index = made(form)
    for clip in clips_of(file):
        assert [number_in(picture) for picture in clip.pictures] == clip.frames
        assert np.array_equal(list(read_frames(file, index, clip.frames, short_side=256)), clip.pictures)


@pytest.mark.parametrize("form", FORMS)
def test_the_playable_copy_shows_each_frame_at_its_time(form, tmp_path):
    write_playable_copy(*made(form), tmp_path / "copy.mp4", lambda _: None)
    with av.open(tmp_path / "copy.mp4") as copy:
        shown = [(number_in(frame.to_ndarray(format="rgb24")), frame.time) for frame in copy.decode(video=0)]
    assert [number for number, _ in shown] == list(range(COUNT))
    assert [time for _, time in shown] == pytest.approx(FORMS[form][1], abs=1e-4)


def test_frames_hidden_by_an_edit_list_are_not_counted():
    file = restamp(encode(PICTURES, options=B_FRAMES), "mp4", lambda p: (p.pts - 7 * 512, p.dts - 7 * 512))
    index = inspected(file).index
    assert index.frame_count == COUNT - 7
    assert [number_in(p) for p in read_frames(file, index, [0, 100, 232], short_side=None)] == [7, 107, 239]


@pytest.mark.parametrize("container", ["mp4", "matroska", "mpegts", "avi"])
def test_a_late_frame_is_reached_without_reading_what_lies_before(container):
    noise = np.random.default_rng(0).integers(0, 255, (10, 48, 192, 3), np.uint8)
    pictures = [np.vstack([numbered(n)[:48], noise[n % 10]]) for n in range(1000)]
    options = {"preset": "ultrafast", "g": "10", "qp": "5"}
    file = CountingFile(encode(pictures, container, options=options).getvalue())
    index = inspected(file).index
    file.bytes_read = 0
    assert [number_in(p) for p in read_frames(file, index, [905], short_side=None)] == [905]
    assert file.bytes_read < len(file.getvalue()) / 3


@pytest.mark.parametrize("frames", [[-1], [COUNT], [5, 4]])
def test_frames_outside_the_video_or_out_of_order_are_refused(frames):
    with pytest.raises(ValueError, match="ascend"):
        list(read_frames(*made("open gop"), frames, short_side=None))
