from functools import cached_property
from typing import Any

from django.conf import settings
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labeling.api import FiniteField, IdField
from labeling.catalog import recording
from labeling.catalog.serializers import LinksToObjects
from labeling.concepts.models import Concept
from labeling.organizations.serializers import UserSerializer
from labeling.tracks import classes
from labeling.tracks.selectors import live_classes
from models_registry.cameras import counts, selectors
from models_registry.cameras.models import Alert, AlertRule, Camera, Frame, KeptFrame

MIN_ZONE = 0.01
BUCKETS_SHOWN = 60


class SeenBoxSerializer(serializers.Serializer):
    object_class = serializers.IntegerField()
    box = serializers.ListField(child=serializers.FloatField(), help_text="x, y, width, height, in pixels.")
    score = serializers.FloatField()
    attributes = serializers.DictField(child=serializers.CharField())


class CameraFrameSerializer(LinksToObjects, serializers.ModelSerializer):
    url = serializers.SerializerMethodField()
    version = serializers.IntegerField(source="version.number", allow_null=True, help_text="The detector's.")
    boxes = SeenBoxSerializer(many=True)

    class Meta:
        model = Frame
        fields = ["id", "url", "captured_at", "width", "height", "version", "boxes"]

    def get_url(self, frame: Frame) -> str:
        return self.object_url(frame.camera.frame_key(frame.pk)) or ""


def _shown(frame: Frame | None, camera: Camera, context: Any) -> Any:
    if frame is None:
        return None
    frame.camera = camera
    return CameraFrameSerializer(frame, context=context).data


class CameraSerializer(serializers.ModelSerializer):
    token = serializers.CharField(read_only=True, allow_null=True, help_text="Shown once, when it is made.")
    silent_after_s = serializers.IntegerField(min_value=5, max_value=7 * 24 * 3600, required=False)
    keep_hours = FiniteField(min_value=0.1, max_value=366 * 24, required=False)
    keep_frames = serializers.IntegerField(min_value=10, required=False)
    state = serializers.SerializerMethodField()
    error = serializers.CharField(
        source="watch.error", read_only=True, help_text="Why frames are not watched."
    )
    interval_s = serializers.FloatField(source="watch.interval_s", read_only=True)
    lag_s = serializers.SerializerMethodField()
    waiting = serializers.IntegerField(
        read_only=True, help_text="Frames that are stored and not yet watched."
    )
    skipped = serializers.IntegerField(
        source="watch.skipped", read_only=True, help_text="Frames that waited too long or could not be read."
    )
    open_alerts = serializers.IntegerField(read_only=True)
    totals = serializers.DictField(
        source="watch.totals",
        child=serializers.IntegerField(),
        read_only=True,
        help_text="Objects, by class id.",
    )
    latest = serializers.SerializerMethodField(help_text="The newest frame that has been watched.")

    class Meta:
        model = Camera
        read_only_fields = ["project", "heard_at", "trouble", "received", "dropped", "late", "created_at"]
        fields = [
            *("id", "name", "token", "silent_after_s", "keep_hours", "keep_frames", "state", "error"),
            *("interval_s", "lag_s", "waiting", "skipped", "open_alerts", "totals", "latest"),
            *read_only_fields,
        ]
        validators: list[Any] = []

    def validate_keep_frames(self, count: int) -> int:
        if count > settings.VA_CAMERA_MAX_FRAMES:
            raise serializers.ValidationError(f"This server keeps at most {settings.VA_CAMERA_MAX_FRAMES:,}.")
        return count

    def get_lag_s(self, camera: Any) -> float:
        return selectors.lag_s(camera.waiting_since)

    @extend_schema_field(serializers.ChoiceField(selectors.CameraState.choices))
    def get_state(self, camera: Camera) -> str:
        return selectors.state_of(camera, self.get_lag_s(camera))

    @extend_schema_field(CameraFrameSerializer(allow_null=True))
    def get_latest(self, camera: Camera) -> Any:
        return _shown(camera.watch.latest, camera, self.context)


