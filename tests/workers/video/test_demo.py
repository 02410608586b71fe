from collections import Counter

from tests.workers.video.footage import clips_of, inspected
from workers.video.demo import demo_truth, write_demo


def test_the_demo_plays_in_browsers_and_its_clips_are_the_shots_it_declares(tmp_path):
    found = []
    for path in write_demo(tmp_path / "demo"):
        with path.open("rb") as file:
            assert inspected(file).playable
            found += [(path.name, clip.start_s, clip.end_s) for clip in clips_of(file)]
    assert found == [(shot.video, shot.start_s, shot.end_s) for shot in demo_truth()]


def test_every_subject_is_in_enough_videos_to_cross_validate():
    appearances = Counter(subject for subject, _ in {(shot.subject, shot.video) for shot in demo_truth()})
    assert min(appearances.values()) >= 5
