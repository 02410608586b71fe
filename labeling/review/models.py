"""The history and the second-person check of every kind of annotation.

A kind plugs in by subclassing `Annotation` and saving through `services.revise`.
"""

from django.db import models

from labeling.catalog.models import Project, Video
from labeling.organizations.models import TenantModel, User, tenant_constraints


class Revision(TenantModel):
    """One state of an annotation. The database refuses to change it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    video = models.ForeignKey(Video, models.CASCADE, related_name="+")
    subject = models.CharField(help_text='Names the annotation, starting with its kind: "label:7:1042".')
    number = models.IntegerField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    source = models.CharField(help_text="The feed or tool that it came from.")
    content = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("subject", "number", name="one_history"))


class Verdict(models.TextChoices):
    APPROVED = "approved"
    REJECTED = "rejected"


class SignOff(TenantModel):
    """A verdict on one revision, so an edit leaves it behind. The database refuses one by the author."""

    revision = models.OneToOneField(Revision, models.CASCADE, related_name="sign_off")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    verdict = models.CharField(choices=Verdict)
    comment = models.TextField(default="")
    created_at = models.DateTimeField(auto_now=True)


class Annotation(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    revision = models.OneToOneField(Revision, models.CASCADE, related_name="+")

    class Meta(TenantModel.Meta):
        abstract = True

    @property
    def subject(self) -> str:
        raise NotImplementedError

    @property
    def verdict(self) -> str | None:
        sign_off = getattr(self.revision, "sign_off", None)
        return sign_off.verdict if sign_off else None


UNSIGNED = models.Q(revision__sign_off__isnull=True)
APPROVED = models.Q(revision__sign_off__verdict=Verdict.APPROVED)
REJECTED = models.Q(revision__sign_off__verdict=Verdict.REJECTED)


class Guideline(TenantModel):
    """One version of the instructions for a topic, such as a concept."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    topic = models.CharField(help_text='Such as "concept:7".')
    number = models.IntegerField()
    text = models.TextField()
    rules = models.JSONField(help_text="A list of {text, clip, answer}; a rule may have no example clip.")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("topic", "number", name="one_guideline"))
