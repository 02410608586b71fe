from django.contrib.postgres.fields import ArrayField
from django.db import models

from labeling.catalog.models import Clip, Project
from labeling.organizations.models import TenantModel, tenant_constraints
from labeling.review.models import Annotation


class Concept(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="concepts")
    name = models.CharField(max_length=200)
    description = models.TextField(default="", blank=True, max_length=10_000)
    phrases = ArrayField(models.CharField(max_length=300), default=list)
    negative_phrases = ArrayField(models.CharField(max_length=300), default=list)
    overlap = models.SmallIntegerField(default=1, help_text="How many people answer each clip.")
    serial = models.BigIntegerField(default=0, help_text="Rises with each change that a draft learns from.")
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint(
                "project", "name", name="concept_name", condition=models.Q(deleted_at=None)
            )
        )

    @property
    def positive_phrases(self) -> list[str]:
        return self.phrases or [self.name]

    @property
    def topic(self) -> str:
        return f"concept:{self.pk}"


class Answer(models.TextChoices):
    YES = "yes"
    NO = "no"
    SKIP = "skip"


class Label(Annotation):
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="labels", db_index=False)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="labels")
    answer = models.CharField(choices=Answer, null=True, help_text="As in the revision. Null: taken back.")
    # User id to the answer that they gave without seeing another's.
    opinions = models.JSONField(default=dict)
    disputed = models.BooleanField(default=False, help_text="The opinions hold both yes and no.")
    held_out = models.BooleanField(
        default=False, help_text="First given in an audit: it measures, never trains."
    )

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("concept", "clip", name="one_label"))

    @property
    def subject(self) -> str:
        return f"label:{self.concept_id}:{self.clip_id}"


DECIDED = models.Q(answer__in=[Answer.YES, Answer.NO])
