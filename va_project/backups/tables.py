"""The database's part of a backup.

Rows move by COPY, and migrations make the tables. Unlike a pg_dump file, that opens in an older PostgreSQL and
under other role names, needs no client programs, and runs no SQL from the file.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedWriter
from typing import Any
from zipfile import ZipFile

import psycopg
from django.db import connections, transaction
from django.db.migrations.executor import MigrationExecutor
from psycopg import sql
from pydantic import BaseModel

from labeling import storage
from labeling.organizations.models import User

CHUNK_BYTES = 2**20


class Unusable(Exception):
    """The message says why there can be no backup or restore."""


class Contents(BaseModel):
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]
    sequences: dict[str, int]


@contextmanager
def _transaction() -> Iterator[psycopg.Cursor[Any]]:
    database = connections["maintenance"]
    with (
        transaction.atomic("maintenance"),
        database.wrap_database_errors,
        database.connection.cursor() as cursor,
    ):
        yield cursor


def require_every_row() -> None:
    with _transaction() as cursor:
        cursor.execute("SELECT FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolbypassrls)")
        if not cursor.rowcount:
            raise Unusable(
                "The role in DATABASE_MAINTENANCE_URL needs BYPASSRLS, to reach every organization."
            )


@contextmanager
def no_deletions() -> Iterator[None]:
    """Wait for the deletions of objects that are under way, and hold off all others."""
    try:
        with _transaction() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [storage.BACKUP_LOCK])
        yield
        # If the connection was lost meanwhile then so was the lock, and this fails.
        with _transaction() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [storage.BACKUP_LOCK])
    finally:
        connections["maintenance"].close()


def _copy(table: str, columns: list[str], direction: str) -> sql.Composed:
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    return sql.SQL("COPY {} ({}) {} (FORMAT binary)").format(sql.Identifier(table), names, sql.SQL(direction))


def save(archive: ZipFile) -> Contents:
    """Every table as it was at one moment."""
    with _transaction() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        contents = Contents(
            migrations=cursor.execute("SELECT app, name FROM django_migrations ORDER BY id").fetchall(),
            columns=_columns(cursor),
            sequences=dict(
                cursor.execute(
                    "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema()"
                    " AND last_value IS NOT NULL AND sequencename <> 'django_migrations_id_seq'"
                )
            ),
        )
        for table, columns in contents.columns.items():
            with (
                cursor.copy(_copy(table, columns, "TO STDOUT")) as rows,
                BufferedWriter(archive.open(f"tables/{table}", "w", force_zip64=True), CHUNK_BYTES) as file,
            ):
                file.writelines(rows)
    return contents


def _columns(cursor: psycopg.Cursor[Any]) -> dict[str, list[str]]:
    cursor.execute(
        "SELECT table_name::text, array_agg(column_name::text ORDER BY ordinal_position)"
        " FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)"
        " WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND is_generated = 'NEVER'"
        " AND table_name <> 'django_migrations' GROUP BY 1 ORDER BY 1"
    )
    return dict(cursor)


def make_empty(contents: Contents) -> None:
    """Make the tables as they were when the backup was made."""
    executor = MigrationExecutor(connections["maintenance"])
    wanted, applied = set(contents.migrations), executor.loader.applied_migrations.keys()
    if unknown := wanted - executor.loader.graph.nodes.keys():
        raise Unusable(
            f"A later release made this backup ({'.'.join(min(unknown))}). Install that one first."
        )
    if User._meta.db_table in executor.connection.introspection.table_names():
        if User.objects.using("maintenance").exists():
            raise Unusable(
                "This installation is in use. Restore into an empty VA_HOME, or an empty database."
            )
        if applied - wanted:
            raise Unusable("The database has been migrated past this backup. Restore into an empty one.")
    in_order = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(
        [], plan=[(step, False) for step, _ in in_order if (step.app_label, step.name) in wanted]
    )


def load(archive: ZipFile, contents: Contents) -> None:
    """All rows or none."""
    with _transaction() as cursor:
        tables = list(map(sql.Identifier, _columns(cursor)))
        cursor.execute(sql.SQL("TRUNCATE {}").format(sql.SQL(", ").join(tables)))
        # They guard new rows, and would look for others that have not been loaded yet.
        _switch_triggers(cursor, tables, "DISABLE")
        for table, columns in contents.columns.items():
            with (
                cursor.copy(_copy(table, columns, "FROM STDIN")) as rows,
                archive.open(f"tables/{table}") as file,
            ):
                shutil.copyfileobj(file, rows, CHUNK_BYTES)
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        _switch_triggers(cursor, tables, "ENABLE")
        cursor.executemany("SELECT setval(quote_ident(%s), %s)", contents.sequences.items())
        cursor.execute("ANALYZE")


def _switch_triggers(cursor: psycopg.Cursor[Any], tables: list[sql.Identifier], switch: str) -> None:
    for table in tables:
        cursor.execute(sql.SQL("ALTER TABLE {} {} TRIGGER USER").format(table, sql.SQL(switch)))
