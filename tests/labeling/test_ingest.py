"""Real files through `va upload`, the workers and the encoder."""

import csv
import io
import json
import os
import shutil

import av
import httpx
import pytest

from labeling import storage
from labeling.catalog.models import Clip, Embedding, Video
from labeling.organizations.models import Organization
from tests.people import Browser, Team, eventually
from workers.video.demo import demo_truth


def upload(team, *paths):
    result = team.annotator.va("upload", "--project", "Films", "--wait", *paths)
    [project] = team.owner.rows("projects/")
    return result, project["id"]


def videos(team):
    return {
        row["name"]: row
        for row in json.loads(team.viewer.va("videos", "--project", "Films", "--json").stdout)
    }


def subject_of(hit):
    middle = (hit["start_s"] + hit["end_s"]) / 2
    return next(s.subject for s in demo_truth() if s.video == hit["video"] and s.start_s <= middle < s.end_s)


@pytest.fixture(scope="module")
def films(stack, demo):
    """A team with three demo videos, to read and not to change."""
    team = Team(stack)
    result, team.project = upload(team, *demo[:3])
    assert result.returncode == 0, result.stderr
    return team


def test_text_finds_the_shot_that_shows_it(films, demo):
    for shot in [shot for shot in demo_truth() if shot.video == demo[0].name][:3]:
        hits = json.loads(
            films.viewer.va("search", "--project", "Films", "--json", "--limit", 5, shot.subject).stdout
        )
        assert [set(hit) for hit in hits] == [
            {"clip_id", "video_id", "video", "start_s", "end_s", "score"}
        ] * 5
        assert subject_of(hits[0]) == shot.subject
        assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)


def test_a_clip_and_its_thumbnail_each_find_that_clip(films):
    route = f"projects/{films.project}/search/"
    clip = films.viewer.post(route, text="anything", offset=7, limit=1)["results"][0]["clip"]
    assert films.viewer.post(route, clip=clip["id"])["results"][0] == {
        "clip": clip,
        "score": pytest.approx(1, abs=0.01),
    }
    picture = httpx.get(clip["thumbnail_url"]).content
    assert films.viewer.send("POST", route, files={"picture": picture}).json()["results"][0]["clip"] == clip
    assert (
        films.viewer.send("POST", route, files={"picture": b"not a picture"}).json()["code"] == "bad_picture"
    )


def test_media_needs_its_signature_and_plays_from_any_offset(films, demo):
    url = films.viewer.rows(f"projects/{films.project}/videos/", name=demo[0].name)[0]["play_url"]
    assert httpx.get(url, headers={"Range": "bytes=100-199"}).content == demo[0].read_bytes()[100:200]
    assert httpx.get(url.partition("?")[0]).status_code == 403


