import errno

import pytest
from django.conf import settings
from django.test import Client, override_settings

from labeling import outages, storage
from labeling.jobs import claims, services
from labeling.jobs.models import Dispatch
from workers.tasks.runner import settling


def test_what_would_eat_the_disks_reserve_is_refused(team):
    project = team.owner.post("projects/", name="Full")["id"]
    client, file = (
        Client(SERVER_NAME="localhost", headers=team.owner.headers),
        {"name": "a", "fingerprint": "a"},
    )
    free = outages.spare_bytes() + settings.VA_DISK_RESERVE_BYTES

    def upload(size):
        return client.post(f"/api/v1/projects/{project}/uploads/", file | {"size": size}, "application/json")

    with override_settings(VA_DISK_RESERVE_BYTES=free * 3 // 4, VA_MAX_UPLOAD_BYTES=free):
        refused = upload(free // 2)
        assert (refused.status_code, refused.json()["code"]) == (507, "disk_full")
        assert upload(100).status_code == 200
    with override_settings(VA_DISK_RESERVE_BYTES=free * 3), team.scope(), pytest.raises(outages.DiskFull):
        storage.put("any", b"content")


@pytest.mark.parametrize(
    ("error", "status"), [(outages.DiskFull(), "queued"), (OSError(errno.ENOSPC, "No space"), "failed")]
)
def test_a_job_waits_for_room_in_the_stores_but_not_for_ever_on_a_workers_own_disk(team, error, status):
    kind = services.JobKind("test", f"full-{team.organization.pk}")
    with team.scope():
        job = services.enqueue(kind, project_id=None)
    Dispatch.objects.filter(job=job).update(attempts=claims.MAX_ATTEMPTS - 1)
    with settling(claims.claim(kind.queue)):
        raise error
    Dispatch.objects.filter(job=job).delete()
    found = team.owner.get(f"jobs/{job.pk}/")
    assert (found["status"], found["error"]) == (status, "The server's disk is full.")
