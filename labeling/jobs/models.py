from django.db import models

from labeling import tracing
from labeling.organizations.models import Organization, TenantModel


class Queue(models.TextChoices):
    INTERACTIVE = "interactive"
    BULK = "bulk"
    IO = "io"
    TRANSCODE = "transcode"


class JobStatus(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


PENDING = (JobStatus.QUEUED, JobStatus.RUNNING)


class Job(TenantModel):
    kind = models.CharField()
    # Plain ids: the catalog is built on jobs, not the other way round.
    project_id = models.BigIntegerField(null=True)
    video_id = models.BigIntegerField(null=True, db_index=True)
    arguments = models.JSONField(default=dict)
    cancellable = models.BooleanField()
    result = models.JSONField(null=True)
    status = models.CharField(choices=JobStatus, default=JobStatus.QUEUED)
    progress = models.FloatField(default=0)
    error = models.TextField(default="")
    request_id = models.CharField(default=tracing.request_id, help_text="The request that led to it, if any.")
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    class Meta(TenantModel.Meta):
        indexes = [models.Index(fields=["project_id", "status", "kind"])]


class Dispatch(models.Model):
    """What workers need to pick a job before they know its organization. Gone once the job has ended."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField()
    queue = models.CharField(choices=Queue)
    priority = models.SmallIntegerField(help_text="Lower runs first.")
    due_at = models.DateTimeField(
        help_text="When it may be claimed; for a running job, when its lease lapses."
    )
    lease = models.UUIDField(null=True)
    attempts = models.SmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["organization", "queue", "priority", "job"])]


class Turn(models.Model):
    """When an organization was last served by a queue. The one that has waited longest is next."""

    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+", db_index=False)
    queue = models.CharField(choices=Queue)
    served_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("organization", "queue", name="one_turn")]
