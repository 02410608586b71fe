from django.contrib.postgres.fields import ArrayField
from django.db import models

from labeling.catalog.models import Project
from labeling.jobs.models import Job
from labeling.organizations.models import TenantModel, User, tenant_constraints


class ExportContent(models.TextChoices):
    SCORES = "scores"
    LABELS = "labels"
    BOXES = "boxes"
    MASKS = "masks"


class ExportFormat(models.TextChoices):
    CSV = "csv"
    PARQUET = "parquet"


class BoxFormat(models.TextChoices):
    COCO = "coco"
    YOLO = "yolo"
    MOT = "mot"
    CVAT_IMAGES = "cvat-images"
    CVAT_VIDEO = "cvat-video"
    LABELSTUDIO_IMAGES = "labelstudio-images"
    LABELSTUDIO_VIDEO = "labelstudio-video"


class MaskFormat(models.TextChoices):
    COCO = "coco"
    COCO_UNCOMPRESSED = "coco-uncompressed"
    COCO_POLYGONS = "coco-polygons"
    YOLO = "yolo"
    CVAT_IMAGES = "cvat-images"
    CVAT_IMAGES_POLYGONS = "cvat-images-polygons"
    CVAT_VIDEO = "cvat-video"
    CVAT_VIDEO_POLYGONS = "cvat-video-polygons"
    PNG = "png"
    PNG_VOC = "png-voc"


ANY_EXPORT_FORMAT = list(dict(ExportFormat.choices + BoxFormat.choices + MaskFormat.choices).items())


class ImportFormat(models.TextChoices):
    CSV = "csv"
    COCO = "coco"
    YOLO = "yolo"
    MOT = "mot"
    CVAT = "cvat"
    LABELSTUDIO = "labelstudio"
    PNG = "png"
    PNG_BINARY = "png-binary"
    PNG_CLASSES = "png-classes"
    PNG_INSTANCES = "png-instances"


class Export(TenantModel):
    """A file that a job writes, and that is removed after a while."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    what = models.CharField(choices=ExportContent)
    format = models.CharField(choices=ANY_EXPORT_FORMAT)
    options = models.JSONField()
    rows = models.BigIntegerField(null=True)
    summary = models.JSONField(null=True)
    size = models.BigIntegerField(null=True, help_text="In bytes.")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    @property
    def file_name(self) -> str:
        return (
            f"{self.what}.{self.format}"
            if self.format in ExportFormat.values
            else f"{self.what}-{self.format}.zip"
        )

    @property
    def key(self) -> str:
        return f"projects/{self.project_id}/exports/{self.pk}/{self.file_name}"


class EventType(models.TextChoices):
    VIDEO_READY = "video.ready"
    VIDEO_FAILED = "video.failed"
    VERSION_DEPLOYED = "version.deployed"
    VERSION_WAITING = "version.waiting"
    SCORES_ADDED = "scores.added"
    DEPLOYMENT_DRIFTED = "deployment.drifted"
    CAMERA_ALERT = "camera.alert"
    CAMERA_SILENT = "camera.silent"
    CAMERA_RECOVERED = "camera.recovered"


class Webhook(TenantModel):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    url = models.CharField(max_length=2000)
    events = ArrayField(models.CharField(choices=EventType))
    enabled = models.BooleanField(default=True)
    encrypted_secret = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    secret: str | None = None  # known only to the instance that made it


class DeliveryStatus(models.TextChoices):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(TenantModel):
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    message_id = models.CharField(help_text="The webhook-id header. A redelivery repeats it.")
    event = models.CharField(help_text='An event type, or "ping".')
    body = models.TextField(help_text="The JSON text that is signed and sent.")
    status = models.CharField(choices=DeliveryStatus, default=DeliveryStatus.PENDING)
    attempts = models.JSONField(default=list)
    next_attempt_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(TenantModel.Meta):
        indexes = [models.Index(fields=["webhook", "next_attempt_at"])]

    @property
    def project_id(self) -> int:
        return self.webhook.project_id


class Bucket(TenantModel):
    """A customer's S3 bucket, from which videos are copied."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    endpoint_url = models.CharField(max_length=2000)
    region = models.CharField()
    name = models.CharField()
    prefix = models.CharField()
    encrypted_key_id = models.TextField()
    encrypted_secret = models.TextField()
    sync_every_minutes = models.IntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    syncing = models.BooleanField(default=False)
    sync_again = models.BooleanField(default=False, help_text="Asked for while one was under way.")
    synced_at = models.DateTimeField(null=True, help_text="When a sync last reached the end of the listing.")
    next_sync_at = models.DateTimeField(null=True)
    error = models.TextField(default="", help_text="Why the last sync stopped early.")
    copied = models.IntegerField(default=0, help_text="New or changed videos in the latest sync.")
    unchanged = models.IntegerField(default=0)
    skipped = models.IntegerField(default=0, help_text="Videos that the latest sync could not copy.")
    problems = models.JSONField(default=list)

    @property
    def location(self) -> str:
        return f"s3://{self.name}/{self.prefix}"


class CopiedObject(TenantModel):
    """The state in which an object was last copied. It outlives the video, so a deleted one stays away."""

    bucket = models.ForeignKey(Bucket, models.CASCADE, related_name="copies", db_index=False)
    key = models.CharField()
    etag = models.CharField()
    size = models.BigIntegerField()

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("bucket", "key", name="one_copy_a_key"))
