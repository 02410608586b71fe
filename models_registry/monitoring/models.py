from django.db import models

from labeling.catalog.models import Clip, Project
from labeling.concepts.models import Answer
from labeling.organizations.models import TenantModel, User, tenant_constraints
from models_registry.versions.models import Deployment, Version, VersionStatus


class Audit(TenantModel):
    """A stratified random sample of what a version scored. Its answers are the concept's labels."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, related_name="audits")
    # It stands for the ordinals from the first up to the catalog's size.
    first_ordinal = models.IntegerField()
    catalog_size = models.IntegerField()
    strata = models.JSONField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def ordinals(self) -> list[int]:
        return [ordinal for stratum in self.strata for ordinal in stratum["ordinals"]]


class Report(TenantModel):
    """A client app's word that a decision was wrong. It asks for a label and is never used as one."""

    deployment = models.ForeignKey(Deployment, models.CASCADE, related_name="reports", db_index=False)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="+")
    answer = models.CharField(choices=Answer, null=True)
    note = models.TextField()
    reporter = models.CharField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("deployment", "clip", name="one_report"))


class Watch(TenantModel):
    """What monitoring last found about a deployment."""

    deployment = models.OneToOneField(Deployment, models.CASCADE, related_name="watch")
    drifted = models.BooleanField(default=False)
    # An automatic version that has not gone live, the version that it is to replace, and why it waits.
    candidate = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    rival = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    reason = models.TextField(default="")

    @property
    def waiting(self) -> Version | None:
        """Deploying or rolling back by hand ends a candidate's wait."""
        return self.candidate if self.rival_id == self.deployment.live_id else None

    @property
    def waiting_reason(self) -> str:
        if self.rival_id != self.deployment.live_id:
            return ""
        failed = self.candidate and self.candidate.status == VersionStatus.FAILED
        return self.candidate.error if self.candidate and failed else self.reason
