"""Owners that the operator makes, where there is nobody yet to invite them."""

from django.core.validators import validate_email
from django.db import transaction

from labeling.organizations import services
from labeling.organizations.models import Member, Organization, Role, User
from labeling.organizations.tenancy import scope


@transaction.atomic
def ensure(*, email: str, organization: str) -> Member:
    """Make whichever of the account and its organization is missing. A new account has no password yet."""
    validate_email(email)
    Organization(name=organization).clean_fields(exclude=["deleted_at"])
    user = User.objects.filter(email=email.lower()).first() or services.create_user(
        email=email, name=email.partition("@")[0][:200], password=None
    )
    owned = user.memberships.filter(
        role=Role.OWNER, organization__name=organization, organization__deleted_at=None
    )
    return owned.first() or services.create_organization(name=organization, owner=user)


def server_token(member: Member) -> str | None:
    with scope(member.organization_id):
        return services.create_token(member=member, name="Command line on the server", role=Role.OWNER).secret
