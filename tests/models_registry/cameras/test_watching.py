"""Real models on generated footage."""

import json
from contextlib import contextmanager
from datetime import timedelta

import numpy as np
from django.db import connection
from django.utils import timezone

from labeling import storage
from labeling.catalog.models import Project
from models_registry.detectors.models import Suggestions
from models_registry.detectors.selectors import live_detector
from models_registry.versions import services as registry
from models_registry.versions.models import Version
from tests.labeling.exchange.receivers import Receiver
from tests.models_registry.cameras.pusher import Pusher, download
from tests.models_registry.cameras.teaching import HEIGHT, SEED, shot, teach
from tests.people import eventually
from tests.workers.detection.line import sides
from workers.encoders import load_encoder
from workers.video.demo.line import FPS, Line, LineEvent
from workers.video.pictures import jpeg

STRIDE = 5


def deploy_a_copy(team, project):
    """A swap, without the wait for more training."""
    with team.scope():
        live = Version.objects.get(pk=live_detector(project).pk)
        same = ("revisions", "label_counts", "solo", "settings", "catalog_size", "status", "quality")
        copy = registry.add_version(
            deployment=live.deployment, **{name: getattr(live, name) for name in same}
        )
        storage.put(copy.weights_key, storage.get(live.weights_key))
        registry.deploy(project=Project.objects.get(pk=project), deployment=live.deployment, version=copy)


@contextmanager
def worker_cut_off(team):
    """Holds the worker up where it saves a count, after the boxes and alerts, and ends its connection there."""
    with team.scope(), connection.cursor() as cursor:
        cursor.execute("LOCK TABLE cameras_count IN SHARE MODE")
        yield
        waiters = "FROM pg_locks WHERE NOT granted AND relation = 'cameras_count'::regclass"
        eventually(lambda: cursor.execute(f"SELECT pg_terminate_backend(pid) {waiters}").fetchall())


def test_each_bottle_counts_once_and_a_missing_cap_alerts_once_through_a_crash_and_a_swap(team):
    project = team.owner.post("projects/", name="Line", solo=True)["id"]
    camera, bottle = Pusher(team, project, silent_after_s=3600), teach(team, project)
    receiver = Receiver()
    team.owner.post(f"projects/{project}/webhooks/", url=receiver.url, events=["camera.alert"])
    missing = {"object_class": bottle, "attribute": "cap", "value": "missing"}
    rule = camera.rule(**missing)
    camera.rule(**missing, zone=[0, 0, 1, 0.05])
    assert not rule["resting"]
    camera.rule(**missing, expect=409)
    camera.rule(**missing | {"value": "green"}, expect=400)
    camera.rule(**missing, zone=[0.5, 0, 0.6, 1], expect=400)

    script = [LineEvent("empty", 0, 0.2), LineEvent("missing_cap", 1, 2), LineEvent("empty", 3.5, 99)]
    line = Line(SEED, 6, script=script, height=HEIGHT)
    frames = list(range(0, line.frame_count, STRIDE))

    def push(some):
        return [camera.push(shot(line, frame), elapsed_s=frame / FPS) for frame in some]

    push(frames[:10])
    camera.watched()
    with worker_cut_off(team):
        push(frames[10:16])
    assert push(frames[16:18])[-1]["interval_s"] < 1
    assert (latest := camera.watched()["latest"])["version"] == 1
    assert len(latest["boxes"]) >= 2
    deploy_a_copy(team, project)
    # The objects in view are counted when frames stop coming, and not again when they go on.
    before = camera.watched()["totals"][str(bottle)]
    camera.change(heard_at=timezone.now() - timedelta(seconds=20))
    camera.check()
    eventually(lambda: camera.page()["totals"][str(bottle)] > before)
    push(frames[18:])

    page = camera.watched()
    # A bottle that was already leaving when the camera started was never seen whole.
    whole = {each.identity for frame in frames[1:] for each in line.bottles(frame) if each.visible > 0.5}
    assert (page["totals"], page["skipped"], page["latest"]["version"]) == ({str(bottle): len(whole)}, 0, 2)
    for bucket in ("minute", "day"):
        rows = team.viewer.get(f"{camera.path}counts/", bucket=bucket)["results"]
        assert sum(row["count"] for row in rows) == len(whole)

    [alert] = camera.alerts(open=True)
    assert (alert["title"], alert["rule"]) == ("Bottle, cap: missing", rule["id"])
    [(body, _)] = eventually(lambda: receiver.requests)
    receiver.stop()
    sent = json.loads(body)["data"]
    assert (sent["alert_id"], sent["box"], sent["version"]) == (alert["id"], alert["box"], alert["version"])
    picture = download(alert["frame"]["url"])
    [pictured] = [frame for frame in frames if shot(line, frame) == picture]
    [uncapped] = [each for each in line.bottles(pictured) if not each.capped]
    assert np.allclose(alert["box"], sides(uncapped.box), atol=8)

    wrong = team.annotator.post(f"alerts/{alert['id']}/wrong/")
    assert camera.alerts(open=True) == []
    assert [camera.queue()[0][name] for name in ("video", "reason")] == [wrong["video"], "wrong_alert"]
    with team.scope():
        assert Suggestions.objects.get(video=wrong["video"], frame=0).found == alert["frame"]["boxes"] != []

    changed = Line(SEED, 6, script=[LineEvent("changeover", 0, 6), LineEvent("lamp", 0, 6)], height=HEIGHT)
    # The second differs from the first only by its compression.
    strange = [shot(changed, 100), jpeg(changed.picture(100), quality=89), shot(changed, 140)]
    for picture in strange:
        camera.push(picture)

    def novel():
        return [download(row["url"]) for row in camera.queue() if row["reason"] == "novel"]

    eventually(lambda: strange[2] in novel())
    assert [picture in novel() for picture in strange] == [True, False, True]


