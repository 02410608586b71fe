from typing import Any

from django.contrib.auth.password_validation import validate_password
from rest_framework import serializers
from rest_framework.validators import UniqueValidator

from labeling.api import IdField
from labeling.organizations.models import AuditEvent, Invitation, Member, Organization, Role, Token, User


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
        if ("password" in attrs or attrs.get("email", user.email) != user.email) and not user.check_password(
            given
        ):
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


class SessionSerializer(serializers.Serializer):
    user = UserSerializer(allow_null=True)
    organization = OrganizationSerializer(allow_null=True)
    role = serializers.ChoiceField(Role.choices, allow_null=True)
    organizations = OrganizationSerializer(many=True)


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

    class Meta:
        model = Invitation
        fields = ["id", "role", "expires_at", "link"]
        read_only_fields = ["expires_at"]

    def get_link(self, invitation: Invitation) -> str | None:
        return invitation.secret and self.context["request"].build_absolute_uri(f"/join/{invitation.secret}")


class InvitedToSerializer(serializers.Serializer):
    organization = serializers.CharField(source="organization.name")
    role = serializers.ChoiceField(Role.choices)


class TokenSerializer(serializers.ModelSerializer):
    secret = serializers.CharField(read_only=True, allow_null=True, help_text="Given once, when it is made.")
    user = UserSerializer(source="member.user", read_only=True)
    role = serializers.ChoiceField(Role.choices, default=Role.VIEWER)
    project = IdField(source="project_id", required=False, allow_null=True, help_text="Null: every project.")

    class Meta:
        model = Token
        fields = ["id", "name", "role", "project", "user", "created_at", "expires_at", "secret"]


class AuditEventSerializer(serializers.ModelSerializer):
    actor = UserSerializer(allow_null=True)

    class Meta:
        model = AuditEvent
        fields = ["id", "created_at", "actor", "token_name", "project_id", "action", "summary"]
        read_only_fields = fields
