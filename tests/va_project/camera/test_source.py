import time
from itertools import islice, pairwise

import numpy as np
import pytest

from tests.va_project.camera.sources import PASSWORD, HttpCamera
from tests.workers.video.footage import encode, number_in, numbered
from va_project.cli.camera import source
from va_project.cli.camera.source import Source, SourceTrouble
from va_project.cli.client import Failure
from workers.video.pictures import jpeg


def unexpected():
    raise AssertionError("It fell behind.")


@pytest.fixture(scope="module")
def camera():
    with HttpCamera(jpeg(numbered(77), quality=90)) as server:
        yield server
        server.shutdown()


def number_of(shot):
    return number_in(shot.frame.to_ndarray(format="rgb24"))


def test_a_file_is_played_by_its_own_stamps_and_never_early(tmp_path):
    stamps = [0, 30, 100, 110, 200, 290, 300, 400]
    (path := tmp_path / "a:b.mp4").write_bytes(encode([*map(numbered, range(8))], stamps=stamps).getvalue())
    shots = [(shot, time.monotonic()) for shot in Source(str(path), None, lambda: None).shots()]
    assert [number_of(shot) for shot, _ in shots] == list(range(8))
    assert [1000 * (shot.time_s - shots[0][0].time_s) for shot, _ in shots] == pytest.approx(stamps, abs=0.01)
    assert all(given >= shot.moment for shot, given in shots)


def test_a_reader_that_falls_behind_says_so_and_skips_to_a_fresh_keyframe(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_LAG_S", 0.3)
    options = {"g": "10", "bf": "0", "sc_threshold": "0"}
    (path := tmp_path / "a.mp4").write_bytes(encode([*map(numbered, range(60))], options=options).getvalue())
    complaints, numbers = [], []
    for shot in Source(str(path), None, lambda: complaints.append(1)).shots():
        numbers.append(number_of(shot))
        time.sleep(0.8 * (len(numbers) == 1))
    resumed = [after for before, after in pairwise(numbers) if after != before + 1]
    assert complaints and resumed[0] >= 20
    assert all(number % 10 == 0 for number in resumed)


def test_motion_jpeg_is_timed_by_its_arrival_and_not_by_the_rate_that_ffmpeg_assumes(camera):
    reader = Source(f"{camera.url}/stream", None, unexpected)
    shots = list(islice(reader.shots(), 12))
    assert reader.live and {number_of(shot) for shot in shots} == {77}
    assert np.diff([shot.time_s for shot in shots[2:]]).mean() > 0.06


def test_an_address_that_gives_one_picture_can_be_asked_again(camera):
    reader = Source(f"{camera.url}/still", None, unexpected)
    (first,), (second,) = reader.shots(), reader.shots()
    assert reader.live and number_of(second) == 77 and second.time_s > first.time_s


def test_a_device_is_read_through_its_format():
    shots = list(islice(Source("testsrc=size=96x64:rate=10,realtime", "lavfi", unexpected).shots(), 3))
    assert np.diff([shot.time_s for shot in shots]) == pytest.approx(0.1, abs=1e-5)


@pytest.mark.parametrize(
    ("address", "device_format", "cause"),
    [
        ("{url}/other?password={password}", None, "401"),
        ("rstp://viewer:{password}@127.0.0.1/line", None, "must start with"),
        ("viewer:{password}@127.0.0.1/line", None, "not a file"),
        ("0", "no-such-format", "no input format"),
        (__file__, None, "not a video"),
    ],
)
def test_a_source_that_cannot_be_read_names_the_cause_and_not_its_password(
    camera, address, device_format, cause
):
    with pytest.raises((Failure, SourceTrouble), match=cause) as caught:
        next(Source(address.format(url=camera.url, password=PASSWORD), device_format, unexpected).shots())
    assert PASSWORD not in str(caught.value)
