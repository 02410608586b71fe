import re
from typing import Any

import httpx
from rest_framework import serializers

from labeling import storage
from labeling.api import FiniteField, IdField
from labeling.catalog.upload_views import ProblemSerializer
from labeling.exchange import guard
from labeling.exchange.buckets import ENCRYPTED, PROBLEMS_KEPT
from labeling.exchange.imports import SKIPS_NAMED
from labeling.exchange.models import (
    BoxFormat,
    Bucket,
    Delivery,
    EventType,
    Export,
    ExportFormat,
    ImportFormat,
    MaskFormat,
    Webhook,
)
from labeling.jobs.serializers import JobSerializer
from labeling.organizations.serializers import UserSerializer
from labeling.table_file import EncodingField

MIN_SYNC_MINUTES = 5
HOST = re.compile(r"[\w.:-]+")
VISIBLE_ASCII = r"^[!-~]+$"


class NewExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(ExportFormat.choices, default=ExportFormat.CSV)
    concept = IdField(default=None, allow_null=True, help_text="Every concept if left out.")


class LabelExportSerializer(NewExportSerializer):
    all = serializers.BooleanField(default=False, help_text="Also unsigned, rejected and skipped labels.")


class BoxExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(BoxFormat.choices, default=BoxFormat.COCO)
    video = IdField(default=None, allow_null=True, help_text="Every video if left out.")
    all = serializers.BooleanField(default=False, help_text="Also unsigned and rejected tracks and frames.")
    sampled = serializers.BooleanField(
        default=False, help_text="With `all`, in a format for images: only frames that are sampled or marked."
    )
    images = serializers.BooleanField(default=True, help_text="False: only the annotations.")
    val = FiniteField(default=0, min_value=0, max_value=1, help_text="The share of frames for validation.")
    test = FiniteField(default=0, min_value=0, max_value=1, help_text="The share of frames for testing.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["val"] + attrs["test"] >= 1:
            raise serializers.ValidationError(
                "val and test must add up to less than 1, to leave frames for training."
            )
        return attrs


class MaskExportSerializer(BoxExportSerializer):
    format = serializers.ChoiceField(MaskFormat.choices, default=MaskFormat.COCO)
    all = serializers.BooleanField(default=False, help_text="Also what is unsigned or rejected.")
    boxes = serializers.BooleanField(
        default=False, help_text="In COCO and CVAT: also all that an export of boxes holds."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["boxes"] and not attrs["format"].startswith(("coco", "cvat")):
            raise serializers.ValidationError("Only COCO and CVAT can hold boxes beside masks.")
        return super().validate(attrs)


class ExportSummarySerializer(serializers.Serializer):
    frames = serializers.IntegerField()
    tracks = serializers.IntegerField(help_text="Single boxes are included.")
    boxes = serializers.IntegerField()
    masks = serializers.IntegerField()
    train = serializers.IntegerField(help_text="The frames in this split.")
    val = serializers.IntegerField()
    test = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


class ExportSerializer(serializers.ModelSerializer):
    summary = ExportSummarySerializer(
        read_only=True, allow_null=True, help_text="Of boxes and masks, once the job is done."
    )
    job = JobSerializer(read_only=True)
    created_by = UserSerializer(read_only=True)
    url = serializers.SerializerMethodField(help_text="The file, once the job is done. Needs no token.")

    class Meta:
        model = Export
        fields = [
            "id",
            "what",
            "format",
            "job",
            "rows",
            "summary",
            "size",
            "url",
            "created_by",
            "created_at",
            "expires_at",
        ]
        read_only_fields = fields

    def get_url(self, export: Export) -> str | None:
        if export.size is None:
            return None
        saved_as: Any = {"response-content-disposition": f"attachment; filename={export.file_name}"}
        return storage.signed_url(storage.public_endpoint(self.context["request"]), export.key, **saved_as)


class NewImportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(
        ImportFormat.choices, default=None, allow_null=True, help_text="Recognised if left out."
    )
    video = IdField(
        default=None,
        allow_null=True,
        help_text="For a file about one video, and for rows that name none.",
    )
    first_frame = serializers.IntegerField(
        default=None,
        allow_null=True,
        min_value=0,
        max_value=1,
        help_text="Whether images' names count frames from 0 or 1.",
    )
    object_class = serializers.CharField(
        default=None,
        allow_null=True,
        max_length=200,
        help_text="The name for boxes and masks that have no class.",
    )
    encoding = EncodingField()


class SkipSerializer(ProblemSerializer):
    count = serializers.IntegerField(help_text="How many things of that name have this cause.")


class ImportResultSerializer(serializers.Serializer):
    format = serializers.ChoiceField(ImportFormat.choices)
    labels = serializers.IntegerField(help_text="Those that the project had already are included.")
    tracks = serializers.IntegerField(help_text="Objects with an identity; single boxes are not counted.")
    boxes = serializers.IntegerField(help_text="Those in the file. Those that the project had are included.")
    masks = serializers.IntegerField(help_text="Polygons too. Those that the project had are included.")
    skipped = serializers.IntegerField()
    replaced = serializers.IntegerField(help_text="Labels that had another answer before.")
    concepts_made = serializers.ListField(child=serializers.CharField())
    boxes_present = serializers.IntegerField(help_text="Of `boxes`, those that the project had already.")
    masks_present = serializers.IntegerField(help_text="Of `masks`, those that the project had already.")
    empty_frames = serializers.IntegerField(help_text="Images with no boxes, now marked as showing nothing.")
    stills_added = serializers.IntegerField()
    classes_made = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was assumed or converted.")
    skips = SkipSerializer(many=True, help_text=f"The first {SKIPS_NAMED} of what was skipped, and why.")


class ImportSerializer(JobSerializer):
    result = ImportResultSerializer(read_only=True, allow_null=True)


class PublicUrlField(serializers.CharField):
    """An early answer for the person who types it. The guard checks again at each connection."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=2000, **options)

    def run_validation(self, *args: Any, **kwargs: Any) -> str:
        text = super().run_validation(*args, **kwargs)
        try:
            url = httpx.URL(text)
            host, port = url.raw_host.decode(), url.port or 80
            if url.scheme not in ("http", "https") or not HOST.fullmatch(host) or not 0 < port < 2**16:
                raise httpx.InvalidURL(text)
            if url.userinfo:
                raise serializers.ValidationError("The URL may not hold a user name or password.")
            guard.allowed_addresses(host)
        except (httpx.InvalidURL, UnicodeError):
            raise serializers.ValidationError(
                "Give a valid URL that starts with https:// or http://."
            ) from None
        except guard.AddressRefused as refusal:
            raise serializers.ValidationError(str(refusal)) from None
        return text


class WebhookSerializer(serializers.ModelSerializer):
    url = PublicUrlField()
    events = serializers.ListField(child=serializers.ChoiceField(EventType.choices), min_length=1)
    enabled = serializers.BooleanField(default=True)
    secret = serializers.CharField(
        read_only=True, allow_null=True, help_text="Null but in the reply that makes or replaces it."
    )

    class Meta:
        model = Webhook
        fields = ["id", "url", "events", "enabled", "secret", "created_at"]

    def validate_events(self, events: list[str]) -> list[str]:
        return [event for event in EventType.values if event in events]


class AttemptSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    duration_s = serializers.FloatField()
    status_code = serializers.IntegerField(allow_null=True, help_text="Null: the receiver gave no answer.")
    error = serializers.CharField(help_text="Empty if the receiver took it.")


class DeliverySerializer(serializers.ModelSerializer):
    attempts = AttemptSerializer(many=True, read_only=True)

    class Meta:
        model = Delivery
        fields = ["id", "message_id", "event", "body", "status", "attempts", "next_attempt_at", "created_at"]
        read_only_fields = fields


class BucketChangeSerializer(serializers.Serializer):
    region = serializers.RegexField(r"^[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$", default="us-east-1")
    access_key_id = serializers.RegexField(VISIBLE_ASCII, max_length=500, write_only=True)
    secret_access_key = serializers.RegexField(VISIBLE_ASCII, max_length=500, write_only=True)
    sync_every_minutes = serializers.IntegerField(
        default=60,
        min_value=0,
        max_value=7 * 24 * 60,
        help_text=f"At least {MIN_SYNC_MINUTES}. 0: only on request.",
    )

    def validate_sync_every_minutes(self, minutes: int) -> int:
        if 0 < minutes < MIN_SYNC_MINUTES:
            raise serializers.ValidationError(
                f"Give at least {MIN_SYNC_MINUTES}, or 0 to sync only on request."
            )
        return minutes

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.keys() & ENCRYPTED.keys()) == 1:
            raise serializers.ValidationError("Give access_key_id and secret_access_key together.")
        return attrs


class NewBucketSerializer(BucketChangeSerializer):
    endpoint_url = PublicUrlField(help_text="Such as https://s3.eu-west-1.amazonaws.com")
    name = serializers.RegexField(
        r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=255, help_text="The bucket's name."
    )
    prefix = serializers.CharField(
        default="", allow_blank=True, max_length=1000, help_text="A folder. The whole bucket if empty."
    )

    def validate_endpoint_url(self, url: str) -> str:
        if "?" in url or "#" in url:
            raise serializers.ValidationError("An endpoint has no ? or # in it.")
        return url.rstrip("/")

    def validate_prefix(self, prefix: str) -> str:
        return f"{prefix.strip('/')}/".lstrip("/")


class BucketSerializer(serializers.ModelSerializer):
    problems = ProblemSerializer(
        many=True, read_only=True, help_text=f"The first {PROBLEMS_KEPT} of the skipped."
    )

    class Meta:
        model = Bucket
        fields = [
            *("id", "endpoint_url", "region", "name", "prefix", "sync_every_minutes", "created_at"),
            *("syncing", "synced_at", "next_sync_at", "error", "copied", "unchanged", "skipped", "problems"),
        ]
        read_only_fields = fields
