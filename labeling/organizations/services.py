from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from labeling.errors import Conflict
from labeling.organizations import audit
from labeling.organizations.access import Access
from labeling.organizations.models import Invitation, Member, Organization, Role, Token, User, rank
from labeling.organizations.tenancy import scope

INVITATION_LIFETIME = timedelta(days=7)


def create_user(*, email: str, name: str, password: str) -> User:
    user = User(email=email.lower(), name=name)
    user.set_password(password)
    user.save()
    return user


@transaction.atomic
def create_organization(*, name: str, owner: User) -> Member:
    return Member.objects.create(
        organization=Organization.objects.create(name=name), user=owner, role=Role.OWNER
    )


def create_token(
    *, member: Member, name: str, role: str, project_id: int | None = None, expires_at: datetime | None = None
) -> Token:
    token = Token(member=member, name=name, role=role, project_id=project_id, expires_at=expires_at)
    token.make_secret()
    token.save()
    audit.record("token.made", f"Made the {role} token “{name}”", project_id=project_id)
    return token


def revoke_token(*, token: Token) -> None:
    audit.record("token.revoked", f"Revoked the token “{token.name}”", project_id=token.project_id)
    token.delete()


def invite(*, organization_id: int, role: str) -> Invitation:
    invitation = Invitation(
        organization_id=organization_id, role=role, expires_at=timezone.now() + INVITATION_LIFETIME
    )
    invitation.make_secret()
    invitation.save()
    audit.record("invitation.made", f"Invited someone as {role}")
    return invitation


def withdraw_invitation(*, invitation: Invitation) -> None:
    audit.record("invitation.withdrawn", f"Withdrew an invitation as {invitation.role}")
    invitation.delete()


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> Member:
    member, joined = Member.objects.get_or_create(
        organization=invitation.organization, user=user, defaults={"role": invitation.role}
    )
    if not joined and rank(member.role) >= rank(invitation.role):
        raise Conflict("already_member", "You are already a member. Pass this link to the person it is for.")
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Conflict("invitation_used", "This invitation has just been used.")
    member.role = invitation.role
    member.save()
    with scope(member.organization_id), audit.acting_as(Access(member)):
        audit.record("member.joined", f"{user.email} joined as {member.role}")
    return member


def change_role(*, member: Member, role: str) -> None:
    if role != Role.OWNER:
        _keep_an_owner_besides(member)
    member.role = role
    member.save(update_fields=["role"])
    audit.record("member.role", f"Made {member.user.email} {role}")


def remove_member(*, member: Member) -> None:
    _keep_an_owner_besides(member)
    audit.record("member.removed", f"Removed {member.user.email}")
    member.delete()


def _keep_an_owner_besides(member: Member) -> None:
    owners = Member.objects.filter(organization=member.organization_id, role=Role.OWNER)
    if list(owners.select_for_update().order_by("id")) == [member]:
        raise Conflict("last_owner", "An organization needs an owner. Make someone else one first.")
