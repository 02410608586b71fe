"""OpenID Connect. django-allauth speaks the protocol; this decides whose account a sign-in is."""

import logging
from typing import Any, NoReturn
from urllib.parse import urlencode

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from rest_framework.exceptions import NotFound

from labeling.organizations import selectors, services
from labeling.organizations.models import User

logger = logging.getLogger(__name__)

LOGIN_PATH = "/api/v1/oidc/provider/login/"


def _leave(path: str, problem: str = "") -> NoReturn:
    """The web app words the problem, so that a link cannot put text of its own on the page."""
    query = f"?{urlencode({'sso_error': problem})}" if problem else ""
    raise ImmediateHttpResponse(HttpResponseRedirect(path.partition("?")[0] + query if problem else path))


class Adapter(DefaultSocialAccountAdapter):
    def on_authentication_error(self, request: HttpRequest, provider: Any, **details: Any) -> None:
        logger.warning("Single sign-on failed: %s", details)
        _leave("/", "provider_failed")

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        target = sociallogin.state.get("next") or "/"
        if not url_has_allowed_host_and_scheme(target, allowed_hosts=None):
            target = "/"
        if sociallogin.state.get("process") == "connect" and request.user.is_authenticated:
            if not sociallogin.is_existing:
                sociallogin.connect(request, request.user)
            _leave(target, "" if sociallogin.user == request.user else "connected_elsewhere")
        if sociallogin.is_existing:
            auth.login(request, sociallogin.user)
            _leave(target)
        self._join(request, sociallogin, target)

    def _join(self, request: HttpRequest, sociallogin: Any, target: str) -> None:
        """An account at the provider is not enough: a new person comes from an invitation's page."""
        email = (sociallogin.user.email or "").lower()
        # VA does not verify addresses, so a matching one does not show that the account is this person's.
        if User.objects.filter(email=email).exists():
            _leave(target, "email_taken")
        try:
            invitation = selectors.invitation_for(secret=target.removeprefix("/join/").strip("/"))
        except NotFound:
            _leave(target, "not_invited")
        if not email:
            _leave(target, "no_email")
        claims = sociallogin.account.extra_data
        name = (claims.get("userinfo") or claims.get("id_token") or {}).get("name") or email
        with transaction.atomic():
            user = services.create_user(email=email, name=name[:200], password=None)
            sociallogin.connect(request, user)
            member = services.accept_invitation(invitation=invitation, user=user)
        auth.login(request, user)
        request.session["organization"] = member.organization_id
        _leave("/")
