import io
import json
import zipfile
from collections import Counter

import pytest

from labeling import storage
from labeling.jobs import services as jobs
from labeling.tracks.models import Sample
from models_registry.detectors import training
from models_registry.detectors.models import Suggestions
from models_registry.versions.models import Version
from tests.labeling.exchange.receivers import Receiver
from tests.labeling.tracks.scenes import add_video
from tests.models_registry.detectors.plant import LINE, TAUGHT, Plant, film, on, whole_bottles
from tests.people import Team, eventually
from workers.video.demo.line import FPS
from workers.video.demo.line.labelling import recognisable, sides
from workers.video.pictures import jpeg

SAMPLED = 160


@pytest.fixture(scope="module")
def plant(stack):
    """With version 1 live. One more frame was marked but never signed off."""
    plant = Plant(team := Team(stack))
    plant.signed, plant.unsigned = plant.sign(plant.label(TAUGHT)), plant.label([5])
    team.annotator.post(f"videos/{plant.video}/samples/", frames=[SAMPLED, TAUGHT[0]], kept=True)
    team.annotator.post(f"{plant.path}detector/deploy/", signed_only=True)
    plant.first = plant.trained(1)
    return plant


def test_training_is_refused_without_signed_boxes_and_can_be_cancelled(team):
    plant, deploy = Plant(team), team.annotator.post
    path = f"{plant.path}detector/deploy/"
    assert plant.suggestions(0) == {"version": None, "results": []}
    assert deploy(f"videos/{plant.video}/scan/", expect=409)["code"] == "not_deployed"
    plant.sign(plant.label(TAUGHT[-1:]))
    assert deploy(path, expect=400)["code"] == "no_boxes"
    *tracks, statement = plant.label(TAUGHT[:1])
    plant.sign([statement])
    assert deploy(path, expect=409).items() >= {"code": "unsigned_labels", "unsigned": 1, "signed": 1}.items()
    plant.sign(tracks)
    version = deploy(path)
    assert (version["frames"], version["empty_frames"], version["going_live"]) == (2, 1, True)
    assert deploy(path)["id"] == version["id"]
    team.annotator.post(f"jobs/{version['job']['id']}/cancel/")
    stopped = team.viewer.get(f"detector-versions/{version['id']}/")
    assert (stopped["status"], stopped["going_live"], stopped["error"]) == (
        "failed",
        False,
        "Cancelled by Annotator.",
    )
    assert plant.detector()["live"] is None
    team.viewer.get(f"versions/{version['id']}/", expect=404)


def test_a_version_records_its_signed_revisions_and_reports_on_held_out_frames(plant):
    version, viewer = plant.first, plant.team.viewer
    boxes = sum(len(recognisable(LINE, frame)) for frame in TAUGHT)
    assert (version["frames"], version["empty_frames"]) == (len(TAUGHT), 1)
    assert version["classes"] == [{"id": plant.bottle, "name": "Bottle", "boxes": boxes}]
    quality = version["quality"]
    rows = {(each["attribute"], each["value"]): each for each in quality["classes"]}
    assert rows.keys() == {("", ""), ("cap", "on"), ("cap", "missing")}
    assert 0 < quality["held_out_frames"] < len(TAUGHT) / 2
    assert (
        0 < rows["", ""]["boxes"] == rows["cap", "on"]["boxes"] + rows["cap", "missing"]["boxes"] < boxes / 2
    )
    assert rows["cap", "missing"]["average_precision"] is None

    bundle = zipfile.ZipFile(
        io.BytesIO(viewer.send("GET", f"detector-versions/{version['id']}/download/").content)
    )
    record = json.loads(bundle.read("version.json"))
    assert {label["revision"] for label in record["labels"]} == set(plant.signed)
    from workers.detection.detector import Detector

    [findings] = Detector.load(bundle.read("weights.safetensors")).detect([LINE.picture(SAMPLED)])
    found = [{"box": each.box} for each in findings.detections if each.accepted]
    assert [len(on(bottle, found)) for bottle in whole_bottles(SAMPLED)] == [1] * len(whole_bottles(SAMPLED))


