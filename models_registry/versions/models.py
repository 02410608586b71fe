"""Versions and deployments of any kind of model: a concept's classifier, or a project's detector."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from labeling.catalog.models import Project, Space
from labeling.concepts.models import Concept
from labeling.organizations.models import TenantModel, User, tenant_constraints


class Deployment(TenantModel):
    """A line of versions, and the pointer to the one that clients are served."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    concept = models.OneToOneField(
        Concept, models.CASCADE, null=True, related_name="deployment", help_text="Null: the detector."
    )
    live = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")
    # Goes live once it has scored the first `wanted_through` ordinals.
    wanted = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")
    wanted_through = models.IntegerField(default=0)
    history = ArrayField(
        models.BigIntegerField(), default=list, help_text="Versions to roll back to; last is next."
    )

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint("project", name="one_detector", condition=Q(concept=None))
        )

    @property
    def name(self) -> str:
        return self.concept.name if self.concept else "detector"

    @property
    def title(self) -> str:
        """As a sentence names it."""
        return f"“{self.name}”" if self.concept_id else "the detector"

    @property
    def classified(self) -> Concept:
        """For code that deals with classifiers alone."""
        assert self.concept is not None
        return self.concept


class VersionStatus(models.TextChoices):
    TRAINING = "training"
    READY = "ready"
    FAILED = "failed"


class Version(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    deployment = models.ForeignKey(Deployment, models.CASCADE, related_name="versions", db_index=False)
    number = models.IntegerField()
    status = models.CharField(choices=VersionStatus, default=VersionStatus.TRAINING)
    error = models.TextField(default="")
    created_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="Null: automatic."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    # What it is made from.
    space = models.ForeignKey(Space, models.CASCADE, null=True, related_name="+", help_text="A classifier's.")
    revisions = ArrayField(models.BigIntegerField(), help_text="Those that it learned from.")
    set_aside = ArrayField(models.BigIntegerField(), default=list, help_text="Kept back to judge it by.")
    label_counts = models.JSONField()
    solo = models.BooleanField()
    settings = models.JSONField()
    catalog_size = models.IntegerField(
        default=0, help_text="The ordinals that had been given out when it was made."
    )

    # What training gave.
    threshold = models.FloatField(null=True)
    quality = models.JSONField(null=True)
    scored = models.IntegerField(default=0, help_text="Every lower ordinal has its score.")

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint("deployment", "number", name="version_number")
        )

    @property
    def scored_space(self) -> Space:
        """For code that deals with classifiers alone."""
        assert self.space is not None
        return self.space

    @property
    def folder(self) -> str:
        return f"projects/{self.project_id}/versions/{self.pk}/"

    @property
    def weights_key(self) -> str:
        return f"{self.folder}weights.safetensors"
