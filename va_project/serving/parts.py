"""The command of each part of an installation, sized for this machine. `va up` and `va serve` both run these."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
HALF_THE_CORES = min(8, max(2, CORES // 2))
# Idle threads that spin would take the cores from the other processes.
QUIET_THREADS = {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_THREAD_TIMEOUT": "4"}
PLAIN_LOGS = {"HF_HUB_DISABLE_PROGRESS_BARS": "1"}
CELERY = [sys.executable, "-m", "celery", "--quiet", "--app=va_project.celery"]


@dataclass(frozen=True)
class Workforce:
    concurrency: int
    # On a machine that runs everything, those that nobody waits for give way.
    niceness: int
    # Threads share one copy of the models; processes keep a crash to one job.
    pool: str = "prefork"


QUEUES = {
    "interactive": Workforce(8, niceness=0, pool="threads"),
    "io": Workforce(HALF_THE_CORES, niceness=5),
    "bulk": Workforce(1, niceness=10),
    "transcode": Workforce(max(1, CORES // 8), niceness=19),
}


@dataclass(frozen=True)
class Part:
    command: list[str]
    env: dict[str, str]

    def become(self) -> NoReturn:
        """Replace this process, so that signals reach the part itself. The operator's variables win."""
        os.execve(self.command[0], self.command, self.env | dict(os.environ))


def web(host: str, port: int, *, processes: int | None = None, grace_s: int = 25) -> Part:
    options = [
        f"--bind={host}:{port}",
        f"--workers={processes or HALF_THE_CORES}",
        f"--graceful-timeout={grace_s}",
        "--config=python:va_project.serving.gunicorn_config",
        "--threads=8",
        "--keep-alive=30",
        "--preload",
        "--no-control-socket",
    ]
    return Part(
        [sys.executable, "-m", "gunicorn", "va_project.wsgi", *options], {"OPENBLAS_NUM_THREADS": "1"}
    )


def worker(queues: Sequence[str], *, concurrency: int | None = None, scheduling: bool = False) -> Part:
    """Raises ValueError for queues that do not exist or cannot share a worker."""
    if unknown := [queue for queue in queues if queue not in QUEUES]:
        raise ValueError(f"There is no queue “{unknown[0]}”. The queues are {', '.join(QUEUES)}.")
    if len({QUEUES[queue].pool for queue in queues}) > 1:
        raise ValueError(f"{' and '.join(queues)} cannot share a worker. Start one for each.")
    options = [
        f"--queues={','.join(queues)}",
        f"--hostname={'-'.join(queues)}@%h",
        f"--pool={QUEUES[queues[0]].pool}",
        f"--concurrency={concurrency or min(QUEUES[queue].concurrency for queue in queues)}",
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        *(["--beat"] if scheduling else []),
    ]
    return Part([*CELERY, "worker", *options], QUIET_THREADS | PLAIN_LOGS)


def scheduler() -> Part:
    return Part([*CELERY, "beat"], QUIET_THREADS)
