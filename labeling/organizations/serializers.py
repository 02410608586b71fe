from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.utils import timezone
from rest_framework import serializers
from rest_framework.validators import UniqueValidator

from labeling.api import IdField
from labeling.organizations.models import AuditEvent, Invitation, Member, Organization, Role, Token, User

TOKEN_LIFETIME = timedelta(days=365)


class PasswordField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(write_only=True, trim_whitespace=False, max_length=1000, **options)


class EmailField(serializers.EmailField):
    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(data).lower()


class UserSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "email", "name"]


class NewUserSerializer(serializers.ModelSerializer):
    email = EmailField(
        max_length=254,
        validators=[
            UniqueValidator(User.objects.all(), "This address has an account. Sign in with it first.")
        ],
    )
    password = PasswordField(validators=[validate_password])

    class Meta:
        model = User
        fields = ["email", "name", "password"]


class AccountSerializer(NewUserSerializer):
    current_password = PasswordField(help_text="Needed to change the email address or the password.")

    class Meta:
        model = User
        fields = ["email", "name", "password", "current_password"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        user: Any = self.instance
        given = attrs.pop("current_password", "")
        guarded = "password" in attrs or attrs.get("email", user.email) != user.email
        if guarded and not user.check_password(given):
            raise serializers.ValidationError({"current_password": "This is not your current password."})
        return attrs

    def update(self, instance: User, validated_data: dict[str, Any]) -> User:
        if "password" in validated_data:
            instance.set_password(validated_data.pop("password"))
        return super().update(instance, validated_data)


class OrganizationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Organization
        fields = ["id", "name"]


class MeterSerializer(serializers.Serializer):
    name = serializers.ChoiceField(list(settings.VA_QUOTAS))
    used = serializers.FloatField()
    limit = serializers.FloatField(allow_null=True, help_text="Null: there is none.")


class UsageSerializer(serializers.Serializer):
    results = MeterSerializer(many=True)


class SingleSignOnSerializer(serializers.Serializer):
    name = serializers.CharField()
    url = serializers.CharField(
        help_text="POST a form here with csrfmiddlewaretoken, next, and process (login or connect). "
        "A refusal returns with ?sso_error= not_invited, email_taken, no_email, connected_elsewhere or provider_failed."
    )
    connected = serializers.BooleanField()


class SessionSerializer(serializers.Serializer):
    user = UserSerializer(allow_null=True)
    organization = OrganizationSerializer(allow_null=True)
    role = serializers.ChoiceField(Role.choices, allow_null=True)
    organizations = OrganizationSerializer(many=True)
    deleted_organizations = OrganizationSerializer(many=True, help_text="Yours to restore.")
    mail = serializers.BooleanField(help_text="The server can send mail.")
    single_sign_on = SingleSignOnSerializer(allow_null=True)


class ResetRequestSerializer(serializers.Serializer):
    email = EmailField(max_length=254)


class NewPasswordSerializer(serializers.Serializer):
    password = PasswordField(validators=[validate_password])


class LinkSerializer(serializers.Serializer):
    link = serializers.CharField()


class SignInSerializer(serializers.Serializer):
    email = serializers.CharField(max_length=254)
    password = PasswordField()


class SwitchSerializer(serializers.Serializer):
    organization = IdField()


class MemberSerializer(serializers.ModelSerializer):
    user = UserSerializer(read_only=True)

    class Meta:
        model = Member
        fields = ["id", "user", "role"]


class InvitationSerializer(serializers.ModelSerializer):
    link = serializers.SerializerMethodField(help_text="Given once, when the invitation is made.")
    email = EmailField(required=False, allow_null=True, max_length=254, help_text="Where to mail the link.")
    mailed = serializers.BooleanField(read_only=True, help_text="The mail server took it just now.")

    class Meta:
        model = Invitation
        fields = ["id", "role", "email", "expires_at", "link", "mailed"]
        read_only_fields = ["expires_at"]

    def get_link(self, invitation: Invitation) -> str | None:
        return invitation.secret and self.context["request"].build_absolute_uri(invitation.path)


class InvitedToSerializer(serializers.Serializer):
    organization = serializers.CharField(source="organization.name")
    role = serializers.ChoiceField(Role.choices)


class TokenSerializer(serializers.ModelSerializer):
    secret = serializers.CharField(read_only=True, allow_null=True, help_text="Given once, when it is made.")
    user = UserSerializer(source="member.user", read_only=True)
    role = serializers.ChoiceField(Role.choices, default=Role.VIEWER)
    project = IdField(source="project_id", required=False, allow_null=True, help_text="Null: every project.")
    expires_at = serializers.DateTimeField(
        default=lambda: timezone.now() + TOKEN_LIFETIME,
        allow_null=True,
        help_text="In a year if left out. Null: never.",
    )

    class Meta:
        model = Token
        fields = [
            "id",
            "name",
            "role",
            "project",
            "requests_per_minute",
            "user",
            "created_at",
            "expires_at",
            "secret",
        ]


class AuditEventSerializer(serializers.ModelSerializer):
    actor = UserSerializer(allow_null=True)

    class Meta:
        model = AuditEvent
        fields = ["id", "created_at", "actor", "token_name", "project_id", "action", "summary"]
        read_only_fields = fields
