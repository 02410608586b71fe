"""Identity, which is read before any organization is in scope, and the base of all tenant tables."""

import hashlib
import secrets

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower

from labeling.organizations.tenancy import RowLevelSecurity, current_organization


class Role(models.TextChoices):
    """In rising order: each role may do all that those before it may."""

    GUEST = "guest"  # sees only the projects in which they were given a role
    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    OWNER = "owner"


def rank(role: str) -> int:
    return Role.values.index(role)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=200)

    objects = UserManager()
    USERNAME_FIELD = "email"

    class Meta:
        constraints = [
            models.CheckConstraint(name="email_lower_case", condition=models.Q(email=Lower("email")))
        ]


class Organization(models.Model):
    name = models.CharField(max_length=200)
    # Replaces entries of VA_QUOTAS.
    quotas = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True)


class Member(models.Model):
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(choices=Role)
    # Project id to the role that replaces `role` there. Held here so that a request reads it for free.
    project_roles = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint("organization", "user", name="one_membership")]


class Credential(models.Model):
    """Something that is proved by a secret, of which only the hash is kept."""

    secret_hash = models.CharField(unique=True)
    role = models.CharField(choices=Role)
    created_at = models.DateTimeField(auto_now_add=True)

    secret: str | None = None  # known only to the instance that made it

    class Meta:
        abstract = True

    @staticmethod
    def hash(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

    def make_secret(self) -> None:
        self.secret = f"va_{secrets.token_urlsafe(32)}"
        self.secret_hash = self.hash(self.secret)


class Token(Credential):
    """Acts as its member, with at most that member's role, in one project or in all."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=200)
    project_id = models.BigIntegerField(null=True)
    requests_per_minute = models.PositiveIntegerField(
        null=True, blank=True, help_text="Null: the server's limit."
    )
    expires_at = models.DateTimeField(null=True, blank=True)


class Invitation(Credential):
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="invitations")
    email = models.EmailField(null=True)
    expires_at = models.DateTimeField()

    mailed = False  # known only to the instance that made it

    @property
    def path(self) -> str:
        return f"/join/{self.secret}"


def tenant_constraints(*more: models.BaseConstraint) -> list[models.BaseConstraint]:
    """A model's own `Meta.constraints` replace the inherited ones; this keeps the tenant policy."""
    return [RowLevelSecurity(name="%(app_label)s_%(class)s_tenant"), *more]


class TenantModel(models.Model):
    organization = models.ForeignKey(
        Organization, models.CASCADE, default=current_organization, related_name="+", editable=False
    )

    class Meta:
        abstract = True
        constraints = tenant_constraints()


class AuditEvent(TenantModel):
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", help_text="Null: VA itself.")
    token_name = models.CharField(default="")
    project_id = models.BigIntegerField(null=True)
    action = models.CharField()
    summary = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
