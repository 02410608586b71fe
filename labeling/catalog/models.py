import numpy as np
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import HashIndex
from django.db import models
from django.db.models import Q
from numpy.typing import NDArray
from pgvector.django import HalfVectorField

from labeling.organizations.models import TenantModel, User, tenant_constraints


class Project(TenantModel):
    name = models.CharField(max_length=200)
    solo = models.BooleanField(default=False, help_text="Versions train on labels that nobody signed off.")
    retrain_after = models.PositiveIntegerField(
        default=30, help_text="So many signed-off corrections train a new version. 0: never."
    )
    space = models.ForeignKey("Space", models.SET_NULL, null=True, related_name="+")
    # Takes over from `space` once it holds every clip.
    next_space = models.ForeignKey("Space", models.SET_NULL, null=True, related_name="+")
    next_ordinal = models.IntegerField(default=0)
    # One bit an ordinal, set for the clips of deleted videos.
    removed = models.BinaryField(default=bytes)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint("organization", "name", name="project_name", condition=Q(deleted_at=None))
        )

    @property
    def folder(self) -> str:
        return f"projects/{self.pk}/"

    @property
    def boxes_topic(self) -> str:
        return f"boxes:{self.pk}"

    @property
    def current_space(self) -> "Space":
        """`space` is null only while the project is being made or purged."""
        assert self.space is not None
        return self.space

    def alive(self, count: int) -> NDArray[np.bool_]:
        """For each of the first `count` ordinals, whether its clip is still in the catalog."""
        bits = np.frombuffer(bytes(self.removed).ljust(count // 8 + 1, b"\0"), np.uint8)
        return np.unpackbits(bits, count=count) == 0


class Space(TenantModel):
    """The vectors that one encoder gives to a project's clips."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="spaces")
    encoder = models.CharField()
    # Recorded when a worker first loads the encoder, and used from then on.
    revision = models.CharField(default="")
    dimension = models.IntegerField(null=True)
    embedded = models.IntegerField(default=0, help_text="Every clip with a lower ordinal has its vector.")
    error = models.TextField(default="")

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("project", "encoder", name="one_space"))


class VideoStatus(models.TextChoices):
    QUEUED = "queued"
    PROCESSING = "processing"
    READY = "ready"
    FAILED = "failed"


class Video(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="videos")
    name = models.CharField(max_length=1000)
    # Empty for a video that is known only through imported embeddings.
    source_key = models.CharField(default="")
    playable_key = models.CharField(default="")
    size = models.BigIntegerField(default=0)
    sha256 = models.CharField(null=True)
    status = models.CharField(choices=VideoStatus, default=VideoStatus.QUEUED)
    error = models.TextField(default="")
    warning = models.TextField(default="")
    width = models.IntegerField(null=True)
    height = models.IntegerField(null=True)
    frame_count = models.IntegerField(null=True)
    duration_s = models.FloatField(null=True)
    frames_analysed = models.IntegerField(default=0)
    clip_count = models.IntegerField(default=0)
    poster_frame = models.IntegerField(null=True)
    still = models.BooleanField(default=False, help_text="A picture, held as footage of one frame.")
    recorded_at = models.DateTimeField(null=True, help_text="When the first frame was taken.")
    time_zone = models.CharField(default="UTC", help_text="Such as Europe/Berlin or +02:00.")
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint(
                "project", "sha256", name="one_video_a_file", condition=Q(deleted_at=None)
            )
        )
        # A hash index, since a long name would not fit into a B-tree page.
        indexes = [HashIndex(fields=["name"])]

    @property
    def folder(self) -> str:
        return f"projects/{self.project_id}/videos/{self.pk}/"

    @property
    def index_key(self) -> str:
        return f"{self.folder}index"

    def thumbnail_key(self, start_frame: int) -> str:
        return f"{self.folder}thumbnails/{start_frame}.jpg"


class Clip(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="clips", db_index=False)
    video = models.ForeignKey(Video, models.CASCADE, related_name="clips", db_index=False)
    # The clip's place in every packed array of its project. Given out in commit order, never reused.
    ordinal = models.IntegerField()
    start_s = models.FloatField()
    end_s = models.FloatField()
    # Null until an imported clip's video has been uploaded. The end is exclusive.
    start_frame = models.IntegerField(null=True)
    end_frame = models.IntegerField(null=True)
    frames = ArrayField(models.IntegerField(), default=list, help_text="Those that stand for the clip.")

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint("project", "ordinal", name="one_clip_an_ordinal")
        )
        indexes = [models.Index(fields=["video", "start_s"])]


class Embedding(TenantModel):
    space = models.ForeignKey(Space, models.CASCADE, related_name="embeddings", db_index=False)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="embeddings")
    ordinal = models.IntegerField()
    vector = HalfVectorField()

    class Meta:
        constraints = tenant_constraints(
            models.UniqueConstraint("space", "ordinal", name="one_vector_a_clip")
        )


class Purpose(models.TextChoices):
    VIDEO = "video"
    EMBEDDINGS = "embeddings"
    ANNOTATIONS = "annotations"


class Upload(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    purpose = models.CharField(choices=Purpose, default=Purpose.VIDEO)
    name = models.CharField(max_length=1000)
    size = models.BigIntegerField()
    fingerprint = models.CharField(max_length=200)
    key = models.CharField()
    multipart_id = models.CharField(default="")
    complete = models.BooleanField(default=False)
    duplicate = models.BooleanField(default=False)
    video = models.ForeignKey(Video, models.CASCADE, null=True, related_name="uploads")
    job_id = models.BigIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(TenantModel.Meta):
        indexes = [models.Index(fields=["project", "fingerprint"])]
