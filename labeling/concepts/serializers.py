from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labeling.api import MAX_PAGE, IdField
from labeling.catalog.selectors import live_clips
from labeling.catalog.serializers import ClipSerializer
from labeling.concepts.models import Answer, Concept
from labeling.concepts.selectors import counts_by_concept
from labeling.concepts.services import Reply
from labeling.review.models import Guideline
from labeling.review.serializers import (
    MAX_RULES,
    AnnotationSerializer,
    NewTextGuidelineSerializer,
    TextGuidelineSerializer,
    TextRuleSerializer,
)

MAX_PHRASES = 20


class CountsSerializer(serializers.Serializer):
    yes = serializers.IntegerField()
    no = serializers.IntegerField()
    skip = serializers.IntegerField()
    unsigned = serializers.IntegerField()
    approved = serializers.IntegerField()
    rejected = serializers.IntegerField()
    disputed = serializers.IntegerField(help_text="Unsigned, and people answered differently.")


class PhrasesField(serializers.ListField):
    child = serializers.CharField(max_length=300)


class ConceptSerializer(serializers.ModelSerializer):
    phrases = PhrasesField(max_length=MAX_PHRASES, required=False, help_text="With none, the name is used.")
    negative_phrases = PhrasesField(
        max_length=MAX_PHRASES, required=False, help_text="Look-alikes that are not it."
    )
    counts = serializers.SerializerMethodField()

    class Meta:
        model = Concept
        fields = [
            "id",
            "project",
            "name",
            "description",
            "phrases",
            "negative_phrases",
            "overlap",
            "counts",
            "created_at",
            "deleted_at",
        ]
        read_only_fields = ["project", "deleted_at"]
        extra_kwargs = {"overlap": {"min_value": 1, "max_value": 5}}
        validators: list[Any] = []

    @extend_schema_field(CountsSerializer)
    def get_counts(self, concept: Concept) -> dict[str, int]:
        if "counts" not in self.context:
            page = self.parent.instance if self.parent else [concept]
            self.context["counts"] = counts_by_concept(page)  # type: ignore[index, arg-type]
        return self.context["counts"][concept.pk]


class LabelSerializer(AnnotationSerializer):
    answer = serializers.ChoiceField(Answer.choices, allow_null=True)
    disputed = serializers.BooleanField()
    opinions = serializers.DictField(
        child=serializers.ChoiceField(Answer.choices), help_text="Each user's independent answer, by user id."
    )


class ItemSerializer(serializers.Serializer):
    clip = ClipSerializer()
    score = serializers.FloatField(allow_null=True)
    label = LabelSerializer(allow_null=True)  # type: ignore[assignment]


class ItemsSerializer(serializers.Serializer):
    results = ItemSerializer(many=True)


class ReplySerializer(serializers.Serializer):
    clip = IdField()
    answer = serializers.ChoiceField(Answer.choices, allow_null=True, help_text="Null takes the answer back.")
    revision = IdField(default=None, allow_null=True, help_text="The label's, as you last saw it.")
    second_opinion = serializers.BooleanField(default=False, help_text="As the feed gave it.")


class AnswersSerializer(serializers.Serializer):
    source = serializers.SlugField(default="api", max_length=40)  # type: ignore[assignment]
    answers = serializers.ListField(child=ReplySerializer(), min_length=1, max_length=MAX_PAGE)

    def validate_answers(self, answers: list[dict[str, Any]]) -> list[Reply]:
        if len({answer["clip"] for answer in answers}) < len(answers):
            raise serializers.ValidationError("A clip is answered twice.")
        return [Reply(**answer) for answer in answers]


class SavedLabelSerializer(serializers.Serializer):
    clip = serializers.IntegerField()
    label = LabelSerializer(allow_null=True, help_text="Null after a second opinion.")  # type: ignore[assignment]


class SavedLabelsSerializer(serializers.Serializer):
    results = SavedLabelSerializer(many=True)
    serial = serializers.IntegerField(
        help_text="A feed whose draft has this serial has learned these answers."
    )


class AgreementSerializer(serializers.Serializer):
    clips = serializers.IntegerField(help_text="Answered yes or no by at least two people.")
    disagreements = serializers.IntegerField()
    agreement = serializers.FloatField(
        allow_null=True, help_text="The share of pairs of answers that are alike."
    )
    alpha = serializers.FloatField(allow_null=True, help_text="Krippendorff's: 1 is perfect, 0 is chance.")


class RuleSerializer(TextRuleSerializer):
    clip = IdField(default=None, allow_null=True, help_text="An example.")
    answer = serializers.ChoiceField(Answer.choices, default=None, allow_null=True)


class ShownRuleSerializer(serializers.Serializer):
    text = serializers.CharField()
    clip = ClipSerializer(allow_null=True)
    answer = serializers.ChoiceField(Answer.choices, allow_null=True)


class NewGuidelineSerializer(NewTextGuidelineSerializer):
    rules = serializers.ListField(child=RuleSerializer(), max_length=MAX_RULES)


class GuidelineSerializer(TextGuidelineSerializer):
    rules = serializers.SerializerMethodField()

    @extend_schema_field(ShownRuleSerializer(many=True))
    def get_rules(self, guideline: Guideline) -> Any:
        if "examples" not in self.context:
            page: Any = self.parent.instance if self.parent else [guideline]
            ids = {rule["clip"] for each in page for rule in each.rules if rule["clip"]}
            self.context["examples"] = live_clips().in_bulk(ids)  # type: ignore[index]
        rules = [rule | {"clip": self.context["examples"].get(rule["clip"])} for rule in guideline.rules]
        return ShownRuleSerializer(rules, many=True, context=self.context).data
