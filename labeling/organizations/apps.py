from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate


class OrganizationsConfig(AppConfig):
    name = "labeling.organizations"

    def ready(self) -> None:
        post_migrate.connect(_grant_tables, sender=self)


def _grant_tables(using: str, **_: Any) -> None:
    """Let the app's role use the tables that the maintenance role owns."""
    with connections["default"].cursor() as cursor:
        cursor.execute("SELECT quote_ident(current_user)")
        (role,) = cursor.fetchone()
    with connections[using].cursor() as cursor:
        cursor.execute(f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {role}")
