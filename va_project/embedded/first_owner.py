"""The account that the first start makes, and the token that the client commands use."""

import json
import secrets

from labeling.organizations import services
from labeling.organizations.models import Member, User
from va_project.home import client_file, write_private
from va_project.serving import owners

EMAIL = "owner@localhost"


def prepare(url: str) -> str | None:
    """Save the client's address and token. Gives the generated password for as long as it is in use."""
    saved = json.loads(client_file().read_text()) if client_file().exists() else {}
    if not User.objects.exists():
        saved = {"password": secrets.token_urlsafe(12)}
        # Written first, so that a start that is killed here cannot leave an account that nobody can open.
        write_private(client_file(), json.dumps(saved))
        services.create_user(email=EMAIL, name="Owner", password=saved["password"])
    owner = User.objects.filter(email=EMAIL).first()
    if not (owner and "password" in saved and owner.check_password(saved["password"])):
        saved.pop("password", None)
    elif "token" not in saved:
        member = Member.objects.filter(user=owner).first() or services.create_organization(
            name="My organization", owner=owner
        )
        saved["token"] = owners.server_token(member)
    write_private(client_file(), json.dumps(saved | {"url": url}))
    return saved.get("password")
