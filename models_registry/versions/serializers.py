from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labeling.api import IdField
from labeling.organizations.serializers import UserSerializer
from models_registry.drafts.serializers import QualitySerializer
from models_registry.versions.models import Version


class AnyVersionSerializer(serializers.ModelSerializer):
    live = serializers.SerializerMethodField()
    going_live = serializers.SerializerMethodField(
        help_text="It will be live once it is trained and, if a classifier, has scored the catalog."
    )
    created_by = UserSerializer(allow_null=True, help_text="Null: it was trained automatically.")

    class Meta:
        model = Version
        fields = ["id", "number", "status", "live", "going_live", "error", "solo", "created_by", "created_at"]
        read_only_fields = fields

    def get_live(self, version: Version) -> bool:
        return version.deployment.live_id == version.pk

    def get_going_live(self, version: Version) -> bool:
        return version.deployment.wanted_id == version.pk


class VersionSerializer(AnyVersionSerializer):
    concept = serializers.IntegerField(source="deployment.concept_id")
    positives = serializers.IntegerField(source="label_counts.yes")
    negatives = serializers.IntegerField(source="label_counts.no")
    encoder = serializers.CharField(source="space.encoder")
    encoder_revision = serializers.CharField(source="space.revision")
    phrases = serializers.ListField(source="settings.phrases", child=serializers.CharField())
    negative_phrases = serializers.ListField(
        source="settings.negative_phrases", child=serializers.CharField()
    )
    calibrated = serializers.SerializerMethodField(help_text="An audit has made its scores probabilities.")
    wanted_precision = serializers.SerializerMethodField(help_text="What its threshold was chosen for.")
    quality = QualitySerializer(allow_null=True, help_text="Cross-validated on its labels. Null: too few.")

    class Meta(AnyVersionSerializer.Meta):
        fields = [
            *AnyVersionSerializer.Meta.fields,
            *("concept", "threshold", "positives", "negatives", "encoder", "encoder_revision"),
            *("phrases", "negative_phrases", "calibrated", "wanted_precision", "quality"),
        ]
        read_only_fields = fields

    def get_calibrated(self, version: Version) -> bool:
        return version.settings["calibration"] is not None

    @extend_schema_field(serializers.FloatField(allow_null=True))
    def get_wanted_precision(self, version: Version) -> float | None:
        return (version.settings["calibration"] or {}).get("precision")


class TrainSerializer(serializers.Serializer):
    signed_only = serializers.BooleanField(
        default=False, help_text="Leave unsigned labels out instead of refusing."
    )


class DeployManySerializer(TrainSerializer):
    concepts = serializers.ListField(child=IdField(), min_length=1, max_length=500)


class RollbackSerializer(serializers.Serializer):
    live = IdField(required=False, help_text="The number of the version to leave. Makes a repeat harmless.")


class ReproductionSerializer(serializers.Serializer):
    identical = serializers.BooleanField(
        help_text="No weight differs by more than a thousandth of the largest."
    )
    difference = serializers.FloatField(help_text="The largest difference, relative to the largest weight.")
    missing_labels = serializers.IntegerField(help_text="Purged with their video.")
