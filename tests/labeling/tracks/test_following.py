"""What becomes of the tracker's answers. Its job is held back here, so that the tests can answer for it."""

from datetime import timedelta

import numpy as np
import pytest
from django.test import override_settings

from labeling.catalog.models import Video
from labeling.jobs import services as jobs
from labeling.jobs.models import Job, JobStatus
from labeling.tracks import following, job_kinds
from labeling.tracks.models import Track
from labeling.tracks.state import Keyframe, State
from tests.labeling.tracks.scenes import leftward, rightward
from workers.tasks.following import _objects


@pytest.fixture
def held(scene):
    with scene.team.scope():
        return jobs.enqueue(
            job_kinds.FOLLOW, project_id=scene.project, delay=timedelta(hours=1), video=scene.video
        )


def waiting(scene, track):
    with scene.team.scope():
        return following.waiting_stretches(Track.objects.get(pk=track["id"]).state, 80)


def answer(scene, job, stretches, stop="limit", most=80):
    found = {}
    for stretch in stretches:
        frames = np.arange(stretch.start, stretch.stop)[:most]
        found[stretch] = following.Found(
            frames, np.tile([1, 2, 3, 4, 0.5], (len(frames), 1)), stop, stop == "exit"
        )
    with scene.team.scope():
        following.save_found(video=Video.objects.get(pk=scene.video), job=job, found={"a": found}, errors={})


def test_waiting_tracks_share_one_job(scene, held):
    tracks = [scene.along("a", rightward, 30, follow=True), scene.along("b", leftward, 20, follow=True)]
    scene.team.hurry("follow_tracks")
    assert [scene.current(track)["source"] for track in tracks] == ["tracker"] * 2
    with scene.team.scope():
        assert Job.objects.filter(kind="follow_tracks").count() == 1


def test_an_answer_beside_a_box_that_has_moved_since_is_discarded_and_redone(scene, held):
    track = scene.along("a", rightward, 10, 30, follow=True)
    asked = waiting(scene, track)
    scene.draw("a", {10: rightward(10), 30: [*rightward(30)[:3], 33]}, track["revision"], follow=True)
    answer(scene, held, asked)
    scene.tracked(track)
    assert [frame for frame, box in scene.boxes(track).items() if box == [1, 2, 3, 4]] == list(range(10))
    assert scene.placed(track)[20]["origin"] == "tracked"


@pytest.mark.parametrize(("stop", "spans"), [("exit", [[0, 6], [60, 66]]), ("lost", [[0, 40], [60, 66]])])
def test_an_object_that_left_is_not_interpolated_up_to_its_outside_keyframe(scene, held, stop, spans):
    boxes = {0: rightward(0), 40: {"box": rightward(40), "outside": True}, 60: rightward(60)}
    track = scene.draw("a", boxes, follow=True)
    answer(scene, held, waiting(scene, track), stop, most=5)
    assert (scene.current(track)["spans"], scene.current(track)["stops"]) == (spans, ["", stop])
    assert list(scene.boxes(track)) == [frame for span in spans for frame in range(*span)]


def test_a_failure_keeps_the_drawn_box_and_the_video_and_can_be_retried(scene, held):
    track = scene.along("a", rightward, 30, follow=True)
    with scene.team.scope():
        jobs.stop(job=held, status=JobStatus.FAILED, error="The decoder stopped.")
    assert (scene.tracked(track)["tracking_error"], list(scene.boxes(track))) == (
        "The decoder stopped.",
        [30],
    )
    assert scene.team.viewer.get(scene.path)["status"] == "ready"
    scene.team.annotator.post(f"tracks/{track['id']}/retry/")
    assert (scene.tracked(track)["tracking_error"], 31 in scene.boxes(track)) == ("", True)


@override_settings(VA_MAX_TRACKED_FRAMES=100)
def test_a_box_is_carried_no_further_than_the_limit_and_not_across_a_gap():
    keys = [(500, False), (550, False), (5000, False), (5020, True), (5030, False)]
    state = State(1, tuple(Keyframe(frame, (0, 0, 5, 5), outside) for frame, outside in keys))
    objects = _objects(state, list(state.stretches(9000)))
    assert [(each.first, each.frames.tolist(), each.last) for each in objects] == [
        (400, [500, 550], 650),
        (4900, [5000], 5019),
        (5030, [5030], 5130),
    ]
