"""Steps that the tests of exports, imports, webhooks and buckets share."""

import csv
import io

import httpx
from django.db.models.functions import Now

from labeling.jobs.models import Dispatch
from labeling.jobs.services import wake
from labeling.organizations.models import AuditEvent
from tests.people import eventually


def ended(person, job_id, route="jobs"):
    return eventually(lambda: (job := person.get(f"{route}/{job_id}/"))["ended_at"] and job)


def export(person, project, what, **options):
    """The file's bytes."""
    started = person.post(f"projects/{project}/exports/{what}/", expect=202, **options)
    assert ended(person, started["job"]["id"])["error"] == ""
    return httpx.get(person.get(f"exports/{started['id']}/")["url"]).raise_for_status().content


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode(), newline="")))


def upload(person, project, content, purpose="annotations", name="file"):
    begun = person.post(
        f"projects/{project}/uploads/", name=name, size=len(content), fingerprint="f", purpose=purpose
    )
    for part in begun["parts"]:
        httpx.put(part["url"], content=content).raise_for_status()
    return person.post(f"uploads/{begun['id']}/complete/")["id"]


def import_labels(person, project, content, **options):
    """The ended job."""
    file = upload(person, project, content if isinstance(content, bytes) else content.encode())
    return ended(person, person.post(f"uploads/{file}/import/", expect=202, **options)["id"], "imports")


def bring_forward(team, kind):
    """Make the organization's waiting jobs of a kind due, as if their time had come."""
    waiting = Dispatch.objects.filter(organization=team.organization, kind=kind.name, lease=None)
    count = waiting.update(due_at=Now())
    wake(kind.queue, count)
    return count


def audited(team):
    with team.scope():
        return list(AuditEvent.objects.order_by("pk").values_list("action", flat=True))
