"""Routes about a person rather than an organization: signing in, joining, the account."""

from typing import Any, cast

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib import auth
from django.db import transaction
from django.middleware.csrf import get_token
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.errors import Refusal
from labeling.organizations import audit, mail, passwords, selectors, serializers, services, single_sign_on
from labeling.organizations.access import Access
from labeling.organizations.authentication import SessionAuthentication
from labeling.organizations.models import User
from labeling.organizations.tenancy import scope
from labeling.organizations.throttles import SignInThrottle


class BrowserView(GenericAPIView):
    """For browsers alone: a token cannot change the account that it belongs to."""

    authentication_classes = (SessionAuthentication,)
    permission_classes: Any = ()
    serializer_class: Any = serializers.SessionSerializer

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # DRF checks this only once someone is signed in, which would leave signing in open to forgery.
        SessionAuthentication().enforce_csrf(request)

    def get_authenticate_header(self, request: Request) -> str:
        return "Session"

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def describe_session(self, status: int = 200) -> Response:
        get_token(self.request)
        state: dict[str, Any] = {
            "user": None,
            "organization": None,
            "role": None,
            "mail": mail.is_available(),
        }
        state |= {"organizations": [], "deleted_organizations": [], "single_sign_on": None}
        if settings.VA_OIDC_ISSUER:
            connected = SocialAccount.objects.filter(user=self.request.user.pk).exists()
            state["single_sign_on"] = {
                "name": settings.VA_OIDC_NAME,
                "url": single_sign_on.LOGIN_PATH,
                "connected": connected,
            }
        if self.request.user.is_authenticated:
            state["user"] = self.user
            for name, deleted in (("organizations", False), ("deleted_organizations", True)):
                state[name] = [
                    each.organization for each in selectors.memberships(user=self.user, deleted=deleted)
                ]
            preferred = self.request.session.get("organization")
            if member := selectors.current_member(user=self.user, preferred=preferred):
                state |= {"organization": member.organization, "role": member.role}
        return Response(serializers.SessionSerializer(state).data, status)


class SessionView(BrowserView):
    throttle_classes = (SignInThrottle,)

    def get(self, request: Request) -> Response:
        """Who is signed in. Also sets the CSRF cookie."""
        return self.describe_session()

    @extend_schema(request=serializers.SignInSerializer)
    def post(self, request: Request) -> Response:
        """Sign in."""
        user = auth.authenticate(request, **validated(serializers.SignInSerializer, request.data))
        if user is None:
            raise Refusal("wrong_password", "The email address or the password is wrong.")
        auth.login(request, user)
        return self.describe_session()

    @extend_schema(request=serializers.SwitchSerializer)
    def patch(self, request: Request) -> Response:
        """Switch to another of your organizations."""
        if not request.user.is_authenticated:
            self.permission_denied(request)
        chosen = validated(serializers.SwitchSerializer, request.data)["organization"]
        if not selectors.memberships(user=self.user).filter(organization=chosen).exists():
            raise NotFound("There is no such organization.")
        request.session["organization"] = chosen
        return self.describe_session()

    def delete(self, request: Request) -> Response:
        """Sign out."""
        auth.logout(request)
        return Response(status=204)


class AccountView(BrowserView):
    permission_classes = (IsAuthenticated,)

    @extend_schema(request=serializers.AccountSerializer)
    def patch(self, request: Request) -> Response:
        """Change your name, email address or password. A new password ends your other sessions."""
        account = serializers.AccountSerializer(self.user, request.data, partial=True)
        account.is_valid(raise_exception=True)
        auth.update_session_auth_hash(request, account.save())
        return self.describe_session()


class OrganizationsView(BrowserView):
    permission_classes = (IsAuthenticated,)

    @extend_schema(request=serializers.OrganizationSerializer, responses={201: serializers.SessionSerializer})
    def post(self, request: Request) -> Response:
        """Make an organization that you own, and switch to it."""
        if not settings.VA_USERS_MAKE_ORGANIZATIONS:
            raise PermissionDenied("On this server only the operator makes organizations.")
        name = validated(serializers.OrganizationSerializer, request.data)["name"]
        request.session["organization"] = services.create_organization(
            name=name, owner=self.user
        ).organization_id
        return self.describe_session(201)


class RestoreOrganizationView(BrowserView):
    permission_classes = (IsAuthenticated,)

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Undo the deletion of an organization that you own, and switch to it."""
        member = selectors.memberships(user=self.user, deleted=True).filter(organization=id).first()
        if member is None:
            raise NotFound("You own no such deleted organization.")
        with scope(id), audit.acting_as(Access(member)):
            services.set_deleted(organization=member.organization, deleted=False)
        request.session["organization"] = id
        return self.describe_session()


class RequestResetView(BrowserView):
    throttle_classes = (SignInThrottle,)

    @extend_schema(
        operation_id="password_reset_request",
        request=serializers.ResetRequestSerializer,
        responses={204: None},
    )
    def post(self, request: Request) -> Response:
        """Mail a reset link, if the address has an account."""
        passwords.mail_reset_link(**validated(serializers.ResetRequestSerializer, request.data))
        return Response(status=204)


class ResetView(BrowserView):
    throttle_classes = (SignInThrottle,)

    @extend_schema(request=serializers.NewPasswordSerializer)
    def post(self, request: Request, secret: str) -> Response:
        """Set a new password with a reset link's secret, and sign in. Other sessions end."""
        auth.login(
            request,
            passwords.reset(secret=secret, **validated(serializers.NewPasswordSerializer, request.data)),
        )
        return self.describe_session()


class JoinView(BrowserView):
    throttle_classes = (SignInThrottle,)

    @extend_schema(responses=serializers.InvitedToSerializer)
    def get(self, request: Request, secret: str) -> Response:
        """What an invitation is for."""
        return Response(serializers.InvitedToSerializer(selectors.invitation_for(secret=secret)).data)

    @extend_schema(request=serializers.NewUserSerializer(partial=True))
    def post(self, request: Request, secret: str) -> Response:
        """Accept an invitation: as the person signed in, or else with a new account."""
        invitation = selectors.invitation_for(secret=secret)
        with transaction.atomic():
            user = self.user
            if not request.user.is_authenticated:
                user = services.create_user(**validated(serializers.NewUserSerializer, request.data))
            member = services.accept_invitation(invitation=invitation, user=user)
        auth.login(request, user)
        request.session["organization"] = member.organization_id
        return self.describe_session()
