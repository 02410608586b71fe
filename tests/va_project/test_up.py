"""`va up` itself, in a home of its own."""

import json
import re
import signal
import socket

import httpx
import psutil
import pytest

from tests.people import eventually
from tests.stack import Stack

ELSEWHERE = "127.0.0.2"


def alive(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if runs(process)]


@pytest.fixture
def installation(tmp_path):
    installation = Stack(tmp_path / "my home")
    yield installation
    if hasattr(installation, "process"):
        installation.stop()


def test_an_installation_survives_kills_keeps_its_data_and_stops_cleanly(installation, demo, tmp_path):
    (folder := tmp_path / "Holiday").mkdir()
    for file in demo[:3]:
        (folder / file.name).symlink_to(file)

    def statuses():
        listed = installation.va("videos", "--project", "Holiday", "--json")
        return [row["status"] for row in json.loads(listed.stdout or "[]")]

    installation.start("--port", 0, folder)
    password = re.search(r"Password: (\S+)", installation.output.read_text())[1]
    assert installation.va("status").returncode == 0
    assert "already running" in installation.va("up").stderr
    eventually(lambda: len(statuses()) == 3)
    orphans = psutil.Process(installation.process.pid).children(recursive=True)
    installation.process.kill()
    installation.process.wait()

    installation.start("--host", ELSEWHERE)
    eventually(lambda: not alive(orphans))
    eventually(lambda: statuses() == ["ready"] * 3)
    assert f"Password: {password}" in installation.output.read_text()
    [project] = installation.api.get("projects/").json()["results"]
    url = installation.api.get(f"projects/{project['id']}/videos/").json()["results"][0]["play_url"]
    assert (httpx.URL(url).host, httpx.get(url).status_code) == (ELSEWHERE, 200)

    children = psutil.Process(installation.process.pid).children()
    next(child for child in children if "redis" in child.name()).kill()
    eventually(lambda: "redis stopped and was started again" in installation.output.read_text())
    installation.va("upload", "--project", "Holiday", "--wait", demo[3]).check_returncode()
    assert (
        len(
            json.loads(
                installation.va("search", "--project", "Holiday", "--json", "--limit", 3, "sea").stdout
            )
        )
        == 3
    )

    everything = psutil.Process(installation.process.pid).children(recursive=True)
    installation.process.send_signal(signal.SIGINT)
    assert installation.process.wait(120) == 0
    eventually(lambda: not alive(everything), 10)
    assert installation.va("status").returncode == 1


def test_a_port_in_use_is_named_before_anything_is_downloaded(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = installation.va("up", "--port", taken.getsockname()[1])
    assert (result.returncode, "Address already in use" in result.stderr) == (1, True)
    assert not (installation.home / "programs").exists()


def test_a_database_role_that_skips_row_level_security_is_refused(installation, stack):
    services = dict(line.split("=", 1) for line in (stack.home / "services.env").read_text().splitlines())
    installation.env |= services | {"DATABASE_URL": services["DATABASE_MAINTENANCE_URL"]}
    result = installation.va("up", "--port", 0)
    assert (result.returncode, "skips row-level security" in result.stderr) == (1, True)


def test_client_commands_say_what_is_missing(installation, stack):
    assert "va up" in installation.va("videos", "--project", "Any").stderr
    assert "unknown, expired or revoked" in stack.va("videos", "--project", "Any", token="wrong").stderr


def test_the_web_app_and_the_api_reference_load_nothing_from_elsewhere(stack):
    page = httpx.get(f"{stack.url}/projects/1")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    for text in (page.text, httpx.get(f"{stack.url}/api/v1/docs/").text):
        sources = re.findall(r'<(?:script|link)[^>]*(?:src|href)="([^"]+)"', text)
        assert {
            httpx.get(stack.url + source).status_code for source in sources if not source.startswith("data:")
        } == {200}
