import pytest
from django.apps import apps
from django.db import DatabaseError, connection, transaction

from labeling import storage
from labeling.catalog.models import Clip, Project
from labeling.organizations.tenancy import scope
from tests.people import Team

IDENTITY_AND_DISPATCH = {
    *("organizations_user", "organizations_organization", "organizations_member"),
    *("organizations_token", "organizations_invitation", "jobs_dispatch", "jobs_turn"),
}


def rows(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


def test_every_table_but_identity_and_dispatch_forces_row_level_security(stack):
    ours = {
        m._meta.db_table
        for m in apps.get_models()
        if m.__module__.startswith(("labeling", "models_registry"))
    }
    forced = rows(
        "SELECT relname FROM pg_class JOIN pg_policy ON polrelid = pg_class.oid "
        "WHERE relrowsecurity AND relforcerowsecurity"
    )
    assert ours - {name for (name,) in forced} == IDENTITY_AND_DISPATCH


def test_the_app_connects_as_a_role_that_cannot_skip_the_policies(stack):
    assert rows("SELECT rolsuper, rolbypassrls FROM pg_roles WHERE rolname = current_user") == [
        (False, False)
    ]


def test_a_query_finds_only_the_rows_of_the_organization_in_scope(stack, team, catalog):
    with team.scope():
        assert Clip.objects.count() == 240
    assert Clip.objects.count() == 0
    with Team(stack).scope():
        assert Clip.objects.count() == 0


def test_an_inner_scope_does_not_outlive_its_block(team, catalog):
    with transaction.atomic():
        with team.scope():
            assert Project.objects.exists()
        assert not Project.objects.exists()


def test_a_row_cannot_be_written_into_another_organization(stack, team):
    other = Team(stack).organization
    with pytest.raises(DatabaseError, match="row-level security"), scope(team.organization.pk):
        Project.objects.create(organization=other, name="Planted")


def test_objects_cannot_be_reached_without_a_scope(stack):
    with pytest.raises(RuntimeError):
        storage.get("anything")
