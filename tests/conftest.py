"""The tests of a process share one real installation, and work in an organization each."""

import email
import os
import re
import socket
import tempfile
from pathlib import Path

import django
import pytest
from aiosmtpd.controller import Controller
from hypothesis import settings

from tests.stack import INHERITED, Stack, troubles
from va_project.embedded import launcher

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

DATA = os.environ.get("VA_TEST_DATA")
# How many times the usual number of cases the tests of bad input try.
FUZZING = int(os.environ.get("VA_TEST_FUZZING", "1"))


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


# The tests that need a mail server or an identity provider start one on these ports.
MAIL_PORT, OIDC_PORT = _free_port(), _free_port()
SETTINGS = {
    "VA_ALLOWED_NETWORKS": "127.0.0.1/32",
    "VA_WEBHOOK_TIMEOUT_SECONDS": "4",
    "VA_PUBLIC_URL": "http://va.example",
    "VA_EMAIL_URL": f"smtp://127.0.0.1:{MAIL_PORT}",
    "VA_OIDC_ISSUER": f"http://127.0.0.1:{OIDC_PORT}",
    "VA_METRICS_TOKEN": "a token for scraping",
    "VA_OIDC_CLIENT_ID": "va",
    "VA_OIDC_CLIENT_SECRET": "secret",
}

_folder = tempfile.TemporaryDirectory(prefix="va-")
_home = Path(_folder.name) / "home"
_shown = {}


def pytest_configure(config):
    """Give this process the installation's settings, so that tests can use its database as the app does."""
    if config.getoption("numprocesses"):  # it only hands tests to processes that have an installation each
        return
    _home.mkdir(mode=0o711)
    os.environ.clear()
    os.environ |= (
        INHERITED | SETTINGS | {"VA_HOME": str(_home), "DJANGO_SETTINGS_MODULE": "va_project.settings"}
    )
    # Playwright keeps an event loop in the test's thread, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    launcher.configure("127.0.0.1", 0)
    django.setup()
    import va_project.celery  # noqa: F401


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A failure shows what the services have logged since the last one."""
    report = yield
    if report.failed:
        for log in _home.glob("logs/*.log"):
            text = log.read_text(errors="replace")
            if new := troubles(text[_shown.get(log, 0) :]):
                report.sections.append((log.name, new[-4000:]))
            _shown[log] = len(text)
    return report


@pytest.fixture(scope="session")
def data():
    """The folder of public evaluation data."""
    if not DATA:
        pytest.skip("VA_TEST_DATA is not set")
    return Path(DATA)


@pytest.fixture(scope="session")
def fuzzing():
    return FUZZING


@pytest.fixture(scope="session")
def stack():
    stack = Stack(_home, **SETTINGS)
    stack.start()
    yield stack
    django.db.connections["default"].close_pool()
    stack.stop()
    _folder.cleanup()


@pytest.fixture
def team(stack):
    from tests.people import Team

    return Team(stack)


@pytest.fixture
def inbox(stack):
    """The recipients and the link of each mail that the server sends."""

    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):
            text = email.message_from_bytes(envelope.content).get_payload(decode=True).decode()
            self.append((envelope.rcpt_tos, re.search(r"http://\S+", text)[0]))
            return "250 OK"

    server = Controller(
        received := Inbox(), hostname="127.0.0.1", port=django.conf.settings.EMAIL_PORT, ready_timeout=30
    )
    server.start()
    yield received
    server.stop()


@pytest.fixture
def catalog(team):
    from tests.catalogs import Catalog

    return Catalog(team)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The files of the generated demo footage."""
    from workers.video.demo import write_demo

    return write_demo(tmp_path_factory.mktemp("demo"))
