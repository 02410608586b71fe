from typing import Any

from django.db.models import Q
from django.utils import timezone
from drf_spectacular.authentication import SessionScheme, TokenScheme
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from labeling.organizations.access import Access
from labeling.organizations.models import Token, User
from labeling.organizations.selectors import current_member


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Access]:
        valid = Token.objects.filter(
            Q(expires_at=None) | Q(expires_at__gt=timezone.now()), member__organization__deleted_at=None
        )
        token = valid.select_related("member__user").filter(secret_hash=Token.hash(key)).first()
        if token is None:
            raise AuthenticationFailed("This token is unknown, expired or revoked.")
        return token.member.user, Access(token.member, token)


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Access | None] | None:
        signed_in = super().authenticate(request)
        if signed_in is None:
            return None
        member = current_member(user=signed_in[0], preferred=request.session.get("organization"))
        return signed_in[0], Access(member) if member else None


class _TokenScheme(TokenScheme):
    target_class = f"{__name__}.TokenAuthentication"
    priority = 1


class _SessionScheme(SessionScheme):
    target_class = f"{__name__}.SessionAuthentication"
    priority = 1
