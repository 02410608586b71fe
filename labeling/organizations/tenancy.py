"""Row-level security: a query sees the rows of the organization in scope, and with no scope none."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import connection, models, transaction

_organization: ContextVar[int | None] = ContextVar("organization", default=None)


def current_organization() -> int | None:
    return _organization.get()


@contextmanager
def acting_for(organization_id: int) -> Iterator[None]:
    """Name the organization for object keys and new rows, without opening a transaction."""
    token = _organization.set(organization_id)
    try:
        yield
    finally:
        _organization.reset(token)


@contextmanager
def scope(organization_id: int) -> Iterator[None]:
    """One transaction that reads and writes this organization's rows."""
    # The setting outlives a savepoint, so an inner scope must put the outer one back.
    nested, outer = connection.in_atomic_block, current_organization()
    with transaction.atomic(), acting_for(organization_id):
        _set_tenant(organization_id)
        yield
        if nested and not connection.needs_rollback:
            _set_tenant(outer)


def _set_tenant(organization_id: int | None) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('va.organization', %s, true)", [str(organization_id or "")])


def skips_policies() -> bool:
    """Whether the app's database role would see every organization's rows."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user")
        return cursor.fetchone()[0]


class RowLevelSecurity(models.BaseConstraint):
    """Declared as a constraint, so that migrations carry the policy with the table."""

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        schema_editor.deferred_sql.append(self.create_sql(model, schema_editor))

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        table = schema_editor.quote_name(model._meta.db_table)
        # The subquery makes PostgreSQL read the setting once a statement instead of once a row.
        return (
            f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; "
            f"CREATE POLICY tenant ON {table} USING (organization_id = "
            "(SELECT NULLIF(current_setting('va.organization', true), '')::bigint))"
        )

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        table = schema_editor.quote_name(model._meta.db_table)
        return f"DROP POLICY tenant ON {table}; ALTER TABLE {table} DISABLE ROW LEVEL SECURITY"

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """Only the database can check this."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RowLevelSecurity) and other.name == self.name
