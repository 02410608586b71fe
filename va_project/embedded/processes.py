"""Child processes of `va up`: started, restarted if they die, stopped in reverse order."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from va_project.home import write_private

MAX_LOG_BYTES = 20 * 2**20


class StartFailed(Exception):
    """The message says what went wrong and what to do about it."""


@dataclass
class Service:
    name: str
    command: list[str]
    stop_signal: int = signal.SIGTERM
    # A worker's unfinished job is simply taken up again, so a worker need not be waited for.
    stop_within_s: float = 20
    env: dict[str, str] = field(default_factory=dict)
    popen_options: dict[str, Any] = field(default_factory=dict)


class Supervisor:
    def __init__(self, home: Path) -> None:
        self.logs = home / "logs"
        self.logs.mkdir(mode=0o700, exist_ok=True)
        self._record = home / "processes.json"
        self._running: list[tuple[Service, psutil.Popen]] = []

    def end_leftovers(self) -> None:
        """Stop what a killed `va up` left running. The start time tells it from a reused process id."""
        for pid, started, stop_signal, patience in reversed(json.loads(self._read_record())):
            with suppress(psutil.NoSuchProcess):
                if abs((process := psutil.Process(pid)).create_time() - started) < 2:
                    _end([(process, stop_signal, patience)])

    def _read_record(self) -> str:
        return self._record.read_text() if self._record.exists() else "[]"

    def start(self, service: Service) -> None:
        self._running.append((service, self._spawn(service)))
        self._write_record()

    def _spawn(self, service: Service) -> psutil.Popen:
        log = self.logs / f"{service.name}.log"
        with log.open("ab") as output:
            return psutil.Popen(
                service.command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=os.environ | service.env,
                cwd="/",
                # So that Ctrl+C reaches `va up` alone, which then stops things in order.
                # Not a session: Linux shares the processor equally among those, whatever their niceness.
                process_group=0,
                **service.popen_options,
            )

    def _write_record(self) -> None:
        rows = [
            (child.pid, child.create_time(), each.stop_signal, each.stop_within_s)
            for each, child in self._running
        ]
        write_private(self._record, json.dumps(rows))

    def wait_until(self, what: str, ready: Callable[[], object], timeout_s: float = 300) -> None:
        deadline = time.monotonic() + timeout_s
        while not ready():
            for service, child in self._running:
                if child.poll() is not None:
                    log = self.logs / f"{service.name}.log"
                    tail = "\n".join(log.read_text(errors="replace").splitlines()[-15:])
                    raise StartFailed(f"{service.name} stopped while starting. The end of {log}:\n{tail}")
            if time.monotonic() > deadline:
                raise StartFailed(
                    f"{what} did not become ready in {timeout_s:.0f} s. The logs are in {self.logs}."
                )
            time.sleep(0.1)

    def restart_dead(self) -> list[str]:
        dead = [n for n, (_, child) in enumerate(self._running) if child.poll() is not None]
        for n in dead:
            service, child = self._running[n]
            _kill_group(child.pid)
            self._running[n] = service, self._spawn(service)
            self._write_record()
        return [self._running[n][0].name for n in dead]

    def rotate_logs(self) -> None:
        """Copied and emptied rather than renamed, since the services keep them open."""
        for log in self.logs.glob("*.log"):
            if log.stat().st_size > MAX_LOG_BYTES:
                with suppress(OSError):  # on a full disk, making room matters more than the copy
                    shutil.copyfile(log, log.with_suffix(".log.1"))
                os.truncate(log, 0)

    def stop(self, stages: list[set[str]]) -> None:
        """Stop the named services stage by stage, then all others."""
        for names in [*stages, {service.name for service, _ in self._running}]:
            _end([(child, s.stop_signal, s.stop_within_s) for s, child in self._running if s.name in names])
            self._running = [
                (service, child) for service, child in self._running if service.name not in names
            ]
        self._record.unlink(missing_ok=True)


def _end(processes: list[tuple[psutil.Process, int, float]]) -> None:
    began = time.monotonic()
    for process, stop_signal, _ in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(stop_signal)
    for process, _, patience in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < began + patience:
                time.sleep(0.05)
        _kill_group(process.pid)
        with suppress(psutil.TimeoutExpired):
            process.wait(0.5)


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
