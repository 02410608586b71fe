from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from labeling.catalog.models import Project, Video
from labeling.organizations.models import TenantModel, User, tenant_constraints
from labeling.review.models import Annotation
from labeling.tracks.state import State


class ObjectClass(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="object_classes")
    name = models.CharField(max_length=200)
    color = models.CharField()
    attributes = models.JSONField(default=list, help_text="A list of {name, values, per_frame}.")
    # Every attribute that the class has had, so that an edit made before a change can still be saved.
    accepted = models.JSONField(default=list)
    speed_limit = models.FloatField(null=True, help_text="Pixels a second. Null: learned from the tracks.")
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "class"
        constraints = tenant_constraints(
            models.UniqueConstraint("project", "name", name="class_name", condition=Q(deleted_at=None))
        )


class Track(Annotation):
    """The revision holds the track. The columns repeat what is needed to find and list it."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="tracks", db_index=False)
    key = models.CharField(help_text="Made by the client, so that a repeated write finds its track.")
    object_class = models.ForeignKey(ObjectClass, models.CASCADE, related_name="tracks")
    first_frame = models.IntegerField()
    last_frame = models.IntegerField()
    deleted = models.BooleanField(default=False)
    # The last revision that a person made. A write based on it, or on the tracker's since, is not stale.
    edited = models.BigIntegerField()
    operation = models.CharField(default="", help_text="The split, merge or swap that made that revision.")
    tracking = models.BooleanField(default=False, help_text="Some stretch waits for the tracker.")
    tracking_error = models.TextField(default="")
    least_trusted_frame = models.IntegerField(null=True)
    flags = models.JSONField(null=True, help_text="Of the current revision. Null: not checked yet.")
    suspicion = models.FloatField(default=0)

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("video", "key", name="one_track_a_key"))
        indexes = [
            models.Index(fields=["video", "first_frame", "last_frame"]),
            models.Index(fields=["video"], condition=Q(tracking=True), name="track_waiting"),
        ]

    @property
    def subject(self) -> str:
        return f"track:{self.video_id}:{self.key}"

    @property
    def state(self) -> State:
        """Parsed once for each revision."""
        revision = self.revision
        if "state" not in vars(revision):
            vars(revision)["state"] = State.from_content(revision.content)
        return vars(revision)["state"]


class Run(TenantModel):
    """Boxes that the tracker found on consecutive frames. Never changed, so revisions share it."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="+")
    start = models.IntegerField()
    rows = models.BinaryField(help_text="Little-endian float32: x, y, width, height, confidence.")


class Statement(models.TextChoices):
    COMPLETE = "complete"
    EMPTY = "empty"


class FrameStatement(Annotation):
    """Says that every object on a frame has its box, or that there is none."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="statements", db_index=False)
    frame = models.IntegerField()
    statement = models.CharField(choices=Statement, null=True, help_text="Null: taken back or voided.")

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("video", "frame", name="one_statement"))

    @property
    def subject(self) -> str:
        return f"frame:{self.video_id}:{self.frame}"


class Sampling(TenantModel):
    """A project's settings, and its latest run."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    interval_s = models.FloatField(default=2, help_text="Between the frames that are considered.")
    budget = models.IntegerField(default=400, help_text="The most frames to keep in the whole project.")
    # The videos of the run that is under way; empty when there is none.
    videos = ArrayField(models.BigIntegerField(), default=list)
    started_at = models.DateTimeField(null=True)
    sampled_at = models.DateTimeField(null=True)
    error = models.TextField(default="")


class Event(TenantModel):
    """A moment or a stretch around which frames are sampled more densely."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    video = models.ForeignKey(Video, models.CASCADE, related_name="events", db_index=False)
    start_s = models.FloatField()
    end_s = models.FloatField()
    name = models.CharField(max_length=200, default="", blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint("video", "start_s", "end_s", "name", name="one_event")
        )


class Sample(TenantModel):
    """A frame that sampling kept or dropped."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    video = models.ForeignKey(Video, models.CASCADE, related_name="samples", db_index=False)
    frame = models.IntegerField()
    time_s = models.FloatField()
    kept = models.BooleanField()
    reason = models.CharField()
    detail = models.CharField(default="")
    spot = ArrayField(models.FloatField(), null=True)
    decided = models.BooleanField(default=False, help_text="A person dropped or restored it, which stands.")

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("video", "frame", name="one_sample"))
        indexes = [models.Index(fields=["project", "kept", "video", "frame"])]
