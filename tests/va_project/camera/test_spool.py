import pytest

from va_project.cli.camera.spool import Spool, Stamp
from va_project.cli.client import Failure


def add(spool, *numbers):
    return [spool.add(Stamp("run", number, 0, 0, 0), bytes([number, 10]) * 500) for number in numbers]


def emptied(spool):
    numbers = []
    while waiting := spool.oldest(0):
        assert waiting.picture == bytes([waiting.stamp.number, 10]) * 500
        numbers.append(waiting.stamp.number)
        spool.remove(waiting.path)
    return numbers


def test_a_full_spool_gives_up_its_oldest_frames_but_not_the_one_being_sent(tmp_path):
    spool = Spool(tmp_path, 3500)
    add(spool, 0)
    spool.oldest(0)
    assert add(spool, 1, 2, 3, 4) == [True, True, False, False]
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 3500
    assert (emptied(spool), spool.dropped) == ([0, 3, 4], 2)


def test_the_next_run_finds_the_frames_in_order_and_steps_over_a_damaged_one(tmp_path):
    first = Spool(tmp_path, 10**6)
    add(first, *range(12))
    with pytest.raises(Failure, match="already running"):
        Spool(tmp_path, 10**6)
    del first
    sorted(tmp_path.glob("*.frame"))[3].write_bytes(b'{"run": "r')
    second = Spool(tmp_path, 10**6)
    add(second, 12)
    assert (emptied(second), second.dropped) == ([0, 1, 2, *range(4, 13)], 1)