def test_a_client_gets_the_objects_in_its_picture(plant):
    def detect(content, **data):
        return plant.team.viewer.send("POST", f"{plant.path}detect/", files={"picture": content}, data=data)

    picture = jpeg(LINE.picture(TAUGHT[1]), quality=90)
    found = detect(picture, version=1).json()["results"]
    told = [[(f["name"], f["attributes"]["cap"]) for f in on(b, found)] for b in whole_bottles(TAUGHT[1])]
    assert told == [[("Bottle", "on" if bottle.capped else "missing")] for bottle in whole_bottles(TAUGHT[1])]
    assert [("Bottle", "missing")] in told
    assert detect(b"not a picture").json()["code"] == "bad_picture"
    assert detect(picture, version=99).status_code == 404


def test_suggestions_are_made_ahead_and_leave_out_what_is_drawn_accepted_or_dismissed(plant):
    team, video = plant.team, f"videos/{plant.video}/"
    team.settle(plant.project)
    with team.scope():
        made = Suggestions.objects.filter(frame__in=Sample.objects.values("frame"))
        assert list(made.values_list("frame", flat=True)) == [SAMPLED]

    def change(key, box, **more):
        state = {"object_class": plant.bottle, "follow": False, "keyframes": [{"frame": SAMPLED, "box": box}]}
        return team.annotator.post(f"{video}tracks/", changes=[{"key": key, "state": state}], **more)[
            "results"
        ][0]

    def offered(**query):
        return plant.suggestions(SAMPLED, **query)["results"]

    everything, (one, two, *_) = offered(), whole_bottles(SAMPLED)
    [first], [second] = on(one, everything), on(two, everything)
    change("drawn", sides(one.box))
    assert [each for each in everything if each not in offered()] == [first]
    assert offered(covered=True) == everything

    team.annotator.post(f"{video}suggestions/dismiss/", frame=SAMPLED, keys=[second["key"]])
    assert not on(two, offered(covered=True))
    team.annotator.post(f"{video}suggestions/dismiss/", frame=SAMPLED, keys=[second["key"]], dismissed=False)
    # Accepted and moved right off its object.
    track = change(second["key"], [1, 1, 5, 5], source="detector-v1")
    assert not on(two, offered())
    team.annotator.post(
        f"{video}tracks/", changes=[{"key": track["key"], "revision": track["revision"], "delete": True}]
    )
    [again] = on(two, offered())
    assert change(again["key"], again["box"])["id"] != track["id"]

    assert all(on(bottle, plant.suggestions(215)["results"]) for bottle in whole_bottles(215))
    team.annotator.get(f"{video}suggestions/", frame=LINE.frame_count, expect=400)
    team.owner.delete(f"classes/{plant.bottle}/")
    assert offered(covered=True) == []
    team.owner.post(f"classes/{plant.bottle}/restore/")


