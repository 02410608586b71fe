"""The web process and the workers as services of `va up`."""

from va_project.embedded.processes import Service
from va_project.serving import parts

NAMES = {"web", *parts.QUEUES}


def web(host: str, port: int) -> Service:
    part = parts.web(host, port, grace_s=2)
    return Service("web", part.command, stop_within_s=4, env=part.env)


def workers() -> list[Service]:
    return [_worker(queue, workforce.niceness) for queue, workforce in parts.QUEUES.items()]


def _worker(queue: str, niceness: int) -> Service:
    part = parts.worker([queue], scheduling=queue == "io")
    return Service(queue, ["nice", f"-n{niceness}", *part.command], stop_within_s=1.5, env=part.env)
