from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from labeling.errors import Conflict
from labeling.events import organization_deletion
from labeling.organizations import audit, mail
from labeling.organizations.access import Access
from labeling.organizations.models import Invitation, Member, Organization, Role, Token, User, rank
from labeling.organizations.tenancy import scope

INVITATION_LIFETIME = timedelta(days=7)


def create_user(*, email: str, name: str, password: str | None) -> User:
    user = User(email=email.lower(), name=name)
    user.set_password(password)
    user.save()
    return user


@transaction.atomic
def create_organization(*, name: str, owner: User) -> Member:
    return Member.objects.create(
        organization=Organization.objects.create(name=name), user=owner, role=Role.OWNER
    )


def rename_organization(*, organization: Organization, name: str) -> None:
    audit.record("organization.renamed", f"Renamed “{organization.name}” to “{name}”")
    organization.name = name
    organization.save(update_fields=["name"])


def set_deleted(*, organization: Organization, deleted: bool) -> None:
    """A deleted organization is closed at once, and purged after the undo period."""
    organization.deleted_at = timezone.now() if deleted else None
    organization.save(update_fields=["deleted_at"])
    done = "deleted" if deleted else "restored"
    audit.record(f"organization.{done}", f"{done.title()} “{organization.name}”")
    organization_deletion.send(Organization, organization=organization)


def create_token(*, member: Member, name: str, role: str, **limits: Any) -> Token:
    token = Token(member=member, name=name, role=role, **limits)
    token.make_secret()
    token.save()
    audit.record("token.made", f"Made the {role} token “{name}”", project_id=token.project_id)
    return token


def revoke_token(*, token: Token) -> None:
    audit.record("token.revoked", f"Revoked the token “{token.name}”", project_id=token.project_id)
    token.delete()


def invite(*, organization: Organization, role: str, email: str | None = None) -> Invitation:
    expires_at = timezone.now() + INVITATION_LIFETIME
    invitation = Invitation(organization=organization, role=role, email=email, expires_at=expires_at)
    invitation.make_secret()
    invitation.save()
    audit.record("invitation.made", f"Invited {email or 'someone'} as {role}")
    if email:
        text = f"You are invited to join “{organization.name}” as {role}. Open this link within a week:"
        invitation.mailed = mail.send_link(
            to=email, subject="An invitation to Video Annotator", text=text, path=invitation.path
        )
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
