import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

import psutil
import psycopg
from psycopg import sql

from va_project.embedded.layout import LOOPBACK, Layout
from va_project.embedded.processes import Service, StartFailed, Supervisor


def start(supervisor: Supervisor, home: Path, programs: Path, layout: Layout) -> None:
    folder = home / "postgres"
    folder.mkdir(mode=0o700, exist_ok=True)
    prefix, options = _unprivileged(folder, programs)
    if not (folder / "data").exists():
        # Made under another name, so that a start that is killed half way leaves no data folder.
        shutil.rmtree(folder / "new", ignore_errors=True)
        password = folder / "password"
        password.write_text(layout.maintenance_password)
        password.chmod(0o644)
        initdb = [
            *(
                f"{programs}/initdb",
                f"--pgdata={folder}/new",
                "--username=va_maintenance",
                f"--pwfile={password}",
            ),
            *("--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"),
            *("--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
        ]
        made = subprocess.run([*prefix, *initdb], capture_output=True, text=True, cwd="/", **options)
        password.unlink()
        if made.returncode:
            raise StartFailed(f"PostgreSQL could not make its data folder in {folder}:\n{made.stderr}")
        (folder / "new").rename(folder / "data")
    tuning = {
        "listen_addresses": LOOPBACK,
        "port": layout.ports["postgres"],
        "unix_socket_directories": "",
        "max_connections": 300,
        "shared_buffers": f"{min(2048, psutil.virtual_memory().total // 2**23)}MB",
        "work_mem": "16MB",
        "max_wal_size": "4GB",
        "random_page_cost": 1.1,
        "jit": "off",
    }
    command = [
        *prefix,
        f"{programs}/postgres",
        "-D",
        f"{folder}/data",
        *(f"--{k}={v}" for k, v in tuning.items()),
    ]
    supervisor.start(
        Service("postgres", command, stop_signal=signal.SIGINT, stop_within_s=60, popen_options=options)
    )


def _unprivileged(folder: Path, programs: Path) -> tuple[list[str], dict[str, Any]]:
    """A command prefix and Popen options that run PostgreSQL, which refuses to run as root."""
    if os.geteuid() != 0:
        return [], {}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    options: dict[str, Any] = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    if subprocess.run(["test", "-x", programs / "postgres"], cwd="/", **options).returncode == 0:
        return [], options
    # The home is inside a folder that only root may enter, such as /root. Rather than open that
    # folder to everyone, let this one process pass file permissions.
    identity = [f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
    capability = ["--securebits=+no_setuid_fixup", "--inh-caps=+dac_override", "--ambient-caps=+dac_override"]
    return ["setpriv", *identity, *capability], {}


def provision(supervisor: Supervisor, layout: Layout) -> None:
    """Make the database and the ordinary role that everything but migrations uses."""
    url = layout.database_url("va_maintenance", layout.maintenance_password, "postgres")
    supervisor.wait_until("PostgreSQL", lambda: psycopg.pq.PGconn.ping(url.encode()) == psycopg.pq.Ping.OK)
    with psycopg.connect(url, autocommit=True) as server:
        if not server.execute("SELECT FROM pg_roles WHERE rolname = 'va_app'").rowcount:
            server.execute(sql.SQL("CREATE ROLE va_app LOGIN PASSWORD {}").format(layout.app_password))
        if not server.execute("SELECT FROM pg_database WHERE datname = 'va'").rowcount:
            server.execute("CREATE DATABASE va")
