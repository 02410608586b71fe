"""The customer's bucket is a prefix in the test installation's own S3 server."""

import random
import uuid

import pytest
from django.conf import settings

from labeling import storage
from labeling.catalog.models import Video
from labeling.exchange import bucket_reader, job_kinds
from labeling.exchange.models import Bucket
from labeling.jobs import claims
from labeling.jobs.models import Dispatch, Job
from labeling.organizations.tenancy import acting_for
from tests.labeling.exchange.steps import audited, bring_forward
from tests.people import eventually
from workers.tasks import exchange_buckets, runner

UNKNOWN_KEY = b"<Error><Code>InvalidAccessKeyId</Code></Error>"


class Source:
    def __init__(self, team, project):
        self.team, self.project, self.prefix = team, project, f"customer {uuid.uuid4()}+%41"

    def put(self, name, content):
        storage.client().put_object(Bucket=settings.S3_BUCKET, Key=f"{self.prefix}/{name}", Body=content)

    def connect(self, **changes):
        fields = {
            "endpoint_url": settings.S3_ENDPOINT_URL,
            "region": settings.S3_REGION,
            "name": settings.S3_BUCKET,
            "prefix": self.prefix,
            "access_key_id": settings.S3_ACCESS_KEY_ID,
            "secret_access_key": settings.S3_SECRET_ACCESS_KEY,
        }
        made = self.team.owner.post(f"projects/{self.project}/buckets/", **fields | changes)
        if "id" in made:
            self.path = f"buckets/{made['id']}/"
        return made

    def synced(self):
        return eventually(lambda: not (row := self.team.owner.get(self.path))["syncing"] and row)

    def videos(self):
        """Each video's name and the bytes that VA has of it."""
        with self.team.scope():
            return sorted((video.name, storage.get(video.source_key)) for video in Video.objects.all())


@pytest.fixture
def source(team, project):
    return Source(team, project)


def test_a_video_in_the_bucket_becomes_a_ready_video(team, project, source, demo):
    source.put("day 1/a+b 100%25.mp4", demo[0].read_bytes())
    source.connect()
    assert source.synced()["error"] == ""
    team.settle(project)
    [video] = team.viewer.rows(f"projects/{project}/videos/")
    assert (video["name"], video["status"]) == ("day 1/a+b 100%25.mp4", "ready")


def test_only_new_and_changed_videos_are_fetched_on_request_and_periodically(team, source):
    large = random.Random(0).randbytes(9 * 2**20)
    for name, content in {
        "a.mp4": b"a",
        "é.MOV": large,
        "notes.txt": b"n",
        "._a.mp4": b"h",
        "dir/": b"",
    }.items():
        source.put(name, content)
    source.connect()
    assert source.synced()["copied"] == 2

    source.put("a.mp4", b"A")
    team.owner.post(f"{source.path}sync/", expect=202)
    row = source.synced()
    assert (row["copied"], row["unchanged"], row["next_sync_at"] > row["synced_at"]) == (1, 1, True)

    source.put("c.mp4", b"c")
    assert bring_forward(team, job_kinds.SYNC) == 1
    eventually(lambda: source.synced()["synced_at"] > row["synced_at"])
    assert source.videos() == [("a.mp4", b"A"), ("a.mp4", b"a"), ("c.mp4", b"c"), ("é.MOV", large)]

    team.owner.delete(source.path)
    assert bring_forward(team, job_kinds.SYNC) == 0
    assert {"bucket.connected", "bucket.synced", "bucket.disconnected"} <= set(audited(team))


def test_listings_page_and_can_be_taken_up_after_any_key(team, source, monkeypatch):
    names = ["a b", "a%20b", "a+b", "b", "é"]
    for name in names:
        source.put(name, b"")
    source.connect()
    with team.scope():
        reader = bucket_reader.BucketReader(Bucket.objects.get())
    monkeypatch.setattr(bucket_reader, "KEYS_A_PAGE", 2)

    def listed(after):
        return [[each.key.split("/")[1] for each in page] for page in reader.pages(after=after)]

    assert listed("") == [names[:2], names[2:4], names[4:]]
    assert listed(f"{source.prefix}/a+b") == [names[3:]]


def test_a_long_sync_goes_on_in_another_job_and_names_what_it_skips(team, source, monkeypatch):
    source.connect()
    source.synced()
    for name in ("a.mp4", "b.mp4", "c.mp4"):
        source.put(name, name.encode())
    # This process takes the waiting job, with limits that one small object exceeds.
    monkeypatch.setattr(exchange_buckets, "STRETCH_S", 0)
    monkeypatch.setattr(settings, "VA_MAX_UPLOAD_BYTES", 1)
    with team.scope():
        job = Job.objects.get(kind=job_kinds.SYNC.name, ended_at=None)
        claim = claims.Claim(job, "io", uuid.uuid4(), 1)
        Dispatch.objects.filter(job=job).update(lease=claim.lease)
    with acting_for(team.organization.pk):
        runner._handlers[job.kind](runner.Batch(claim))
    row = source.synced()
    assert (row["copied"], row["skipped"]) == (2, 1)
    assert row["problems"] == [
        {"name": f"{source.prefix}/a.mp4", "message": "It has 5 bytes; the limit is 1."}
    ]


def test_credentials_are_stored_encrypted_never_shown_and_can_be_corrected(team, source):
    source.put("a.mp4", b"a")
    source.connect(secret_access_key="wrong-secret")
    assert "secret" in source.synced()["error"]
    right = {"access_key_id": settings.S3_ACCESS_KEY_ID, "secret_access_key": settings.S3_SECRET_ACCESS_KEY}
    reply = team.owner.patch(source.path, **right, sync_every_minutes=0)
    row = source.synced()
    assert (row["error"], row["copied"], row["next_sync_at"]) == ("", 1, None)
    with team.scope():
        everything = str([reply, row, Bucket.objects.values().get(), list(Job.objects.values())])
    assert not any(value in everything for value in right.values())


def test_errors_name_their_cause(source, receivers):
    plain, private = receivers(), receivers(host="127.0.0.2")
    for changes, cause in [
        ({"name": "no-such-bucket"}, "no such bucket"),
        ({"endpoint_url": receivers(statuses=[403], page=UNKNOWN_KEY).url}, "access key is unknown"),
        ({"endpoint_url": receivers(page=b"<html><body/></html>").url}, "does not answer as S3"),
        ({"endpoint_url": plain.url.replace("http", "https")}, "connection to the endpoint failed"),
    ]:
        source.connect(**changes)
        assert cause in source.synced()["error"]
    assert "not a public address" in source.connect(endpoint_url=private.url, expect=400)["detail"]
    with source.team.scope():
        Bucket.objects.update(endpoint_url=private.url)
    source.team.owner.post(f"{source.path}sync/")
    assert "not a public address" in source.synced()["error"]
    assert private.connections == 0
