from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from labeling.catalog.models import Project, Video
from labeling.concepts.models import Concept
from labeling.organizations.models import TenantModel, User, tenant_constraints
from labeling.tracks.models import ObjectClass
from models_registry.versions.models import Version

# Until a detector has measured what the objects need.
INTERVAL_S = 2.0


def _loose(to: "type[models.Model] | str") -> models.ForeignKey:
    """A reference that costs no index and no check, and reads as null once its row is gone."""
    return models.ForeignKey(
        to, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )


class Camera(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    token_hash = models.CharField(unique=True)
    # The name under which its maker reached the server, for links in webhooks.
    host = models.CharField()
    silent_after_s = models.IntegerField(default=60, help_text="So long without a frame raises an alert.")
    keep_hours = models.FloatField(default=24, help_text="Older frames are removed.")
    keep_frames = models.IntegerField(default=10_000, help_text="Only the newest so many are kept.")
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True)

    # What it has sent. The first five are of the newest frame that came in order.
    run = models.CharField(default="")
    number = models.BigIntegerField(default=0)
    elapsed_s = models.FloatField(default=0)
    time_s = models.FloatField(default=0)
    captured_at = models.DateTimeField(null=True)
    heard_at = models.DateTimeField(null=True, help_text="When its last frame arrived.")
    behind_at = models.DateTimeField(null=True, help_text="When it last said that it cannot keep up.")
    trouble = models.TextField(default="", help_text="Why it cannot read its source, in its own words.")
    silent = models.BooleanField(default=False)
    received = models.BigIntegerField(default=0, help_text="Frames stored.")
    dropped = models.BigIntegerField(default=0, help_text="Frames that it gave up before sending them.")
    late = models.BigIntegerField(default=0, help_text="Frames that came out of order, and were not watched.")
    swept_through = models.BigIntegerField(default=0, help_text="No picture up to this id lacks its frame.")

    token: str | None = None  # known only to the instance that made it

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint("project", "name", name="camera_name", condition=Q(deleted_at=None))
        )

    @property
    def folder(self) -> str:
        return f"projects/{self.project_id}/cameras/{self.pk}/"

    def frame_key(self, frame_id: int) -> str:
        # Padded, so that S3 lists the pictures in the order of their frames.
        return f"{self.folder}{frame_id:019}.jpg"


class Frame(TenantModel):
    """A pushed picture. A camera's ids rise in the order of their commits."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="frames", db_index=False)
    run = models.CharField()
    number = models.BigIntegerField()
    time_s = models.FloatField(null=True, help_text="On a clock that only rises. Null: it came late.")
    captured_at = models.DateTimeField()
    received_at = models.DateTimeField()
    size = models.IntegerField()
    width = models.IntegerField()
    height = models.IntegerField()
    version = _loose(Version)
    boxes = models.JSONField(default=list, help_text="What that version of the detector found.")

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("camera", "run", "number", name="one_push"))
        indexes = [models.Index(fields=["camera", "id"])]


class Watch(TenantModel):
    """How far a camera's frames have been watched. The worker that has locked this row has the camera."""

    camera = models.OneToOneField(Camera, models.CASCADE, related_name="watch")
    through = models.BigIntegerField(default=0, help_text="Frames with a higher id are waiting.")
    latest = _loose(Frame)
    linker = models.TextField(default="", help_text="Its state, as JSON.")
    episodes = models.JSONField(default=dict, help_text="By rule: when its concept was last seen.")
    classified_s = models.FloatField(null=True, help_text="When the classifiers last ran.")
    offered_s = models.JSONField(
        default=dict, help_text="By reason: when a frame was last offered to the queue."
    )
    interval_s = models.FloatField(default=INTERVAL_S, help_text="Wanted between frames.")
    totals = models.JSONField(default=dict, help_text="By class: the objects counted.")
    skipped = models.BigIntegerField(default=0, help_text="Frames that waited too long or could not be read.")
    error = models.TextField(default="")


class Count(TenantModel):
    """The objects of a class that were counted in one stretch of time."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="counts", db_index=False)
    object_class = models.ForeignKey(ObjectClass, models.CASCADE, related_name="+")
    minutes = models.SmallIntegerField()
    start = models.DateTimeField()
    count = models.IntegerField()

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint("camera", "minutes", "start", "object_class", name="one_count")
        )


class AlertRule(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    camera = models.ForeignKey(Camera, models.CASCADE, related_name="rules")
    object_class = models.ForeignKey(ObjectClass, models.CASCADE, null=True, related_name="+")
    attribute = models.CharField(max_length=200, default="", blank=True)
    value = models.CharField(max_length=1000, default="", blank=True)
    concept = models.ForeignKey(Concept, models.CASCADE, null=True, related_name="+")
    zone = ArrayField(models.FloatField(), null=True, help_text="x, y, width, height, from 0 to 1.")

    class Meta:
        verbose_name = "rule"
        constraints = tenant_constraints(
            models.CheckConstraint(
                name="class_or_concept", condition=Q(object_class__isnull=True) ^ Q(concept__isnull=True)
            )
        )

    @property
    def title(self) -> str:
        subject = self.object_class or self.concept
        assert subject is not None
        return f"{subject.name}, {self.attribute}: {self.value}" if self.attribute else subject.name


class AlertKind(models.TextChoices):
    OBJECT = "object"
    CONCEPT = "concept"
    SILENT = "silent"


class Alert(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    camera = models.ForeignKey(Camera, models.CASCADE, related_name="alerts", db_index=False)
    kind = models.CharField(choices=AlertKind)
    title = models.TextField()
    rule = models.BigIntegerField(null=True, help_text="It may have been deleted since.")
    object = models.BigIntegerField(null=True, help_text="Its number among the camera's objects.")
    time = models.DateTimeField(help_text="When the frame was taken, or the silence began.")
    ended_at = models.DateTimeField(null=True, help_text="When a silent camera was heard again.")
    # Retention spares a frame that an alert names, so this cascades from nothing.
    frame = models.ForeignKey(Frame, models.DO_NOTHING, null=True, related_name="alerts")
    box = ArrayField(models.FloatField(), null=True, help_text="x, y, width, height, in pixels.")
    score = models.FloatField(null=True)
    version = _loose(Version)
    acknowledged_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    acknowledged_at = models.DateTimeField(null=True)
    video = models.ForeignKey(
        Video, models.SET_NULL, null=True, related_name="+", help_text="Its still, if it was called wrong."
    )
    report_due = models.BooleanField(
        default=False, help_text="Its concept's queue waits for the still's clip."
    )

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint("rule", "object", name="one_alert_an_object")
        )
        indexes = [
            models.Index(fields=["camera", "id"]),
            models.Index(fields=["camera"], condition=Q(acknowledged_at=None), name="alert_open"),
            models.Index(fields=["project"], condition=Q(report_due=True), name="alert_report_due"),
        ]


class QueueReason(models.TextChoices):
    NOVEL = "novel"
    UNSURE = "unsure"
    WRONG_ALERT = "wrong_alert"
    BY_HAND = "by_hand"


class KeptFrame(TenantModel):
    """A camera's frame that became a still. It is in the queue until that is labelled or deleted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    video = models.OneToOneField(Video, models.CASCADE, related_name="+")
    reason = models.CharField(choices=QueueReason)
    urgency = models.FloatField()
    signature = models.BinaryField(null=True, help_text="By which the detector knows a repeat of it.")
    version = _loose(Version)
    boxes = models.JSONField()
    width = models.IntegerField()
    height = models.IntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
