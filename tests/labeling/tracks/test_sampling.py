from datetime import UTC, datetime

import pytest

from labeling.jobs.models import Job
from tests.labeling.tracks.scenes import Scene, add_video
from tests.workers.video.footage import encode, shot

START = datetime(2025, 2, 1, 13, 5, tzinfo=UTC)


@pytest.fixture(scope="module")
def minute():
    """A slow pan, at five frames a second."""
    return encode(shot(1, 300, pan=4), rate=5).getvalue()


@pytest.fixture
def scene(team, minute):
    scene = Scene(team, content=minute)
    team.annotator.post(f"{scene.path}recording/", recorded_at=START.isoformat(), time_zone="Europe/Berlin")
    return scene


def sample(scene, **settings):
    annotator, path = scene.team.annotator, f"projects/{scene.project}/sampling/"
    annotator.patch(path, **settings)
    assert annotator.post(f"{path}start/")["progress"] is not None
    scene.team.settle(scene.project)
    return annotator.get(path)


def samples(scene, **query):
    rows = scene.team.viewer.rows(f"projects/{scene.project}/samples/", limit=7, **query)
    return {row["frame"]: row for row in rows}


def import_events(scene, text, status=200, **options):
    path = f"projects/{scene.project}/events/import/"
    reply = scene.team.annotator.send("POST", path, files={"file": ("e.csv", text.encode())}, data=options)
    assert reply.status_code == status, reply.text
    return reply.json()


def take_events(scene, video=None):
    events = scene.team.viewer.rows(f"videos/{video or scene.video}/events/")
    for event in events:
        scene.team.annotator.delete(f"events/{event['id']}/")
    return [(event["start_s"], event["end_s"]) for event in events]


def test_sampling_keeps_to_the_budget_and_says_why_and_when(scene):
    scene.team.annotator.post(f"{scene.path}events/", start_s=30, end_s=31, name="Jam")
    run = sample(scene, budget=12)
    kept, dropped = samples(scene, kept=True), samples(scene, kept=False)
    assert (run["progress"], run["error"], run["kept"], run["dropped"]) == (None, "", 12, len(dropped))
    assert {*kept, *dropped} >= set(range(0, 300, 10))
    near = [row for row in kept.values() if row["reason"] == "event"]
    assert len(near) > 2
    assert all(28.5 <= row["time_s"] <= 32 and "Jam" in row["detail"] for row in near)
    assert {row["reason"] for row in dropped.values()} <= {"repeat", "over_budget"}
    assert (kept | dropped)[100]["clock_time"] == "2025-02-01T14:05:20.000+01:00"


def test_a_second_run_reuses_the_surveys_and_spares_what_people_touched(scene):
    sample(scene, budget=12)
    marked, boxed, unwanted, *_ = list(samples(scene, kept=True))[2:]
    restored = max(samples(scene, kept=False))
    scene.mark(marked)
    scene.draw("a", {boxed: [1, 1, 9, 9]})
    scene.team.annotator.post(f"{scene.path}samples/", frames=[restored, 7], kept=True)
    scene.team.annotator.post(f"{scene.path}samples/", frames=[unwanted], kept=False)
    sample(scene, budget=1)
    kept = samples(scene, kept=True)
    assert len(kept.keys() - {marked, boxed, restored, 7}) <= 1
    assert (kept[marked]["statement"], kept[7]["time_s"], kept[restored]["decided"]) == ("empty", 1.4, True)
    assert (boxed in kept, list(samples(scene, marked=True))) == (True, [marked])
    sample(scene, budget=400)
    assert unwanted not in samples(scene, kept=True)
    with scene.team.scope():
        assert Job.objects.filter(kind="survey_frames").count() == 1


def test_offsets_and_clock_times_in_their_usual_forms_give_the_same_event(scene):
    for text, options in [
        ("time\n12.5\n", {}),
        ("\ufeffShift report\r\n\r\nEvent;Offset (s)\r\nJam;12,5\r\n;\r\n", {}),
        ("video,start\nline.mp4,0:00:12.5\n", {}),
        ("time\n14:05:12.5\n", {}),
        ("timestamp\n2025-02-01T13:05:12.5Z\n", {}),
        ("timestamp\n2025-02-01 15:05:12.5 GMT+2\n", {}),
        ("time\n12.5 s\n", {}),
        ("time\n45689.5869502315\n", {}),
        ("timestamp\n1738415112500\n", {}),
        ("Date;Time\n01.02.2025;14:05:12,5\n", {}),
        ("time\n2/1/2025 2:05:12.5 PM\n", {"date_order": "month_first"}),
    ]:
        assert [import_events(scene, text, **options)["events"] for _ in range(2)] == [1, 1], text
        assert take_events(scene) == [(12.5, 12.5)], text


def test_an_event_goes_to_every_video_that_shows_it_and_the_rest_are_named(scene, minute):
    later = add_video(scene.team, scene.project, minute, name="next.mp4", recorded_at=START.replace(minute=6))
    text = (
        "video,start,end\n,2025-02-01T13:05:50Z,2025-02-01T13:06:10Z\n,2025-02-02 09:00,\n,5,\nother.mp4,5,\n"
    )
    outcome = import_events(scene, text)
    assert [skip["name"] for skip in outcome["skips"]] == ["Line 3", "Line 4", "Line 5"]
    assert (take_events(scene), take_events(scene, later)) == ([(50, 60)], [(0, 10)])


def test_a_bad_or_ambiguous_file_of_events_changes_nothing(scene):
    scene.team.annotator.post(f"{scene.path}recording/", recorded_at="2025-02-01T00:00:10", time_zone="UTC")
    for text, cause in [
        ("time\n5\nsoon\n", "Line 3"),
        ("time\n5\n01/02/2025 14:05:12\n", "date order"),
        ("time\n2025-02-01 14:05 IST\n", "not a time"),
        ("time\n2025-02-01\n", "not a time"),
        ("time\n0:00:30\n", "both as offsets and as clock times"),
        ("moment\n5\n", "No header"),
    ]:
        assert cause in import_events(scene, text, 400)["detail"], text
    import_events(scene, "time\n0:00:30\n", times="clock")
    assert take_events(scene) == [(20, 20)]