def test_bad_files_fail_alone_with_their_cause_and_names_stay_as_they_are(team, demo, tmp_path):
    name = "day 1/a+b 100% [bold]<i>é.mp4"
    (tmp_path / "day 1").mkdir()
    shutil.copy(demo[0], tmp_path / name)
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.mp4").write_text("These are notes, not a video.\n" * 50)
    (tmp_path / ".DS_Store").write_text("hidden")
    (tmp_path / "cut short.mp4").write_bytes(demo[1].read_bytes()[: demo[1].stat().st_size // 2])
    result, _ = upload(team, tmp_path)
    found = videos(team)
    statuses = {name: "ready", "cut short.mp4": "ready", "empty.mp4": "failed", "notes.mp4": "failed"}
    assert {name: row["status"] for name, row in found.items()} == statuses
    assert "empty" in found["empty.mp4"]["error"]
    assert "not a video" in found["notes.mp4"]["error"]
    assert str(found["cut short.mp4"]["frame_count"]) in found["cut short.mp4"]["warning"]
    assert result.returncode == 1
    assert "2 of 4 files failed" in result.stderr


def send(person, project, name, content, parts=None):
    """Send some or all of a file's parts as a browser does, with no hash, and give the upload."""
    begun = person.post(f"projects/{project}/uploads/", name=name, size=len(content), fingerprint="1")
    for part in begun["parts"]:
        if parts is None or part["number"] in parts:
            start = (part["number"] - 1) * begun["part_size"]
            httpx.put(
                part["url"], content=content[start : start + begun["part_size"]], timeout=60
            ).raise_for_status()
    return begun


def test_the_same_file_twice_is_one_video_and_one_object(team, demo):
    _, project = upload(team, demo[0])
    objects = team.objects()
    assert "Already in the project: 1 of 1" in upload(team, demo[0])[0].stderr
    again = send(team.annotator, project, "copy.mp4", demo[0].read_bytes())
    team.annotator.post(f"uploads/{again['id']}/complete/")
    eventually(lambda: team.annotator.get(f"uploads/{again['id']}/")["duplicate"])
    assert list(videos(team)) == [demo[0].name]
    eventually(lambda: team.objects() == objects)


def test_an_interrupted_upload_resumes_with_the_missing_parts(team):
    project, content = team.owner.post("projects/", name="Films")["id"], os.urandom(17 * 2**20)
    first = send(team.annotator, project, "big.mp4", content, parts=[1, 3])
    assert team.annotator.post(f"uploads/{first['id']}/complete/", expect=409)["code"] == "parts_missing"
    resumed = send(team.annotator, project, "big.mp4", content)
    assert (resumed["id"], [part["number"] for part in resumed["parts"]]) == (first["id"], [2])
    assert len({team.annotator.post(f"uploads/{first['id']}/complete/")["video"] for _ in range(2)}) == 1
    with team.scope():
        assert storage.get(Video.objects.get().source_key) == content


def test_a_file_past_the_limit_is_refused_before_it_is_sent(team):
    project = team.owner.post("projects/", name="Films")["id"]
    team.owner.post(f"projects/{project}/uploads/", name="huge.mp4", size=2**50, fingerprint="1", expect=413)


def test_every_video_form_gives_its_size_and_frame_count_and_can_be_played(team, data):
    expected = list(csv.DictReader((data / "video-forms" / "expected.csv").open()))
    _, project = upload(team, *(data / "video-forms" / row["file"] for row in expected))
    found = {row["name"]: row for row in team.viewer.rows(f"projects/{project}/videos/")}
    for row in expected:
        video = found[row["file"]]
        if row["frame_count"] == "0":
            assert (video["status"], "audio" in video["error"]) == ("failed", True), video
            continue
        facts = ["width", "height", "frame_count"]
        assert [video[fact] for fact in ["status", *facts]] == [
            "ready",
            *(int(row[fact]) for fact in facts),
        ], video
        with av.open(io.BytesIO(httpx.get(video["play_url"]).content)) as copy:
            assert copy.streams.video[0].codec_context.name == "h264"


def test_a_deleted_video_is_hidden_can_be_restored_and_is_purged_in_the_end(team, demo):
    _, project = upload(team, demo[0])
    [video] = team.viewer.rows(f"projects/{project}/videos/")

    def hits():
        return team.viewer.post(f"projects/{project}/search/", text="sea")["results"]

    before = hits()
    team.annotator.delete(f"videos/{video['id']}/")
    assert hits() == team.viewer.rows(f"projects/{project}/videos/") == []
    assert len(team.viewer.rows(f"projects/{project}/videos/", deleted=True)) == 1
    team.annotator.post(f"videos/{video['id']}/restore/")
    assert hits() == before != []

    team.annotator.delete(f"videos/{video['id']}/")
    team.hurry("purge_video")
    assert team.objects() == []
    with team.scope():
        assert (Video.objects.count(), Clip.objects.count(), Embedding.objects.count()) == (0, 0, 0)
    team.annotator.post(f"videos/{video['id']}/restore/", expect=404)


def test_a_deleted_project_can_be_restored_and_is_purged_with_its_versions(team, catalog):
    concept = catalog.deployed(0)
    team.owner.delete(f"projects/{catalog.id}/")
    team.viewer.get(f"concepts/{concept}/scores/", expect=404)
    team.owner.post(f"projects/{catalog.id}/restore/")
    team.viewer.get(f"concepts/{concept}/scores/")

    team.owner.delete(f"projects/{catalog.id}/")
    assert team.objects()
    team.hurry("purge_project")
    assert team.objects() == team.owner.rows("projects/", deleted=True) == []


def test_a_deleted_organization_is_closed_can_be_restored_and_is_purged_in_the_end(stack, team, catalog):
    catalog.deployed(0)
    team.owner.delete("organization/")
    team.owner.get("projects/", expect=401)
    Browser(stack, team.viewer).post(f"organizations/{team.organization.pk}/restore/", expect=404)
    Browser(stack, team.owner).post(f"organizations/{team.organization.pk}/restore/")
    assert len(team.viewer.rows("projects/")) == 1

    team.owner.delete("organization/")
    row = Organization.objects.filter(pk=team.organization.pk)
    row.update(deleted_at="2000-01-01T00:00Z")
    team.hurry("purge_organization")
    assert (row.exists(), team.objects()) == (False, [])
