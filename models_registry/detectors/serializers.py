from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labeling.api import IdField
from labeling.catalog.serializers import PictureField
from labeling.jobs.serializers import JobSerializer
from labeling.tracks.serializers import AttributesField, BoxField
from models_registry.detectors import training
from models_registry.monitoring.serializers import IntervalSerializer, StandingSerializer
from models_registry.versions.models import Version
from models_registry.versions.serializers import AnyVersionSerializer


class LearnedClassSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField(help_text="As it was called then.")
    boxes = serializers.IntegerField()


class ClassQualitySerializer(serializers.Serializer):
    object_class = serializers.IntegerField()
    attribute = serializers.CharField(help_text="Empty for the whole class.")
    value = serializers.CharField()
    boxes = serializers.IntegerField(help_text="On the held-out frames.")
    average_precision = IntervalSerializer(allow_null=True, help_text="At an overlap of 0.5. Null: too few.")


class DetectorComparisonSerializer(serializers.Serializer):
    against = serializers.IntegerField(help_text="The number of the version that was live when it trained.")
    verdict = serializers.CharField(help_text="better_or_equal, worse or too_few.")
    reason = serializers.CharField()


class DetectorQualitySerializer(serializers.Serializer):
    held_out_frames = serializers.IntegerField(help_text="It was measured on these before it learned them.")
    classes = ClassQualitySerializer(many=True)
    comparison = DetectorComparisonSerializer(allow_null=True)


class DetectorVersionSerializer(AnyVersionSerializer):
    frames = serializers.IntegerField(source="label_counts.frames")
    empty_frames = serializers.IntegerField(source="label_counts.empty")
    classes = LearnedClassSerializer(source="settings.classes", many=True)
    backbone = serializers.CharField(source="settings.backbone", default="")
    backbone_revision = serializers.CharField(source="settings.backbone_revision", default="")
    quality = DetectorQualitySerializer(allow_null=True, help_text="Null until it is trained.")
    job = serializers.SerializerMethodField(help_text="While it trains.")

    class Meta(AnyVersionSerializer.Meta):
        fields = [
            *AnyVersionSerializer.Meta.fields,
            *("frames", "empty_frames", "classes", "backbone", "backbone_revision", "quality", "job"),
        ]
        read_only_fields = fields

    @extend_schema_field(JobSerializer(allow_null=True))
    def get_job(self, version: Version) -> Any:
        job = training.job_of(version)
        return job and JobSerializer(job).data


class DetectorSerializer(StandingSerializer):
    live = DetectorVersionSerializer(allow_null=True)
    candidate = DetectorVersionSerializer(allow_null=True, help_text="An automatic version that is not live.")
    frames = serializers.IntegerField(help_text="Those that a new version would learn from.")
    unsigned_frames = serializers.IntegerField()


class ObjectSerializer(serializers.Serializer):
    object_class = serializers.IntegerField()
    box = BoxField()
    attributes = AttributesField()


class DetectedSerializer(ObjectSerializer):
    score = serializers.FloatField(help_text="From 0 to 1.")


class MistakeSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="missed, false, wrong_class or wrong_attribute.")
    video_id = serializers.IntegerField()
    video = serializers.CharField()
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    frame = serializers.IntegerField()
    labelled = ObjectSerializer(allow_null=True)
    found = DetectedSerializer(allow_null=True)


class MistakesSerializer(serializers.Serializer):
    total = serializers.IntegerField(help_text="Including those that are not listed.")
    results = MistakeSerializer(many=True)


class WhichVersionSerializer(serializers.Serializer):
    version = IdField(default=None, help_text="Its number. The default is the live one.")


class DetectSerializer(WhichVersionSerializer):
    picture = PictureField(help_text="Sent as multipart/form-data.")


class NamedDetectionSerializer(DetectedSerializer):
    name = serializers.CharField(help_text="The class's.")


class DetectionsSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    results = NamedDetectionSerializer(many=True)
