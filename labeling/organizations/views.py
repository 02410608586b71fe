"""Routes that manage an organization. Identity tables have no row-level security, so each filters."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.organizations import passwords, quotas, selectors, serializers, services
from labeling.organizations.models import AuditEvent, Invitation, Member, Organization, Role, Token
from labeling.organizations.tenancy import current_organization
from labeling.organizations.tenant_view import TenantView


class OrganizationView(TenantView, generics.RetrieveUpdateDestroyAPIView):
    """The organization that you are working in. Deleting it can be undone for a week."""

    serializer_class = serializers.OrganizationSerializer
    read_role = Role.GUEST
    write_role = Role.OWNER

    def get_object(self) -> Organization:
        self.access.require(self.needed_role)
        return self.access.member.organization

    def perform_update(self, serializer: Any) -> None:
        name = serializer.validated_data.get("name", serializer.instance.name)
        services.rename_organization(organization=serializer.instance, name=name)

    def perform_destroy(self, instance: Organization) -> None:
        services.set_deleted(organization=instance, deleted=True)


class UsageView(TenantView):
    serializer_class = serializers.UsageSerializer
    organization_role = Role.VIEWER

    def get(self, request: Request) -> Response:
        """What the organization uses, and its quotas. What would pass one is refused as `over_quota`."""
        return Response({"results": quotas.usage()})


class MemberRoutes(TenantView):
    serializer_class = serializers.MemberSerializer
    organization_role = Role.VIEWER
    write_role = Role.OWNER
    ordering = ("id",)

    def get_queryset(self) -> QuerySet[Member]:
        return Member.objects.filter(organization=current_organization()).select_related("user")


class MembersView(MemberRoutes, generics.ListAPIView):
    """The organization's members."""


class MemberView(MemberRoutes, generics.UpdateAPIView, generics.DestroyAPIView):
    """Change a member's role or remove them. Their tokens end; their labels stay."""

    def perform_update(self, serializer: Any) -> None:
        member = serializer.instance
        services.change_role(member=member, role=serializer.validated_data.get("role", member.role))

    def perform_destroy(self, instance: Member) -> None:
        services.remove_member(member=instance)


class ResetLinkView(MemberRoutes):
    @extend_schema(request=None, responses=serializers.LinkSerializer)
    def post(self, request: Request, id: int) -> Response:
        """A link with which this member can set a new password, once, within a day."""
        return Response(
            {"link": request.build_absolute_uri(passwords.reset_path_for_member(member=self.get_object()))}
        )


class InvitationRoutes(TenantView):
    serializer_class = serializers.InvitationSerializer
    organization_role = Role.OWNER

    def get_queryset(self) -> QuerySet[Invitation]:
        return selectors.open_invitations().filter(organization=current_organization())


class InvitationsView(InvitationRoutes, generics.ListCreateAPIView):
    """Open invitations. Each is a link that one person can use, for a week."""

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = services.invite(
            organization=self.access.member.organization, **serializer.validated_data
        )


class InvitationView(InvitationRoutes, generics.DestroyAPIView):
    """Withdraw an invitation."""

    def perform_destroy(self, instance: Invitation) -> None:
        services.withdraw_invitation(invitation=instance)


class TokenRoutes(TenantView):
    serializer_class = serializers.TokenSerializer
    write_role = Role.GUEST

    def get_queryset(self) -> QuerySet[Token]:
        tokens = Token.objects.filter(member__organization=current_organization()).select_related(
            "member__user"
        )
        if getattr(self, "swagger_fake_view", False) or self.access.role == Role.OWNER:
            return tokens
        if self.access.token:
            return tokens.filter(pk=self.access.token.pk)
        return tokens.filter(member=self.access.member)


class TokensView(TokenRoutes, generics.ListCreateAPIView):
    """Your API tokens; an owner sees everyone's."""

    def perform_create(self, serializer: Any) -> None:
        if self.access.token and self.access.role != Role.OWNER:
            raise PermissionDenied("Only a token with the owner role can make tokens.")
        wanted = serializer.validated_data
        self.access.require(wanted["role"], wanted.get("project_id"))
        serializer.instance = services.create_token(member=self.access.member, **wanted)


class TokenView(TokenRoutes, generics.DestroyAPIView):
    """Revoke a token."""

    def perform_destroy(self, instance: Token) -> None:
        services.revoke_token(token=instance)


class AuditFilter(django_filters.FilterSet):
    q = django_filters.CharFilter("summary", "icontains", help_text="Words in the summary.")
    action = django_filters.CharFilter(lookup_expr="startswith", help_text='Such as "token" or "token.made".')
    actor = django_filters.NumberFilter()
    project = django_filters.NumberFilter("project_id")
    since = django_filters.IsoDateTimeFilter("created_at", "gte")
    until = django_filters.IsoDateTimeFilter("created_at", "lt")


class AuditView(TenantView, generics.ListAPIView):
    """Who changed what, newest first."""

    serializer_class = serializers.AuditEventSerializer
    queryset = AuditEvent.objects.select_related("actor")
    filterset_class = AuditFilter
    organization_role = Role.OWNER