class AlertRuleSerializer(serializers.ModelSerializer):
    object_class = IdField(source="object_class_id", allow_null=True, default=None)
    concept = IdField(source="concept_id", allow_null=True, default=None)
    zone = serializers.ListField(
        child=FiniteField(min_value=0, max_value=1),
        min_length=4,
        max_length=4,
        allow_null=True,
        default=None,
        help_text="x, y, width and height, as shares of the picture.",
    )
    title = serializers.CharField(read_only=True)
    resting = serializers.SerializerMethodField(help_text="No live version knows what it names.")

    class Meta:
        model = AlertRule
        fields = ["id", "camera", "title", "object_class", "attribute", "value", "concept", "zone", "resting"]
        read_only_fields = ["camera"]
        validators: list[Any] = []

    @cached_property
    def _known(self) -> set[Any]:
        return selectors.watched_for(self.context["view"].project.pk)

    def get_resting(self, rule: AlertRule) -> bool:
        return (rule.concept_id or (rule.object_class_id, rule.attribute)) not in self._known

    def validate_zone(self, zone: list[float] | None) -> list[float] | None:
        if zone and (min(zone[2:]) < MIN_ZONE or max(zone[0] + zone[2], zone[1] + zone[3]) > 1 + 1e-6):
            raise serializers.ValidationError("A zone lies within the picture, and spans at least 1% of it.")
        return zone

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        project, attribute, value = self.context["view"].project, attrs.get("attribute"), attrs.get("value")
        if (attrs["object_class_id"] is None) == (attrs["concept_id"] is None):
            raise serializers.ValidationError("Give either a class or a concept.")
        if bool(attribute) != bool(value) or (attribute and attrs["concept_id"]):
            raise serializers.ValidationError("An attribute goes with a class and a value.")
        if attrs["concept_id"]:
            if not Concept.objects.filter(project=project, deleted_at=None, pk=attrs["concept_id"]).exists():
                raise serializers.ValidationError("This project has no such concept.")
        elif not (found := live_classes().filter(project=project, pk=attrs["object_class_id"]).first()):
            raise serializers.ValidationError("This project has no such class.")
        elif attribute and value and not classes.accepted(found, {attribute: value}):
            raise serializers.ValidationError(
                f"“{found.name}” has no attribute “{attribute}” with that value."
            )
        return attrs


class AlertSerializer(serializers.ModelSerializer):
    frame = serializers.SerializerMethodField()
    version = serializers.IntegerField(source="version.number", read_only=True, allow_null=True)
    acknowledged_by = UserSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Alert
        fields = read_only_fields = [
            *("id", "camera", "kind", "title", "rule", "object", "time", "ended_at", "frame", "box", "score"),
            *("version", "acknowledged_by", "acknowledged_at", "video"),
        ]

    @extend_schema_field(CameraFrameSerializer(allow_null=True))
    def get_frame(self, alert: Alert) -> Any:
        return _shown(alert.frame, alert.camera, self.context)


class AcknowledgeAllSerializer(serializers.Serializer):
    through = IdField(help_text="The newest alert that you have seen. Later ones stay open.")


class KeepSerializer(serializers.Serializer):
    frame = IdField(required=False, help_text="Default: the newest.")


class KeptFrameSerializer(LinksToObjects, serializers.ModelSerializer):
    name = serializers.CharField(source="video.name")
    url = serializers.SerializerMethodField()
    captured_at = serializers.DateTimeField(source="video.recorded_at", allow_null=True)
    ready = serializers.SerializerMethodField(help_text="The editor can open it.")
    boxes = SeenBoxSerializer(many=True)

    class Meta:
        model = KeptFrame
        fields = ["video", "name", "reason", "url", "captured_at", "ready", "width", "height", "boxes"]

    def get_url(self, kept: KeptFrame) -> str:
        return self.object_url(kept.video.source_key) or ""

    def get_ready(self, kept: KeptFrame) -> bool:
        return kept.video.frame_count is not None


class AskCountsSerializer(serializers.Serializer):
    bucket = serializers.ChoiceField(counts.Bucket.choices, default=counts.Bucket.HOUR)
    start = serializers.DateTimeField(
        required=False, help_text=f"Default: {BUCKETS_SHOWN} buckets before the end."
    )
    end = serializers.DateTimeField(required=False, help_text="Default: now.")
    time_zone = serializers.CharField(default="UTC", help_text="In which hours and days begin.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        length = counts.LENGTHS[attrs["bucket"]]
        try:
            zone = recording.zone(attrs["time_zone"])
            end = recording.in_zone(attrs.get("end", timezone.now()), zone)
            start = recording.in_zone(attrs.get("start", end - BUCKETS_SHOWN * length), zone)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from error
        if end - start > counts.MAX_BUCKETS * length:
            raise serializers.ValidationError(f"Ask for at most {counts.MAX_BUCKETS:,} buckets at a time.")
        return {"bucket": attrs["bucket"], "start": start, "end": end, "zone": zone}


class CameraCountSerializer(serializers.Serializer):
    start = serializers.DateTimeField()
    object_class = serializers.IntegerField()
    count = serializers.IntegerField()


class CameraCountsSerializer(serializers.Serializer):
    results = CameraCountSerializer(many=True)
