import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from django.db.models import F
from django.test import override_settings
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from labeling import storage
from models_registry.cameras import counts, pushing, retention
from models_registry.cameras.models import Camera, Frame, Watch
from tests.labeling.exchange.receivers import Receiver
from tests.models_registry.cameras.pusher import Pusher, download, noise
from tests.people import Caller, eventually


@pytest.fixture
def camera(team):
    return Pusher(team)


def test_a_frame_is_stored_once_and_shown_without_a_detector(team, camera):
    assert (camera.page()["state"], camera.page()["token"]) == ("new", None)
    assert camera.push(noise(1), number=5, age_s=3600, dropped=4)["interval_s"] == 2
    camera.push(noise(2), number=5, dropped=4, expect=200)
    camera.push(noise(3), number=4)
    page = camera.watched()
    assert [page[name] for name in ("state", "received", "late", "dropped")] == ["live", 2, 1, 4]
    assert download(page["latest"]["url"]) == noise(1)
    assert (
        3600
        <= (timezone.now() - datetime.fromisoformat(page["latest"]["captured_at"])).total_seconds()
        < 3900
    )
    assert len(camera.pictures()) == 2

    camera.push(run="second", number=0, behind=True)
    assert camera.watched()["state"] == "slow"
    camera.post("camera/trouble/", detail="Connection refused")
    assert (camera.page()["state"], camera.page()["trouble"]) == ("failing", "Connection refused")


def test_what_is_not_a_usable_jpeg_is_refused_with_its_cause(camera):
    def saved(size, format, **options):
        Image.new("L", size).save(file := io.BytesIO(), format, **options)
        return file.getvalue()

    for picture, status, code in [
        (b"", 400, "no_picture"),
        (saved((64, 64), "PNG"), 400, "not_a_jpeg"),
        (noise(0)[:-400], 400, "damaged"),
        (saved((8, 64), "JPEG"), 400, "too_small"),
        (saved((4096, 3080), "JPEG"), 413, "too_large"),
        (noise(0).ljust(8 * 2**20 + 1), 413, "too_large"),
    ]:
        assert camera.push(picture, expect=status)["code"] == code
    assert "elapsed_s" in camera.push(elapsed_s="nan", expect=400)["fields"]
    assert camera.pictures() == []
    (sideways := Image.Exif())[0x0112] = 6
    camera.push(saved((64, 48), "JPEG", exif=sideways))
    assert [camera.watched()["latest"][side] for side in ("width", "height")] == [48, 64]


def test_only_a_live_cameras_present_token_may_push(stack, team, camera):
    team.owner.get("camera/", expect=401)
    Caller(stack, None).get("camera/", expect=401)
    token = team.owner.post(f"{camera.path}token/")["token"]
    camera.push(expect=401)
    camera.token = token
    camera.push()
    team.owner.delete(f"projects/{camera.project}/")
    camera.push(expect=401)
    team.owner.post(f"projects/{camera.project}/restore/")
    camera.push()

    kept = team.annotator.post(f"{camera.path}keep/")
    camera.plant_alert("Planted")
    team.owner.delete(camera.path)
    camera.push(expect=401)
    camera.check()
    assert camera.pictures() == []
    assert download(kept["url"]) == noise(4)
    actions = {row["action"] for row in team.owner.rows("audit/")}
    assert {"camera.made", "camera.token_replaced", "camera.frame_kept", "camera.deleted"} <= actions


@given(st.sampled_from("ab"), st.floats(allow_nan=False, allow_infinity=False), st.floats(-1e6, 1e6))
def test_the_linkers_clock_only_rises_and_follows_no_jump(run, elapsed_s, later_s):
    then = datetime(2025, 1, 1, tzinfo=UTC)
    camera = Camera(organization_id=1, run="a", number=1, elapsed_s=100, captured_at=then)
    step = pushing.step_s(
        camera, pushing.Push(run, 2, elapsed_s, 0, 0, False), then + timedelta(seconds=later_s)
    )
    if step is None:
        assert run == "b" and later_s < 1e-6
    else:
        assert 0 < step <= max(later_s, 0) + 61


def test_a_server_that_falls_behind_says_so_and_gives_up_the_oldest_frames(team, camera):
    with team.scope():
        Watch.objects.select_for_update().get(camera=camera.id)
        camera.push(), camera.push(), camera.push()

        # Requests run in other transactions, so only this one sees the frames age.
        first, second, _ = Frame.objects.order_by("pk")
        Frame.objects.filter(pk=second.pk).update(received_at=F("received_at") - timedelta(seconds=20))
        Frame.objects.filter(pk=first.pk).update(received_at=F("received_at") - timedelta(seconds=400))
        pace = pushing.pace_of(first.camera)
        assert pace["overloaded"] and pace["lag_s"] > 400
        assert camera.page()["waiting"] == 3
    camera.check()
    page = camera.watched()
    assert (page["skipped"], page["lag_s"], camera.get("camera/")["overloaded"]) == (1, 0, False)


