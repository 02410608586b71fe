"""The web process and the workers, sized for this machine."""

import os
import sys
from pathlib import Path

from va_project.embedded.processes import Service

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
# Idle threads that spin would take the cores from the other processes.
QUIET_THREADS = {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_THREAD_TIMEOUT": "4"}


def web(host: str, port: int) -> Service:
    options = [
        f"--bind={host}:{port}",
        f"--workers={min(8, max(2, CORES // 2))}",
        "--threads=8",
        "--keep-alive=30",
    ]
    command = [
        sys.executable,
        "-m",
        "gunicorn",
        "va_project.wsgi",
        "--preload",
        "--no-control-socket",
        *options,
    ]
    return Service(
        "web", [*command, "--graceful-timeout=2"], stop_within_s=4, env={"OPENBLAS_NUM_THREADS": "1"}
    )


def workers(home: Path) -> list[Service]:
    """Those that nobody waits for run at a lower priority."""
    return [
        _worker("interactive", 0, "--pool=threads", "--concurrency=8"),
        _worker(
            "io",
            5,
            f"--concurrency={min(8, max(2, CORES // 2))}",
            "--beat",
            f"--schedule={home}/logs/schedule",
        ),
        _worker("bulk", 10, "--concurrency=1"),
        _worker("transcode", 19, f"--concurrency={max(1, CORES // 8)}"),
    ]


def _worker(queue: str, niceness: int, *options: str) -> Service:
    celery = [
        sys.executable,
        "-m",
        "celery",
        "--quiet",
        "--app=va_project.celery",
        "worker",
        f"--queues={queue}",
    ]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat", f"--hostname={queue}@%h"]
    command = ["nice", f"-n{niceness}", *celery, *alone, *options]
    return Service(queue, command, stop_within_s=1.5, env=QUIET_THREADS)
