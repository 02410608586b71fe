import csv
import io
import wave

import av
import numpy as np
import pytest
from PIL import Image

from tests.workers.video.footage import assert_tiled, clips_of, encode, inspected, number_in, numbered
from workers.video import UnreadableVideo, read_frames, write_playable_copy

PICTURES = [numbered(number) for number in range(200)]
FAST_START = {"movflags": "frag_keyframe+empty_moov"}


def sound():
    file = io.BytesIO()
    with wave.open(file, "w") as output:
        output.setparams((1, 2, 8000, 0, "NONE", ""))
        output.writeframes(bytes(16000))
    return file.getvalue()


def still(kind):
    file = io.BytesIO()
    Image.fromarray(PICTURES[0]).save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"Dear colleague,\n" * 200, "not a video"),
        (lambda: np.random.default_rng(0).bytes(100_000), "not a video"),
        (sound, "audio only"),
        (lambda: still("JPEG"), "still picture"),
        (lambda: still("PNG"), "still picture"),
        (lambda: still("GIF"), "still picture"),
        (lambda: encode(PICTURES[:1]).getvalue(), "still picture"),
        (lambda: encode(PICTURES).getvalue()[:5000], "cut short"),
        (lambda: encode(PICTURES[:9], "avi", "mpeg4").getvalue().replace(b"FMP4", b"QQQQ"), "no decoder"),
    ],
)
def test_a_file_that_is_no_usable_video_is_refused_with_the_cause(content, cause):
    with pytest.raises(UnreadableVideo, match=cause):
        inspected(io.BytesIO(content()))


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile other.ts\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n"],
)
def test_a_playlist_does_not_open_the_file_it_names(playlist, tmp_path, monkeypatch):
    (tmp_path / "other.ts").write_bytes(encode(PICTURES[:25], "mpegts").getvalue())
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UnreadableVideo, match="playlist"):
        inspected(io.BytesIO(playlist.encode()))


@pytest.mark.parametrize("container", ["mp4", "mpegts"])
def test_limits_refuse_only_what_is_past_them(container):
    file = encode(PICTURES, container)
    assert inspected(file, max_pixels=192 * 96, max_duration_s=8).frame_count == 200
    with pytest.raises(UnreadableVideo, match="192 x 96, past the limit"):
        inspected(file, max_pixels=192 * 96 - 1)
    with pytest.raises(UnreadableVideo, match=r"longer than the limit of 5\.0 s"):
        inspected(file, max_duration_s=5)


def test_a_storage_failure_is_not_blamed_on_the_file():
    class Failing(io.BytesIO):
        def read(self, size=-1):
            if self.tell() > 40_000:
                raise ConnectionError
            return super().read(size)

    with pytest.raises(ConnectionError):
        inspected(Failing(encode(PICTURES, "matroska", options={"qp": "1", "g": "2"}).getvalue()))


def with_index_first(tmp_path):
    file = encode(PICTURES, "matroska", options={"g": "20"})
    write_playable_copy(file, inspected(file).index, tmp_path / "whole.mp4", lambda _: None)
    return io.BytesIO((tmp_path / "whole.mp4").read_bytes())


@pytest.mark.parametrize(
    "make",
    [
        with_index_first,
        lambda _: encode(PICTURES, options={"g": "20"}, muxing=FAST_START),
        lambda _: encode(PICTURES, "matroska", options={"g": "20"}),
        lambda _: encode(PICTURES, "mpegts", options={"g": "20"}),
        lambda _: encode(PICTURES, "flv", options={"g": "20"}),
        lambda _: encode(PICTURES, "avi", "mpeg4"),
    ],
    ids=["mp4", "fragmented", "mkv", "ts", "flv", "avi"],
)
def test_a_truncated_file_says_how_much_could_be_read(make, tmp_path):
    whole = make(tmp_path).getvalue()
    file = io.BytesIO(whole[: len(whole) * 55 // 100 | 1])
    found = inspected(file)
    assert 60 < found.frame_count < 140
    assert f"cut short: {found.frame_count} frames could be read" in found.warning
    assert not found.playable
    assert [number_in(p) for p in read_frames(file, found.index, [0, 55], short_side=None)] == [0, 55]
    assert_tiled(clips_of(file), range(found.frame_count))
    write_playable_copy(file, found.index, tmp_path / "copy.mp4", lambda _: None)
    with av.open(tmp_path / "copy.mp4") as copy:
        assert len(list(copy.decode(video=0))) == found.frame_count


@pytest.mark.parametrize("container", ["mp4", "matroska", "mpegts"])
def test_damage_in_the_middle_does_not_lose_the_rest(container):
    muxing = {"cluster_time_limit": "500"} if container == "matroska" else {}
    data = bytearray(encode(PICTURES, container, options={"g": "20"}, muxing=muxing).getvalue())
    data[len(data) * 4 // 10 : len(data) // 2] = bytes(len(data) // 2 - len(data) * 4 // 10)
    file = io.BytesIO(data)
    found = inspected(file)
    assert "damaged" in found.warning
    assert found.duration_s == pytest.approx(8)
    assert number_in(*read_frames(file, found.index, [found.frame_count - 1], short_side=None)) == 199
    assert_tiled(clips_of(file), range(found.frame_count))


def test_every_awkward_form_gives_its_size_and_frame_count(data):
    with (data / "video-forms/expected.csv").open() as table:
        rows = list(csv.DictReader(table))
    assert rows
    for row in rows:
        with (data / "video-forms" / row["file"]).open("rb") as file:
            if row["frame_count"] == "0":
                with pytest.raises(UnreadableVideo, match="audio only"):
                    inspected(file)
                continue
            found = inspected(file)
            expected = [int(row[name]) for name in ("width", "height", "frame_count")]
            assert [found.width, found.height, found.frame_count, found.warning] == [*expected, ""], row[
                "file"
            ]
            last_s = float(row["last_pts_s"]) - float(row["first_pts_s"])
            assert found.index.seconds(found.frame_count - 1) == pytest.approx(last_s, abs=1e-3), row["file"]
            (picture,) = read_frames(file, found.index, [found.frame_count - 1], short_side=None)
            assert picture.shape == (found.height, found.width, 3)
