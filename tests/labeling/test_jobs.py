"""Claims are taken here from a queue that no worker serves, and by the real workers where that matters."""

import uuid
from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models.functions import Now

from labeling.catalog import job_kinds
from labeling.jobs import claims, services
from labeling.jobs.models import Dispatch, Job
from tests.people import Team, eventually


@pytest.fixture
def kind(stack):
    kind = services.JobKind("test", f"test-{uuid.uuid4()}", cancellable=True)
    yield kind
    Dispatch.objects.filter(queue=kind.queue).delete()


def add(team, kind, count=1):
    with team.scope():
        return services.enqueue_many(kind, [{}] * count, project_id=None)


def test_a_job_exists_only_if_its_transaction_commits(team, kind):
    with transaction.atomic():
        add(team, kind)
        transaction.set_rollback(True)
    assert claims.claim(kind.queue) is None


def test_a_claimed_job_is_not_claimed_again_until_its_lease_lapses(team, kind):
    [job] = add(team, kind)
    first = claims.claim(kind.queue)
    assert claims.claim(kind.queue) is None
    Dispatch.objects.filter(job=job).update(due_at=Now())
    second = claims.claim(kind.queue)
    assert (second.job, second.attempt) == (job, 2)

    with pytest.raises(claims.LeaseLost), first.finishing():
        Job.objects.filter(pk=job.pk).update(error="written by the worker that lost it")
    with second.finishing():
        pass
    ended = team.owner.get(f"jobs/{job.pk}/")
    assert (ended["status"], ended["error"]) == ("done", "")


def test_a_cancelled_job_can_save_nothing(team, kind):
    [job] = add(team, kind)
    claim = claims.claim(kind.queue)
    assert team.annotator.post(f"jobs/{job.pk}/cancel/")["status"] == "cancelled"
    with pytest.raises(claims.LeaseLost), claim.finishing():
        pass


def test_one_organizations_backlog_does_not_hold_up_anothers_job(stack, team, kind):
    add(team, kind, 50)
    claims.claim(kind.queue)
    [late] = add(Team(stack), kind)
    assert claims.claim(kind.queue).job == late


def test_a_batch_ends_when_it_is_another_organizations_turn(stack, team, kind):
    add(team, kind, 5)
    first = claims.claim(kind.queue)
    assert claims.claim(kind.queue, beside=first)
    add(Team(stack), kind)
    assert claims.claim(kind.queue, beside=first) is None


def test_a_job_that_is_tried_again_runs_alone(team, kind):
    add(team, kind, 2)
    claims.claim(kind.queue).put_back(delay=timedelta(0), counts=True)
    assert claims.claim(kind.queue, beside=claims.claim(kind.queue)) is None


@pytest.mark.parametrize(("attempts", "outcome"), [(1, "done"), (3, "failed")])
def test_the_sweeper_resends_a_dead_workers_job_unless_it_keeps_killing_workers(team, attempts, outcome):
    with team.scope():
        job = services.enqueue(
            job_kinds.DELETE_OBJECTS, project_id=None, delay=timedelta(days=1), prefix="none/"
        )
        Dispatch.objects.filter(job=job).update(lease=uuid.uuid4(), attempts=attempts, due_at=Now())
    eventually(lambda: team.owner.get(f"jobs/{job.pk}/")["status"] == outcome)
