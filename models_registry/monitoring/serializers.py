from rest_framework import serializers

from labeling.api import IdField
from labeling.catalog.serializers import ProjectSerializer
from labeling.concepts.models import Answer
from labeling.concepts.serializers import CountsSerializer, ItemSerializer
from models_registry.monitoring.models import Report
from models_registry.scores.serializers import PagingSerializer, ScoreSerializer
from models_registry.versions.serializers import VersionSerializer


class AgainstSerializer(serializers.Serializer):
    against = IdField(default=None, help_text="The other version's number. The live one if left out.")


class FlipQuerySerializer(AgainstSerializer, PagingSerializer):
    decision = serializers.BooleanField(
        default=True, help_text="What this version says and the other does not."
    )


class ClassResultSerializer(serializers.Serializer):
    name = serializers.CharField()
    labels = serializers.IntegerField()
    live_right = serializers.IntegerField()
    new_right = serializers.IntegerField()


class JudgementSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(["better_or_equal", "worse", "too_few"])
    reason = serializers.CharField()
    classes = ClassResultSerializer(many=True)


class ComparisonSerializer(serializers.Serializer):
    against = serializers.IntegerField()
    clips = serializers.IntegerField(help_text="That both have scored.")
    yes_before = serializers.IntegerField()
    yes_after = serializers.IntegerField()
    to_yes = serializers.IntegerField()
    to_no = serializers.IntegerField()
    unseen_labels = JudgementSerializer(help_text="On the trusted labels that neither version trained on.")


class FlipSerializer(ScoreSerializer):
    other_score = serializers.FloatField()


class FlipPageSerializer(serializers.Serializer):
    next = serializers.CharField(allow_null=True)
    results = FlipSerializer(many=True)


class NewAuditSerializer(serializers.Serializer):
    size = serializers.IntegerField(default=80, min_value=20, max_value=1000)
    new_only = serializers.BooleanField(
        default=False,
        help_text="Only clips added since the last audit, or with none since the version was made.",
    )


class IntervalSerializer(serializers.Serializer):
    value = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class AuditSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    version_id = serializers.IntegerField()
    version = serializers.IntegerField(help_text="The version's number.")
    new_only = serializers.BooleanField()
    clips = serializers.IntegerField(help_text="How many the sample stands for.")
    size = serializers.IntegerField()
    left = serializers.IntegerField(help_text="Clips still to answer. There is no estimate before this is 0.")
    unsigned = serializers.IntegerField(help_text="Answers that need a sign-off before they can calibrate.")
    precision = IntervalSerializer(allow_null=True)
    recall = IntervalSerializer(allow_null=True)
    created_at = serializers.DateTimeField()


class WantedPrecisionSerializer(serializers.Serializer):
    precision = serializers.FloatField(min_value=0.05, max_value=0.999)


class CalibrateSerializer(serializers.Serializer):
    precision = serializers.FloatField(
        min_value=0.05,
        max_value=0.999,
        default=None,
        allow_null=True,
        help_text="Null: keep the decisions as they are.",
    )


class ThresholdSerializer(serializers.Serializer):
    threshold = serializers.FloatField()
    precision = IntervalSerializer()
    recall = IntervalSerializer()


class NewReportSerializer(serializers.Serializer):
    clip = IdField()
    answer = serializers.ChoiceField(
        Answer.choices, default=None, allow_null=True, help_text="What it should be."
    )
    note = serializers.CharField(default="", allow_blank=True, max_length=1000)


class ReportSerializer(serializers.ModelSerializer):
    class Meta:
        model = Report
        fields = ["answer", "note", "reporter", "created_at"]
        read_only_fields = fields


class QueueItemSerializer(ItemSerializer):
    report = ReportSerializer(allow_null=True, help_text="Null: it is here because the version is unsure.")


class QueueSerializer(serializers.Serializer):
    results = QueueItemSerializer(many=True)


class DriftSerializer(serializers.Serializer):
    clips = serializers.IntegerField(help_text="Recent ones, added since the live version was made.")
    distance = serializers.FloatField()
    yes_share_before = serializers.FloatField()
    yes_share_now = serializers.FloatField()
    drifted = serializers.BooleanField()
    histogram_before = serializers.ListField(child=serializers.FloatField())
    histogram_now = serializers.ListField(child=serializers.FloatField())


class PeriodSerializer(serializers.Serializer):
    until = serializers.DateTimeField()
    clips = serializers.IntegerField()
    yes_share = serializers.FloatField()


class StandingSerializer(serializers.Serializer):
    previous = serializers.IntegerField(
        allow_null=True, help_text="The number of the version that a rollback gives."
    )
    corrections = serializers.IntegerField(
        help_text="Trusted labels or frames that are new or changed since the latest version."
    )
    retrain_after = serializers.IntegerField()
    waiting_reason = serializers.CharField(allow_blank=True)


class MonitorSerializer(StandingSerializer):
    live = VersionSerializer()
    candidate = VersionSerializer(allow_null=True, help_text="An automatic version that has not gone live.")
    drift = DriftSerializer()
    periods = PeriodSerializer(many=True)
    open_reports = serializers.IntegerField()


class ConceptOverviewSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    counts = CountsSerializer()
    live_version = serializers.IntegerField(allow_null=True)
    drifted = serializers.BooleanField()
    waiting_reason = serializers.CharField(allow_blank=True)


class VideoCountsSerializer(serializers.Serializer):
    queued = serializers.IntegerField()
    processing = serializers.IntegerField()
    ready = serializers.IntegerField()
    failed = serializers.IntegerField()


class ProjectOverviewSerializer(serializers.Serializer):
    project = ProjectSerializer()
    videos = VideoCountsSerializer()
    review_backlog = serializers.IntegerField()
    concepts = ConceptOverviewSerializer(many=True)
