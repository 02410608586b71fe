import io

import pytest

from tests.workers.video.footage import clips_of, encode, inspected, shot
from workers.video import read_frames, write_playable_copy


class Away(Exception):
    pass


class Flaky(io.BytesIO):
    """Its read of the number `failing` fails."""

    failing, reads = None, 0

    def read(self, size=-1):
        self.reads += 1
        if self.reads == self.failing:
            raise Away
        return super().read(size)


@pytest.mark.parametrize("form", [("mp4", "libx264"), ("avi", "mpeg4"), ("mpegts", "libx264")])
def test_a_read_that_fails_is_never_taken_for_damage(form, tmp_path):
    content = encode(shot(1, 12, 9) + shot(2, 12, 9), *form, options={"b": "2M", "g": "8"}).getvalue()
    index = inspected(io.BytesIO(content)).index
    for use in (
        clips_of,
        lambda file: list(read_frames(file, index, [3, 20], short_side=None)),
        lambda file: write_playable_copy(file, index, tmp_path / "copy.mp4", lambda _: None),
    ):
        use(sound := Flaky(content))
        assert sound.reads
        for failing in range(1, sound.reads + 1):
            (file := Flaky(content)).failing = failing
            with pytest.raises(Away):
                use(file)
