"""The ZIP files here are backups that releases made. None is ever made again or removed."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from standardwebhooks import Webhook

from labeling import storage
from labeling.catalog import job_kinds
from labeling.jobs import services as jobs
from tests.labeling.exchange.receivers import Receiver
from tests.people import eventually
from tests.stack import Stack
from tests.users import User
from tests.va_project.backups.replies import LINE, PUSHED, as_far_as, push, settled
from va_project.backups import tables

KEPT = sorted(Path(__file__).parent.glob("*.zip"))


def succeed(stack, *arguments):
    result = stack.va(*arguments)
    assert result.returncode == 0, result.stderr


def refusal(stack, *arguments):
    result = stack.va(*arguments)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
    return result.stderr


def checksums(path):
    """Of the objects, and of the tables that an idle installation leaves alone."""
    busy = ("manifest.json", "tables/jobs_")
    with ZipFile(path) as archive:
        return {e.filename: (e.CRC, e.comment) for e in archive.infolist() if not e.filename.startswith(busy)}


@pytest.fixture(scope="module", params=KEPT, ids=lambda path: path.stem)
def restored(request, tmp_path_factory):
    """A kept backup, restored and running, with what its release said of it."""
    stack = Stack(tmp_path_factory.mktemp("restored") / "home", VA_ALLOWED_NETWORKS="127.0.0.1/32")
    succeed(stack, "restore", request.param)
    stack.start("--port", 0)
    yield stack, User([stack.url], stack.token), json.loads(request.param.with_suffix(".json").read_text())
    stack.stop()


def test_a_released_backup_opens_whole(restored):
    _, owner, then = restored
    now = {path: settled(owner, owner.get(path)) for path in then["replies"]}
    assert as_far_as(now, then["replies"]) == then["replies"]


def test_a_restored_installation_searches_adds_rows_and_signs_with_its_old_secrets(restored):
    _, owner, then = restored
    assert len(owner.post(f"projects/{then['project']}/search/", text="blotches", limit=3)["results"]) == 3
    assert owner.post("projects/", name="Since")["id"] > then["project"]
    receiver, webhook = Receiver(), f"webhooks/{then['webhook']['id']}/"
    owner.json("PATCH", webhook, json={"url": receiver.url})
    owner.post(f"{webhook}ping/")
    assert Webhook(then["webhook"]["secret"]).verify(*eventually(lambda: receiver.requests)[0])
    receiver.stop()


def test_a_restored_camera_goes_on_with_its_detector_and_counts_nothing_twice(restored):
    _, owner, then = restored
    page = push(owner, then["camera"], PUSHED)
    # Those still in view count once the camera has been quiet, unless retention has taken their frames first.
    shown = {bottle.identity for number in range(PUSHED + 1) for bottle in LINE.bottles(2 * number)}
    [before], [now] = then["camera"]["totals"].values(), page["totals"].values()
    assert (page["error"], before <= now <= len(shown)) == ("", True)
    assert len(page["latest"]["boxes"]) >= sum(bottle.visible == 1 for bottle in LINE.bottles(2 * PUSHED)) > 0


def test_a_running_installation_comes_back_from_its_backup_even_after_a_failed_try(restored, tmp_path):
    stack, made, again = restored[0], tmp_path / "made.zip", tmp_path / "again.zip"
    succeed(stack, "backup", made)
    assert made.stat().st_mode & 0o077 == 0
    assert "already running" in refusal(stack, "restore", made)

    with ZipFile(made) as archive:
        rows = archive.read("tables/catalog_embedding")
    (damaged := tmp_path / "damaged.zip").write_bytes(
        made.read_bytes().replace(rows[-50:], bytes(48) + rows[-2:])
    )
    empty = Stack(tmp_path / "home")
    assert "has no postgres folder" in refusal(empty, "backup", again)
    assert "damaged" in refusal(empty, "restore", damaged)
    succeed(empty, "restore", made)
    succeed(empty, "backup", again)
    assert checksums(again) == checksums(made)


def test_a_database_that_has_users_is_not_restored_into(team):
    with pytest.raises(tables.Unusable, match="in use"):
        tables.make_empty(tables.Contents(migrations=[], columns={}, sequences={}))


def test_a_later_releases_backup_is_refused(stack):
    with pytest.raises(tables.Unusable, match="later release"):
        tables.make_empty(tables.Contents(migrations=[("catalog", "9999_later")], columns={}, sequences={}))


def test_no_object_is_deleted_while_a_backup_is_being_made(team):
    with tables.no_deletions():
        with team.scope():
            storage.put("old", b"content")
            job = jobs.enqueue(job_kinds.DELETE_OBJECTS, project_id=None, prefix="old")
        assert "backup" in eventually(lambda: team.owner.get(f"jobs/{job.pk}/")["error"])
        assert len(team.objects()) == 1
    team.hurry(job.kind)
    assert (team.objects(), team.owner.get(f"jobs/{job.pk}/")["error"]) == ([], "")
