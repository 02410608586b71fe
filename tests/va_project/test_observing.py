"""Probes, metrics and logs of the running installation."""

import json
import logging
import uuid
from datetime import timedelta

import httpx
from django.conf import settings
from django.db.models.functions import Now
from django.test import Client, RequestFactory, override_settings
from django.urls import resolve
from prometheus_client.parser import text_string_to_metric_families

from labeling.catalog import job_kinds
from labeling.jobs import claims, services
from labeling.jobs.models import Dispatch
from tests.people import eventually
from va_project.serving import metrics, readiness
from va_project.serving.logs import JsonFormatter


def sampled(text, name, **labels):
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


def scrape(stack):
    headers = {"Authorization": f"Bearer {settings.VA_METRICS_TOKEN}"}
    return httpx.get(f"{stack.url}/metrics", headers=headers).raise_for_status().text


def lines(stack, service, **facts):
    text = (stack.home / "logs" / f"{service}.log").read_text()
    parsed = [json.loads(line) for line in text.split("\n")[:-1] if line.startswith("{")]
    return [line for line in parsed if facts.items() <= line.items()]


def test_probes_answer_for_any_host_and_name_the_service_that_is_missing(stack, monkeypatch):
    pod = {"Host": "pod.invalid:8000"}
    assert httpx.get(f"{stack.url}/api/v1/status/", headers=pod).status_code == 400
    assert httpx.get(f"{stack.url}/healthz", headers=pod).status_code == 200
    eventually(lambda: httpx.get(f"{stack.url}/readyz", headers=pod).status_code == 200)

    monkeypatch.setattr(readiness, "FRESH_FOR_S", 0)
    expected = {"database": True, "migrations": True, "redis": True, "storage": False}
    with override_settings(S3_BUCKET="no-such-bucket"):
        eventually(lambda: Client().get("/readyz").json()["checks"] == expected)
        assert (Client().get("/readyz").status_code, Client().get("/healthz").status_code) == (503, 200)


def test_metrics_need_their_token_and_add_up_the_web_processes_requests(stack, team):
    assert httpx.get(f"{stack.url}/metrics", headers=team.owner.headers).status_code == 401
    with override_settings(VA_METRICS_TOKEN=""):
        assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404

    route = {"route": "/api/v1/join/<slug:secret>/", "method": "GET", "status": "404"}
    before = sampled(scrape(stack), "va_http_requests_total", **route)
    with httpx.Client(headers={"Connection": "close"}) as client:  # so that every process gets some
        for number in range(30):
            client.get(f"{stack.url}/api/v1/join/confidential-{number}/")
    text = scrape(stack)
    assert sampled(text, "va_http_requests_total", **route) == before + 30
    assert "confidential" not in text + (stack.home / "logs" / "web.log").read_text()
    assert sampled(text, "va_worker_present") == 4


def test_metrics_show_the_backlog_and_how_jobs_ended(stack, team):
    def failures():
        return sampled(scrape(stack), "va_job_attempts_total", kind="delete_objects", outcome="failed")

    before, kind = failures(), job_kinds.DELETE_OBJECTS
    with team.scope():
        # Until this commits, no worker sees them.
        jobs = services.enqueue_many(kind, [{"prefix": "none/"}] * 3, project_id=None)
        doomed = {"attempts": claims.MAX_ATTEMPTS, "due_at": Now() - timedelta(hours=1)}
        Dispatch.objects.filter(job__in=jobs).update(**doomed)
        text = eventually(lambda: "va_jobs_waiting" in (text := metrics.render().decode()) and text)
    assert sampled(text, "va_jobs_waiting", queue=kind.queue) >= 3
    assert sampled(text, "va_jobs_oldest_waiting_seconds", queue=kind.queue) >= 3599
    eventually(lambda: failures() == before + 3)
    assert sampled(scrape(stack), "va_job_seconds_count", queue=kind.queue) >= 3


def test_a_requests_id_comes_back_and_follows_its_jobs_and_calls(stack, team, catalog):
    given = str(uuid.uuid4())
    project = f"{stack.url}/api/v1/projects/{catalog.id}"
    with httpx.Client(headers=team.owner.headers | {"X-Request-ID": given}, timeout=120) as client:
        assert client.post(f"{project}/search/", json={"text": "sea"}).headers["X-Request-ID"] == given
        client.post(f"{project}/exports/labels/", json={}).raise_for_status()
        assert len(client.get(f"{project}/", headers={"X-Request-ID": "a b"}).headers["X-Request-ID"]) == 32
    [job] = eventually(lambda: lines(stack, "io", request_id=given, outcome="done"))
    assert team.owner.get(f"jobs/{job['job_id']}/")["kind"] == job["kind"]
    assert lines(stack, "interactive", request_id=given, call="search", organization_id=team.organization.pk)
    [request] = lines(stack, "web", request_id=given, route="/api/v1/projects/<int:id>/search/")
    assert (request["status"], request["id"], request["user_id"]) == (200, catalog.id, team.owner.user.pk)


def test_a_logged_failure_holds_no_secret(team):
    request = RequestFactory().get("/api/v1/join/in-the-path/?text=in-the-query")
    request.resolver_match = resolve(request.path)
    told = f"{settings.DATABASE_URL} {team.owner.token} {settings.SECRET_KEY} http://s3/a?Signature=signed"
    record = logging.makeLogRecord(
        {"msg": f"Error: {request.path}", "request": request, "exc_info": (OSError, OSError(told), None)}
    )
    line = JsonFormatter().format(record)
    assert json.loads(line)["exception"].startswith("OSError: postgresql://[hidden]@127.0.0.1")
    password = settings.DATABASES["default"]["PASSWORD"]
    for secret in (password, team.owner.token, settings.SECRET_KEY, "signed", "in-the-"):
        assert secret not in line
