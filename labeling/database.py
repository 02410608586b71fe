from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.db import connection
from pgvector.psycopg import register_vector


@contextmanager
def binary_cursor() -> Iterator[psycopg.Cursor[Any]]:
    """A cursor in the current transaction that moves values in binary form; Django's send text."""
    connection.ensure_connection()
    with connection.wrap_database_errors:
        if connection.connection.adapters.types.get("halfvec") is None:
            register_vector(connection.connection)
        with psycopg.Cursor(connection.connection) as cursor:
            cursor.format = psycopg.pq.Format.BINARY
            yield cursor