def test_a_frame_that_cannot_be_read_is_skipped_and_holds_up_no_other(team, catalog):
    camera = Pusher(team, catalog.id)
    camera.rule(concept=catalog.deployed(0))
    with team.scope():
        Watch.objects.select_for_update().get(camera=camera.id)
        camera.push()
        storage.delete([Camera.objects.get(pk=camera.id).frame_key(Frame.objects.get().pk)])
    camera.check()
    eventually(lambda: camera.page()["state"] == "failing")
    camera.push()
    page = camera.watched()
    assert (page["skipped"], page["state"], download(page["latest"]["url"])) == (1, "live", noise(2))


def test_a_silent_camera_alerts_once_and_recovers(team, camera):
    receiver = Receiver()
    events = ["camera.silent", "camera.recovered"]
    team.owner.post(f"projects/{camera.project}/webhooks/", url=receiver.url, events=events)
    camera.check()
    camera.push(noise(7))
    camera.check()
    assert camera.alerts() == []

    camera.change(heard_at=timezone.now() - timedelta(seconds=61))
    camera.check(), camera.check()
    [alert] = camera.alerts()
    assert (alert["kind"], alert["ended_at"], camera.page()["state"]) == ("silent", None, "silent")
    assert team.annotator.post(f"alerts/{alert['id']}/wrong/", expect=400)["code"] == "no_model"

    camera.push(), camera.push()
    assert camera.alerts()[0]["ended_at"] and camera.watched()["state"] == "live"
    eventually(lambda: len(receiver.requests) >= 2)
    receiver.stop()
    sent = {
        message["type"]: message["data"] for message in (json.loads(body) for body, _ in receiver.requests)
    }
    assert (sent.keys(), len(receiver.requests)) == (set(events), 2)
    assert sent["camera.silent"]["camera"] == "Capper"


def test_retention_spares_alerts_and_kept_frames_and_leaves_no_orphan(team):
    camera = Pusher(team, keep_frames=10)
    camera.plant_alert("First"), camera.plant_alert("Second"), camera.push()
    kept = team.annotator.post(f"{camera.path}keep/")
    with team.scope():
        # What a web process leaves that dies between storing a picture and its row.
        row = Camera.objects.get(pk=camera.id)
        lost = row.frames.create(
            **row.frames.values("captured_at", "received_at", "size", "width", "height")[0], number=0
        )
        storage.put(row.frame_key(lost.pk), b"orphan")
        lost.delete()
    for _ in range(12):
        camera.push()
    camera.watched(), camera.check()
    assert len(camera.pictures()) == 2 + 10

    with team.scope():
        Frame.objects.update(received_at=F("received_at") - timedelta(hours=25))
    camera.check()
    assert (len(camera.pictures()), camera.page()["latest"]) == (2, None)
    assert [download(alert["frame"]["url"]) for alert in camera.alerts()] == [noise(2), noise(1)]
    assert download(kept["url"]) == noise(3)

    with team.scope(), override_settings(VA_CAMERA_MAX_ALERTS=1):
        retention.expire(camera=Camera.objects.get(pk=camera.id))
    camera.check()
    assert ([alert["title"] for alert in camera.alerts()], len(camera.pictures())) == (["Second"], 1)

    team.owner.delete(f"projects/{camera.project}/")
    team.hurry("purge_project")
    camera.check()
    assert camera.pictures() == []


def test_counts_fall_into_the_hours_and_days_of_the_zone_asked_for(team, camera):
    bottle = team.annotator.post(f"projects/{camera.project}/classes/", name="Bottle")["id"]
    # Berlin's clocks went back at 01:00 UTC on this night. Kathmandu is 5:45 ahead of UTC.
    times = ["2024-10-26T21:59", "2024-10-27T00:10", "2024-10-27T00:20", "2024-10-27T01:10"]
    with team.scope():
        watch = Watch.objects.get(camera=camera.id)
        for time in [*times, times[1]]:
            counts.add(watch=watch, objects=[(bottle, datetime.fromisoformat(f"{time}Z"))])

    def counted(bucket, zone):
        asked = {
            "start": "2024-10-26T12:00Z",
            "end": "2024-10-27T12:00Z",
            "bucket": bucket,
            "time_zone": zone,
        }
        return {
            row["start"][8:16]: row["count"]
            for row in team.viewer.get(f"{camera.path}counts/", **asked)["results"]
        }

    assert counted("day", "Europe/Berlin") == {"25T22:00": 1, "26T22:00": 4}
    assert counted("hour", "Europe/Berlin") == {"26T21:00": 1, "27T00:00": 3, "27T01:00": 1}
    assert counted("hour", "Asia/Kathmandu") == {"26T21:15": 1, "26T23:15": 2, "27T00:15": 2}
    team.viewer.get(f"{camera.path}counts/", bucket="minute", start="2024-01-01T00:00Z", expect=400)
    team.viewer.get(f"{camera.path}counts/", time_zone="Mars", expect=400)
