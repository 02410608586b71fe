"""Everything that `va up` runs, from an empty home or a used one."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import django
import httpx
from django.conf import settings

from va_project.embedded import application, packages, postgres, redis
from va_project.embedded.layout import Layout, reachable
from va_project.embedded.processes import StartFailed, Supervisor
from va_project.home import home, services_file, write_private


@dataclass(frozen=True)
class Installation:
    url: str
    first_password: str | None
    supervisor: Supervisor


def configure(host: str, port: int | None) -> Layout:
    """Settle ports and secrets, and write them where the settings look."""
    layout = Layout.settle(host, port)
    write_private(
        services_file(), "".join(f"{name}={value}\n" for name, value in layout.environment(host).items())
    )
    return layout


class AlreadyRunning(StartFailed):
    pass


def embedded_services() -> list[str]:
    """Those that the operator has not named. Ask before the settings load, since they add the rest."""
    return [name for name in packages.SPECS if name not in os.environ]


@contextmanager
def stores(*, host: str, port: int | None, say: Callable[[str], None]) -> Iterator[tuple[Supervisor, Layout]]:
    """Hold the home and run PostgreSQL, Redis and S3. What else the supervisor starts is stopped first."""
    # Others may pass through it but not list it: under root, PostgreSQL runs as another user.
    home().mkdir(mode=0o711, parents=True, exist_ok=True)
    os.environ |= {"VA_HOME": str(home()), "DJANGO_SETTINGS_MODULE": "va_project.settings"}
    with (home() / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AlreadyRunning(f"Video Annotator is already running in {home()}.") from None
        supervisor = Supervisor(home())
        supervisor.end_leftovers()
        try:
            yield supervisor, _start_stores(supervisor, host, port, say)
        finally:
            supervisor.stop([application.NAMES])


def _start_stores(supervisor: Supervisor, host: str, port: int | None, say: Callable[[str], None]) -> Layout:
    embedded = embedded_services()
    layout = configure(host, port)
    django.setup()
    # It needs the settings that have just been written.
    from va_project.embedded import garage

    programs = packages.install(
        [spec for name in embedded for spec in packages.SPECS[name]], home() / "programs", say
    )
    say("Starting the services")
    if "DATABASE_URL" in embedded:
        postgres.start(supervisor, home(), programs, layout)
    if "REDIS_URL" in embedded:
        redis.start(supervisor, home(), programs, layout)
    if "S3_ENDPOINT_URL" in embedded:
        garage.start(supervisor, home(), programs, layout, host)
        garage.provision(supervisor, home(), programs, layout)
    if "DATABASE_URL" in embedded:
        postgres.provision(supervisor, layout)
    return layout


@contextmanager
def running(*, host: str, port: int | None, say: Callable[[str], None]) -> Iterator[Installation]:
    alone = "DATABASE_URL" in embedded_services()
    with stores(host=host, port=port, say=say) as (supervisor, layout):
        yield _start(supervisor, layout, host, say, alone=alone)


def _start(
    supervisor: Supervisor, layout: Layout, host: str, say: Callable[[str], None], *, alone: bool
) -> Installation:
    """`alone`: no worker elsewhere can be using this database."""
    from labeling.jobs.claims import release_all
    from va_project.embedded import first_owner
    from va_project.serving import preflight, preparation

    if not (settings.WEB_APP / "index.html").exists():
        raise StartFailed("The web app has not been built. In a checkout, `make run` builds it.")
    if problems := preflight.problems():
        raise StartFailed("\n".join(problems))
    _fetch_encoder(say)
    settings.VA_CACHE.mkdir(mode=0o700, parents=True, exist_ok=True)
    preparation.migrate()
    if alone:
        release_all()
    url = f"http://{reachable(host)}:{layout.ports['web']}"
    password = first_owner.prepare(url)
    preflight.disconnect()

    say("Starting the web process and the workers")
    for service in [application.web(host, layout.ports["web"]), *application.workers()]:
        supervisor.start(service)
    with httpx.Client(trust_env=False, timeout=30) as client:
        supervisor.wait_until("A worker", lambda: _is_ready(client, url))
    return Installation(url, password, supervisor)


def _fetch_encoder(say: Callable[[str], None]) -> None:
    from workers.encoders import UnsupportedEncoder, fetch

    name = settings.VA_ENCODERS[0]
    say(f"Getting the encoder {name}")
    try:
        fetch(name)
    except (UnsupportedEncoder, OSError) as error:
        raise StartFailed(f"The encoder {name} could not be had: {error}") from error


def _is_ready(client: httpx.Client, url: str) -> bool:
    try:
        reply = client.get(f"{url}/api/v1/status/")
    except httpx.TransportError:
        return False
    return reply.is_success and reply.json()["ready"]