def test_a_scan_counts_each_object_once_and_its_tracks_leave_marked_frames_alone(plant):
    team, seconds = plant.team, range(8, 16)
    video = add_video(team, plant.project, film(seconds), name="later.mp4")
    path, offset = f"videos/{video}/", seconds.start * FPS
    [mark] = team.annotator.post(f"{path}statements/", statements=[{"frame": 60, "statement": "empty"}])[
        "results"
    ]
    scan = team.annotator.post(f"{path}scan/", version=1)
    assert team.annotator.post(f"{path}scan/", version=1)["id"] == scan["id"]
    own = f"scans/{scan['id']}/"
    scan = eventually(
        lambda: (now := team.viewer.get(own)) and (now["progress"] == 1 or now["error"]) and now
    )
    whole = Counter(b.identity for n in range(offset, LINE.frame_count) for b in whole_bottles(n))
    counts = {each["value"]: each["count"] for each in scan["counts"]}
    # One is on its way out as the video begins.
    assert sum(frames > FPS / 2 for frames in whole.values()) <= counts[""] <= len(whole), scan
    assert counts["missing"] == sum(e.kind == "missing_cap" and e.end_s > seconds.start for e in LINE.events)
    assert team.viewer.rows(f"{plant.path}scans/") == [scan]

    [_, found] = team.viewer.rows(
        f"{own}tracks/", attribute="cap", value="missing", object_class=plant.bottle
    )
    [uncapped] = [each for each in LINE.bottles(offset + found["best_frame"]) if not each.capped]
    assert on(uncapped, [{"box": box} for frame, *box in found["sightings"] if frame == found["best_frame"]])
    ids = [each["id"] for each in team.viewer.rows(f"{own}tracks/")]
    assert team.reviewer.post(f"{own}accept/", tracks=ids) == {"accepted": len(ids), "skipped": 0}
    assert team.reviewer.post(f"{own}accept/", tracks=ids) == {"accepted": 0, "skipped": len(ids)}
    assert all(each["accepted"] for each in team.viewer.rows(f"{own}tracks/"))
    track = next(each for each in team.viewer.rows(f"{path}tracks/") if each["key"] == found["key"])
    assert (track["author"]["id"], track["source"]) == (team.reviewer.user.pk, "detector-v1")
    assert track["attributes"] == {"cap": "missing"}
    assert team.viewer.get(f"{path}boxes/", frame=60)["results"] == []
    assert len(team.viewer.get(f"{path}boxes/", frame=61)["results"]) >= 2
    assert team.viewer.rows(f"{path}statements/") == [mark]

    team.annotator.delete(f"videos/{video}/")
    team.viewer.get(own, expect=404)
    team.hurry("purge_video")


def test_signed_corrections_train_a_version_that_goes_live_unless_it_is_worse(plant):
    team, receiver = plant.team, Receiver()
    team.owner.post(
        f"{plant.path}webhooks/", url=receiver.url, events=["version.deployed", "version.waiting"]
    )
    team.owner.patch(plant.path, retrain_after=2)
    later = plant.label([122])
    plant.sign(plant.unsigned)
    team.settle(plant.project)
    assert (plant.detector()["corrections"], plant.detector()["candidate"]) == (1, None)
    plant.sign(later)
    second = plant.trained(2)
    assert (second["created_by"], second["frames"]) == (None, len(TAUGHT) + 2)
    assert second["quality"]["comparison"]["against"] == 1
    eventually(lambda: plant.detector()["live"]["number"] == 2)
    assert plant.suggestions(215)["version"] == 2

    # A third real training would take long, so this version is given the second's weights and a bad verdict.
    plant.sign(plant.label([250, 300]))
    third = eventually(lambda: plant.detector()["candidate"])
    with team.scope():
        jobs.withdraw(jobs.pending_jobs().filter(kind=training.TRAIN.name))
        good, bad = Version.objects.filter(number__gt=1).order_by("number")
        storage.put(bad.weights_key, storage.get(good.weights_key))
        worse = {"against": 2, "verdict": "worse", "reason": "It misses bottles."}
        training.finish(version=bad, settings={}, quality=good.quality | {"comparison": worse})
    state = eventually(lambda: (now := plant.detector())["waiting_reason"] and now)
    assert (state["live"]["number"], state["candidate"]["number"]) == (2, 3)
    assert state["waiting_reason"] == "It misses bottles."
    eventually(lambda: len(receiver.requests) == 2)
    receiver.stop()
    events = [json.loads(body) for body, _ in receiver.requests]
    assert [(each["type"], each["data"]["model"], each["data"]["version"]) for each in events] == [
        ("version.deployed", "detector", 2),
        ("version.waiting", "detector", 3),
    ]

    assert team.annotator.post(f"detector-versions/{third['id']}/deploy/")["live"]
    assert team.annotator.post(f"{plant.path}detector/rollback/", live=3)["number"] == 2
    team.annotator.post(f"{plant.path}detector/rollback/", live=3, expect=409)
    assert "Version 3 of the detector went live" in [each["summary"] for each in team.owner.rows("audit/")]
    team.owner.delete(plant.path)
    team.hurry("purge_project")
    assert not [key for key in team.objects() if "/versions/" in key]
