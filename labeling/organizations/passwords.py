"""Links that let one person set a new password, once."""

from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from rest_framework.exceptions import NotFound

from labeling.errors import Conflict
from labeling.organizations import audit, mail
from labeling.organizations.models import Member, User


class _Tokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        # A link that one organization's owner made must not open a second organization.
        organizations = sorted(user.memberships.values_list("organization", flat=True))
        return f"{super()._make_hash_value(user, timestamp)}{organizations}"


def reset_path(user: User) -> str:
    return f"/reset/{user.pk}-{_Tokens().make_token(user)}"


def reset_path_for_member(*, member: Member) -> str:
    if member.user.memberships.count() > 1:
        raise Conflict(
            "other_organizations",
            "This person belongs to another organization too. They can reset by mail, or ask the server's operator.",
        )
    audit.record("member.reset_link", f"Made a password reset link for {member.user.email}")
    return reset_path(member.user)


def mail_reset_link(*, email: str) -> None:
    if not mail.is_available():
        raise Conflict(
            "no_mail", "This server sends no mail. Ask an owner of your organization for a reset link."
        )
    if user := User.objects.filter(email=email).first():
        text = "Open this link within a day to choose a new password. If you did not ask for it, ignore this mail."
        mail.send_link(
            to=email, subject="Reset your Video Annotator password", text=text, path=reset_path(user)
        )


def reset(*, secret: str, password: str) -> User:
    user_id, _, token = secret.partition("-")
    user = User.objects.filter(pk=user_id).first() if user_id.isdecimal() else None
    if user is None or not _Tokens().check_token(user, token):
        raise NotFound("This link has been used or has expired. Ask for a new one.")
    user.set_password(password)
    user.save(update_fields=["password"])
    return user
