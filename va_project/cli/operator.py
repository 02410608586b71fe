"""Commands for whoever runs the server. They use its database and bucket directly."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from va_project.cli.client import Failure
from va_project.cli.output import AsJson, plain, show
from va_project.home import client_file

commands = typer.Typer()
PANEL = "On the server"


@contextmanager
def on_the_server(*, migrated: bool = True) -> Iterator[None]:
    """Set Django up, and turn what the services refuse into a message."""
    import django
    from botocore.exceptions import BotoCoreError, ClientError
    from django.db import DatabaseError

    os.environ["DJANGO_SETTINGS_MODULE"] = "va_project.settings"
    django.setup()
    import va_project.celery  # noqa: F401  (names the broker)
    from va_project.serving import preflight

    preflight.require(migrated=migrated)
    try:
        yield
    except DatabaseError as error:
        raise Failure(f"The database refused: {error}") from error
    except (BotoCoreError, ClientError) as error:
        raise Failure(f"Object storage refused: {error}") from error
    finally:
        preflight.disconnect()


def _reset_link(user: Any) -> str:
    from django.conf import settings

    from labeling.organizations import passwords

    local = json.loads(client_file().read_text())["url"] if client_file().exists() else ""
    return (settings.VA_PUBLIC_URL or local).rstrip("/") + passwords.reset_path(user)


@commands.command(rich_help_panel=PANEL)
def migrate() -> None:
    """Bring the database up to this release, as the role in DATABASE_MAINTENANCE_URL."""
    with on_the_server(migrated=False):
        from va_project.serving import preparation

        preparation.migrate(verbosity=1)


@commands.command(rich_help_panel=PANEL)
def prepare_bucket() -> None:
    """Make the bucket if it is missing, and replace its CORS and lifecycle rules with those that uploads need."""
    with on_the_server(migrated=False):
        from va_project.serving import preparation

        preparation.prepare_bucket()
    print("The bucket is ready.")


@commands.command(rich_help_panel=PANEL)
def create_owner(
    email: str,
    organization: Annotated[str, typer.Option(help="Its name.")] = "My organization",
    token: Annotated[bool, typer.Option("--token", help="Also make an API token.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make an organization and its owner, and print a link that sets the password. It can be repeated."""
    with on_the_server():
        from django.core.exceptions import ValidationError

        from va_project.serving import owners

        try:
            member = owners.ensure(email=email, organization=organization)
        except ValidationError as error:
            raise Failure(" ".join(error.messages)) from error
        made = {
            "organization_id": member.organization_id,
            "link": None if member.user.has_usable_password() else _reset_link(member.user),
            "token": owners.server_token(member) if token else None,
        }
    if as_json:
        print(json.dumps(made))
        return
    print(plain(f"{member.user.email} owns “{organization}” (organization {member.organization_id})."))
    for label, value in (("Set the password within a day", made["link"]), ("API token", made["token"])):
        if value:
            print(f"{label}: {value}")


@commands.command(rich_help_panel=PANEL)
def reset_link(email: str) -> None:
    """Print a link that sets a new password for any account."""
    with on_the_server():
        from labeling.organizations.models import User

        if not (user := User.objects.filter(email=email.lower()).first()):
            raise Failure(f"No account has the address {email}.")
        print(_reset_link(user))


@commands.command(rich_help_panel=PANEL)
def usage(as_json: AsJson = False) -> None:
    """List what each organization uses, and its quotas."""
    with on_the_server():
        from labeling.organizations.models import Organization

        _show_usage(Organization.objects.filter(deleted_at=None).order_by("pk"), as_json=as_json)


@commands.command(rich_help_panel=PANEL)
def quota(
    organization: Annotated[int, typer.Argument(help="Its id, which `va usage` shows.")],
    limits: Annotated[
        list[str], typer.Argument(help="Such as bytes=2e12 hours=none clips=default cameras=8.")
    ],
    as_json: AsJson = False,
) -> None:
    """Set an organization's quotas. Nothing that it has already is removed."""
    with on_the_server():
        from labeling.organizations import quotas
        from labeling.organizations.models import Organization
        from labeling.organizations.tenancy import scope

        if not (found := Organization.objects.filter(pk=organization)):
            raise Failure(f"There is no organization {organization}.")
        try:
            with scope(organization):
                quotas.set_limits(changes=dict(each.partition("=")[::2] for each in limits))
        except ValueError as error:
            raise Failure(str(error)) from error
        _show_usage(found, as_json=as_json)


def _show_usage(organizations: Iterable[Any], *, as_json: bool) -> None:
    from labeling.organizations import quotas
    from labeling.organizations.tenancy import scope

    rows = []
    for each in organizations:
        with scope(each.pk):
            rows += [{"id": each.pk, "organization": each.name, **meter} for meter in quotas.usage()]
    show(rows, ["id", "organization", "name", "used", "limit"], as_json=as_json)
