"""`va serve` and the production settings, against the services of the running installation."""

import json
import os
import signal
import subprocess
import sys
import uuid

import httpx
import pytest

from labeling.jobs import services
from labeling.jobs.models import Dispatch
from tests.people import Browser, Caller, eventually
from tests.stack import INHERITED, VA

# A worker of a queue that no other serves, whose jobs report progress for as long as they are told to.
SLOW_WORKER = """
import sys, time, django
from va_project.celery import app
from va_project.serving import parts
django.setup()
from labeling.jobs.services import JobKind
from workers.tasks.runner import job

@job(JobKind("slow", sys.argv[1]))
def slow(claim, seconds):
    for _ in range(10 * seconds):
        time.sleep(0.1)
        claim.report(0)
    with claim.finishing():
        pass

app.conf.include = []
command = parts.worker(["io"], concurrency=2).command
app.worker_main([*command[command.index("worker"):], f"--queues={sys.argv[1]}"])
"""


@pytest.fixture
def production(stack, tmp_path):
    return INHERITED | stack.services | {"VA_HOME": str(tmp_path), "VA_PUBLIC_URL": "https://va.example"}


def run(*command, env):
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def test_production_settings_pass_djangos_deployment_checks(production):
    env = production | {"DJANGO_SETTINGS_MODULE": "va_project.settings"}
    result = run(sys.executable, "-m", "django", "check", "--deploy", "--fail-level=DEBUG", env=env)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("web", {"S3_SECRET_ACCESS_KEY": ""}, "S3_SECRET_ACCESS_KEY is not set"),
        ("scheduler", {"VA_SECRET_KEY": "secret"}, "VA_SECRET_KEY needs 50"),
        ("worker io", {"DATABASE_URL": "{DATABASE_MAINTENANCE_URL}"}, "skips row-level security"),
        ("worker fast", {}, "There is no queue"),
    ],
)
def test_a_part_refuses_to_start_and_says_why(production, part, change, cause):
    env = production | {name: value.format(**production) for name, value in change.items()}
    result = run(VA, "serve", *part.split(), env=env)
    assert (result.returncode, cause in result.stderr, "Traceback" in result.stderr) == (1, True, False)


def test_the_operator_makes_an_owner_who_chooses_a_password(stack, production):
    email = f"{uuid.uuid4().hex}@example.com"
    arguments = ["create-owner", email, "--organization", "Harbour", "--token", "--json"]
    made = json.loads(run(VA, *arguments, env=production).stdout)
    assert Caller(stack, made["token"]).get("organization/") == {
        "id": made["organization_id"],
        "name": "Harbour",
    }
    link = httpx.URL(made["link"])
    assert link.host == "va.example"
    browser = Browser(stack)
    browser.post(f"password-reset/{link.path.rpartition('/')[2]}/", password="a long walk by the sea")
    assert browser.post("session/", email=email, password="a long walk by the sea")["role"] == "owner"


def test_a_worker_that_is_told_to_stop_finishes_a_short_job_and_hands_back_a_long_one(team, production):
    kind = services.JobKind("slow", f"test-{uuid.uuid4()}")
    mine = Dispatch.objects.filter(queue=kind.queue)
    env = production | {"VA_STOP_GRACE_SECONDS": "3"}
    worker = subprocess.Popen([sys.executable, "-c", SLOW_WORKER, kind.queue], env=env, process_group=0)
    try:
        with team.scope():
            lengths = [{"seconds": 600}, {"seconds": 2}, {"seconds": 1}]
            long, short, unstarted = services.enqueue_many(kind, lengths, project_id=None)
        eventually(lambda: mine.filter(job=short).exclude(lease=None).exists())
        worker.terminate()
        assert worker.wait(60) == 0
        assert team.owner.get(f"jobs/{short.pk}/")["status"] == "done"
        assert set(mine.values_list("job", "lease", "attempts")) == {
            (long.pk, None, 0),
            (unstarted.pk, None, 0),
        }
    finally:
        if worker.poll() is None:
            os.killpg(worker.pid, signal.SIGKILL)
        mine.delete()
