from typing import Any

from rest_framework import serializers

from labeling.api import MAX_PAGE, IdField
from labeling.organizations.serializers import UserSerializer
from labeling.review.models import Guideline, Revision, SignOff, Verdict

MAX_RULES = 200


class SignOffSerializer(serializers.ModelSerializer):
    reviewer = UserSerializer()

    class Meta:
        model = SignOff
        fields = ["verdict", "reviewer", "comment", "created_at"]
        read_only_fields = fields


class RevisionSerializer(serializers.ModelSerializer):
    author = UserSerializer()
    sign_off = SignOffSerializer(allow_null=True)

    class Meta:
        model = Revision
        fields = ["id", "number", "author", "source", "content", "created_at", "sign_off"]
        read_only_fields = fields


class AnnotationSerializer(serializers.Serializer):
    """What every kind of annotation shows of its current revision."""

    id = serializers.IntegerField()
    revision = serializers.IntegerField(source="revision_id")
    author = UserSerializer(source="revision.author")
    source = serializers.CharField(source="revision.source")  # type: ignore[assignment]
    updated_at = serializers.DateTimeField(source="revision.created_at")
    sign_off = SignOffSerializer(source="revision.sign_off", allow_null=True)


class VerdictSerializer(serializers.Serializer):
    revisions = serializers.ListField(child=IdField(), min_length=1, max_length=MAX_PAGE)
    verdict = serializers.ChoiceField(
        Verdict.choices, allow_null=True, help_text="Null takes a verdict back."
    )
    comment = serializers.CharField(default="", allow_blank=True, max_length=2000)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs["revision_ids"] = attrs.pop("revisions")
        return attrs


class TextRuleSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=2000)


class NewTextGuidelineSerializer(serializers.Serializer):
    based_on = serializers.IntegerField(
        min_value=0, help_text="The number of the version that you edited, or 0."
    )
    text = serializers.CharField(allow_blank=True, max_length=20_000)
    rules = serializers.ListField(child=TextRuleSerializer(), max_length=MAX_RULES)


class TextGuidelineSerializer(serializers.ModelSerializer):
    author = UserSerializer()
    rules: Any = TextRuleSerializer(many=True)

    class Meta:
        model = Guideline
        fields = ["id", "number", "text", "rules", "author", "created_at"]
