"""What must hold before a process may serve. `manage.py check --deploy` reports the same."""

from typing import Any

from django.conf import settings
from django.core import checks
from django.core.checks.security.base import check_secret_key
from django.db import OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from labeling.organizations.tenancy import skips_policies


def problems(*, migrated: bool = False) -> list[str]:
    if settings.UNSET_VARIABLES:
        return [f"{name} is not set." for name in settings.UNSET_VARIABLES]
    if check_secret_key(None):
        return ["VA_SECRET_KEY needs 50 or more random characters. `openssl rand -hex 32` makes one."]
    try:
        if skips_policies():
            return [
                "The role in DATABASE_URL skips row-level security, so organizations would see each other's data. "
                "Name an ordinary role there, and this one in DATABASE_MAINTENANCE_URL."
            ]
        if migrated and not is_migrated():
            return ["The database lacks this release's migrations. Run `va migrate`."]
    except OperationalError as error:
        return [f"The database in DATABASE_URL is not answering: {error}"]
    return []


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def disconnect() -> None:
    """A forked child must inherit neither a connection nor the pool, whose threads do not survive a fork."""
    connections.close_all()
    connections["default"].close_pool()  # type: ignore[attr-defined]


def require(*, migrated: bool = False) -> None:
    """End the process, naming the causes, unless it may serve."""
    found = problems(migrated=migrated)
    disconnect()
    if found:
        raise SystemExit("\n".join(found))


@checks.register(checks.Tags.security, deploy=True)
def _check(**_: Any) -> list[checks.CheckMessage]:
    return [checks.Error(problem, id="va.E001") for problem in problems()]
