"""The Helm chart and the Compose file, as their own tools read them. No container is run."""

import json
import re
import subprocess
import uuid
from datetime import timedelta
from pathlib import Path

import pytest
import typer.main
import yaml
from django.db import connection
from django.utils import timezone

from labeling.jobs import services
from labeling.jobs.models import Dispatch, Queue
from labeling.organizations.models import Organization
from labeling.organizations.tenancy import scope
from tests.stack import INHERITED
from va_project.cli.main import app
from va_project.embedded import packages

ROOT = Path(__file__).parents[2]
CHART, COMPOSE = ROOT / "infra" / "helm", ROOT / "infra" / "compose"
SETTINGS = set(re.findall(r'"([A-Z_0-9]+)"', (ROOT / "va_project" / "settings.py").read_text()))
SECRETS = [
    *("VA_SECRET_KEY", "APP_PASSWORD", "MAINTENANCE_PASSWORD", "REDIS_PASSWORD"),
    *("S3_ACCESS_KEY_ID", "S3_SECRET_ACCESS_KEY"),
]


@pytest.fixture(scope="module")
def run():
    programs = packages.install(["kubernetes-helm 4.*", "docker-compose"], ROOT / ".tools" / "deploy", print)
    return lambda program, *arguments, **env: subprocess.run(
        [programs / program, *arguments], env=INHERITED | env, capture_output=True, text=True
    )


def rendered(run, *values):
    result = run("helm", "template", "va", CHART, *(f"--set={value}" for value in values))
    assert result.returncode == 0, result.stderr
    return {
        (each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(result.stdout) if each
    }


def assert_is_a_command(words):
    command = typer.main.get_command(app)
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    command.make_context("va", list(words))


def test_the_chart_runs_every_part_with_commands_and_settings_that_exist(run):
    assert run("helm", "lint", "--strict", CHART).returncode == 0
    options = ["env.VA_QUOTA_BYTES=2000000000000", "modelsClaim=models", "serviceMonitor.enabled=true"]
    objects = rendered(run, *options, "ingress.tlsSecret=tls", "workers.bulk.nodeSelector.gpu=yes")
    containers = {
        name.removeprefix("va-"): each["spec"]["template"]["spec"]["containers"][0]
        for (kind, name), each in objects.items()
        if kind in ("Deployment", "Job")
    }
    assert containers.keys() == {"migration", "web", "scheduler", *Queue.values}
    for part, container in containers.items():
        assert_is_a_command(container["args"])
        env = {each["name"]: each["value"] for each in container["env"]}
        assert env.keys() <= SETTINGS and env["VA_QUOTA_BYTES"] == "2000000000000"
        assert ("maintenance" in str(container["envFrom"])) == (part == "migration")
        assert ("livenessProbe" in container) == (part != "migration")
        gpus = container["resources"].get("limits", {}).get("nvidia.com/gpu")
        assert (gpus, container["image"].endswith("-cuda")) == (
            (1, True) if part == "bulk" else (None, False)
        )
    assert "at least 1" in run("helm", "template", CHART, "--set=workers.interactive.minReplicas=0").stderr


def test_workers_scale_on_the_jobs_that_are_due_or_running(run, team):
    queue = f"test-{uuid.uuid4().hex}"
    [trigger] = rendered(run, f"workers.{queue}.minReplicas=0")["ScaledObject", f"va-{queue}"]["spec"][
        "triggers"
    ]
    kind, deleted = services.JobKind("test", queue), Organization.objects.create(deleted_at=timezone.now())
    with team.scope():
        services.enqueue_many(kind, [{}] * 2, project_id=None)
        running, _ = services.enqueue_many(kind, [{}] * 2, project_id=None, delay=timedelta(hours=1))
        Dispatch.objects.filter(job=running).update(lease=uuid.uuid4())
    with scope(deleted.pk):
        services.enqueue(kind, project_id=None)
    with connection.cursor() as cursor:  # as the app's role and in no organization, as KEDA asks
        backlog = cursor.execute(trigger["metadata"]["query"]).fetchone()
    Dispatch.objects.filter(queue=queue).delete()
    assert backlog == (3,)


def test_the_compose_file_runs_every_part_and_has_no_default_secret(run):
    files = ["--env-file=/dev/null", f"--file={COMPOSE}/compose.yaml", f"--file={COMPOSE}/compose.cuda.yaml"]
    secrets = {name: f"my-{name}" for name in SECRETS}
    for name in SECRETS:
        assert name in run("docker-compose", *files, "config", **secrets | {name: ""}).stderr
    described = json.loads(run("docker-compose", *files, "config", "--format=json", **secrets).stdout)
    ours = {name: each for name, each in described["services"].items() if "video-annotator" in each["image"]}
    assert ours.keys() == {"migrate", "bucket", "web", "scheduler", *Queue.values}
    for name, service in ours.items():
        assert_is_a_command(service["command"])
        assert service["environment"].keys() <= SETTINGS
        assert ("my-MAINTENANCE_PASSWORD" in str(service)) == (name == "migrate")
