from django.db.models import Q, QuerySet
from django.utils import timezone
from rest_framework.exceptions import NotFound

from labeling.organizations.models import Invitation, Member, Role, User


def memberships(*, user: User, deleted: bool = False) -> QuerySet[Member]:
    """With `deleted`, those of the deleted organizations that the user owns and so can restore."""
    members = Member.objects.filter(user=user, organization__deleted_at__isnull=not deleted)
    return (
        (members.filter(role=Role.OWNER) if deleted else members)
        .select_related("organization", "user")
        .order_by("id")
    )


def current_member(*, user: User, preferred: int | None) -> Member | None:
    """The user's membership of the preferred organization, or else their first."""
    return (
        memberships(user=user).alias(chosen=Q(organization=preferred or 0)).order_by("-chosen", "id").first()
    )


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), organization__deleted_at=None)


def invitation_for(*, secret: str) -> Invitation:
    found = open_invitations().filter(secret_hash=Invitation.hash(secret)).first()
    if found is None:
        raise NotFound("This invitation has been used, has expired or was withdrawn. Ask for a new link.")
    return found