def test_a_concept_alerts_once_an_episode_and_a_wrong_alert_reaches_its_queue(team, catalog):
    red, blue = (np.full((64, 64, 3), colour, np.uint8) for colour in ((220, 20, 20), (20, 20, 220)))
    with team.scope():
        space = Project.objects.get(pk=catalog.id).space
    vectors = load_encoder(space.encoder, space.revision).embed_clips([red[None], blue[None]])
    jitter = 0.005 * catalog.random.normal(size=(24, 768))
    clips = catalog.add([8, 9] * 12, np.tile(vectors, (12, 1)) + jitter)
    concept = catalog.concept("Red light")
    camera = Pusher(team, catalog.id, silent_after_s=3600)
    assert camera.rule(concept=concept, zone=[0.5, 0, 0.5, 1])["resting"]
    catalog.approve(catalog.answer(concept, clips[::2], clips[1::2]))
    catalog.deploy(concept)

    lit, dark = (jpeg(np.hstack(halves), quality=90) for halves in ((blue, red), (red, blue)))
    # The flash at 15.5 s falls between two looks.
    for elapsed_s, picture in {1: lit, 3: dark, 5: lit, 15: dark, 15.5: lit, 17: dark, 19: lit}.items():
        camera.push(picture, elapsed_s=elapsed_s)
    assert camera.watched()["error"] == ""
    last, first = camera.alerts()
    assert (first["kind"], first["title"], first["version"]) == ("concept", "Red light", 1)
    assert last["frame"]["id"] == camera.page()["latest"]["id"]

    video = team.annotator.post(f"alerts/{first['id']}/wrong/")["video"]
    [reported] = eventually(
        lambda: [row for row in team.viewer.get(f"concepts/{concept}/queue/")["results"] if row["report"]]
    )
    assert (reported["clip"]["video_id"], reported["report"]["answer"]) == (video, "no")
    team.annotator.post(f"{camera.path}acknowledge/", through=last["id"])
    assert camera.page()["open_alerts"] == 0
    team.owner.delete(f"concepts/{concept}/")
    assert team.viewer.rows(f"{camera.path}rules/") == []
