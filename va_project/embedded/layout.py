"""The ports and secrets of one installation, made on its first start and kept."""

import json
import os
import secrets
import socket
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from va_project.embedded.processes import StartFailed
from va_project.home import home, write_private

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000


def _file() -> Path:
    return home() / "layout.json"


def _secret() -> str:
    return secrets.token_hex(32)


@dataclass
class Layout:
    ports: dict[str, int] = field(default_factory=lambda: {"web": DEFAULT_PORT})
    django_secret: str = field(default_factory=_secret)
    app_password: str = field(default_factory=_secret)
    maintenance_password: str = field(default_factory=_secret)
    redis_password: str = field(default_factory=_secret)
    garage_secret: str = field(default_factory=_secret)
    s3_key_id: str = field(default_factory=lambda: f"GK{secrets.token_hex(12)}")
    s3_secret: str = field(default_factory=_secret)

    @classmethod
    def settle(cls, host: str, web_port: int | None) -> "Layout":
        """Read or make the layout, and move any service whose port something else has taken."""
        layout = cls._read()
        with ExitStack() as held:
            for name in ("web", "s3", "postgres", "redis", "garage"):
                address = host if name in ("web", "s3") else LOOPBACK
                insisted = web_port if name == "web" else None
                wishes = [layout.ports.get(name, 0), 0] if insisted is None else [insisted]
                layout.ports[name] = held.enter_context(_listen(address, wishes)).getsockname()[1]
        layout._write()
        return layout

    @classmethod
    def adopt_secret(cls, django_secret: str) -> None:
        replace(cls._read(), django_secret=django_secret)._write()

    @classmethod
    def _read(cls) -> "Layout":
        return cls(**json.loads(_file().read_text())) if _file().exists() else cls()

    def _write(self) -> None:
        write_private(_file(), json.dumps(asdict(self), indent=1))

    def database_url(self, role: str, password: str, database: str = "va") -> str:
        return f"postgresql://{role}:{password}@{LOOPBACK}:{self.ports['postgres']}/{database}"

    def environment(self, host: str) -> dict[str, str]:
        """Settings for the services that the operator has not named."""
        variables = {"VA_SECRET_KEY": self.django_secret}
        if host not in (LOOPBACK, "localhost"):
            variables["VA_ALLOWED_HOSTS"] = "*"
        if "DATABASE_URL" not in os.environ:
            variables["DATABASE_URL"] = self.database_url("va_app", self.app_password)
            variables["DATABASE_MAINTENANCE_URL"] = self.database_url(
                "va_maintenance", self.maintenance_password
            )
        if "REDIS_URL" not in os.environ:
            variables["REDIS_URL"] = f"redis://:{self.redis_password}@{LOOPBACK}:{self.ports['redis']}/0"
        if "S3_ENDPOINT_URL" not in os.environ:
            variables |= {
                "S3_ENDPOINT_URL": f"http://{reachable(host)}:{self.ports['s3']}",
                "S3_PUBLIC_URL": f"http://{{host}}:{self.ports['s3']}",
                "S3_ACCESS_KEY_ID": self.s3_key_id,
                "S3_SECRET_ACCESS_KEY": self.s3_secret,
                "VA_DATA_DISK": str(home()),
            }
        return variables


def reachable(host: str) -> str:
    """An address at which this machine reaches what listens on `host`."""
    return LOOPBACK if host == "0.0.0.0" else host


def _listen(host: str, ports: list[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((host, port))
        except OSError as error:
            cause = error
    raise StartFailed(f"Cannot listen on {host}, port {ports[0]}: {cause.strerror}.")
