import av
import numpy as np
import pytest

from tests.workers.video.footage import encode, inspected, shot
from workers.video import write_playable_copy

PICTURES = shot(0, 75, pan=1)


def copied(file, tmp_path, on_progress=lambda _: None):
    write_playable_copy(file, inspected(file).index, tmp_path / "copy.mp4", on_progress)
    return tmp_path / "copy.mp4"


@pytest.mark.parametrize(
    ("form", "playable"),
    [
        ({}, True),
        ({"prepare": lambda stream: stream.set_display_rotation(90)}, True),
        ({"prepare": lambda stream: stream.set_display_rotation(0, hflip=True)}, False),
        ({"container": "matroska"}, False),
        ({"codec": "mpeg4"}, False),
        ({"options": {"x264-params": "keyint=20:open-gop=1:b-adapt=0"}}, False),
        ({"options": {"x264-params": "keyint=20:intra-refresh=1"}}, False),
        ({"container": "mpegts"}, False),
        ({"pixel_format": "yuv444p"}, False),
        ({"pixel_format": "yuv420p10le"}, False),
        ({"stamps": 1000 + np.arange(75) * 40}, False),
        ({"sound": (0, np.zeros(48000, np.int16))}, False),
    ],
)
def test_only_what_all_browsers_show_on_our_clock_is_playable_and_every_copy_is(form, playable, tmp_path):
    file = encode(PICTURES, **form)
    assert inspected(file).playable == playable
    with copied(file, tmp_path).open("rb") as copy:
        assert inspected(copy).playable


def test_a_good_stream_in_the_wrong_container_is_not_encoded_again(tmp_path):
    def payloads(file):
        with av.open(file) as container:
            return [bytes(packet) for packet in container.demux(video=0)]

    file = encode(PICTURES, "matroska")
    copy = copied(file, tmp_path)
    file.seek(0)
    assert payloads(copy) == payloads(file)


def test_an_encoded_copy_is_small_quick_to_start_and_quick_to_seek(tmp_path):
    progress = []
    file = encode(shot(0, 9, size=(1600, 900)), "avi", "mjpeg", rate=3, pixel_format="yuvj420p")
    path = copied(file, tmp_path, progress.append)
    with av.open(path) as copy:
        frames = list(copy.decode(video=0))
    assert (frames[0].width, frames[0].height) == (1280, 720)
    assert [frame.time for frame in frames if frame.key_frame] == [0, 1, 2]
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    assert len(progress) > 5 and progress == sorted(progress) and progress[-1] == 1


@pytest.mark.parametrize("sound_start_s", [0, 2.5])
def test_sound_stays_in_step_with_the_picture(sound_start_s, tmp_path):
    """The picture starts at 2 s on the file's clock, and a beep at 3 s."""
    times = sound_start_s + np.arange(4 * 48000) / 48000
    beep = (20000 * np.sin(times * 6000) * (abs(times - 3.1) < 0.1)).astype(np.int16)
    file = encode(PICTURES, "matroska", stamps=2000 + np.arange(75) * 40, sound=(sound_start_s, beep))
    with av.open(copied(file, tmp_path)) as copy:
        assert copy.streams.audio[0].codec_context.name == "aac"
        loud = [frame.time for frame in copy.decode(audio=0) if abs(frame.to_ndarray()).max() > 0.2]
    assert (loud[0], loud[-1]) == pytest.approx((1.0, 1.2), abs=0.03)
