from pathlib import Path

from va_project.embedded.layout import LOOPBACK, Layout
from va_project.embedded.processes import Service, Supervisor
from va_project.home import write_private


def start(supervisor: Supervisor, home: Path, programs: Path, layout: Layout) -> None:
    config = home / "redis.conf"
    # Nothing in Redis has to survive it, so it writes no files.
    write_private(
        config,
        f'bind {LOOPBACK}\nport {layout.ports["redis"]}\nrequirepass {layout.redis_password}\nsave ""\n',
    )
    supervisor.start(Service("redis", [f"{programs}/redis-server", str(config)]))
