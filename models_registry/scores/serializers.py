from typing import Any

from rest_framework import serializers

from labeling.api import MAX_PAGE, IdField
from labeling.catalog.serializers import ClipSerializer
from models_registry.scores.ranking import ORDERS, Cursor

MAX_CONCEPTS_A_QUERY = 20


class FractionField(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=1, **options)


class PagingSerializer(serializers.Serializer):
    limit = serializers.IntegerField(default=100, min_value=1, max_value=MAX_PAGE)
    cursor = serializers.CharField(
        default=None, help_text="Taken from `next`. It pins the version and the catalog."
    )
    pictures = serializers.BooleanField(
        default=False, help_text="Add `clip`, with its thumbnail and video URLs."
    )

    def validate_cursor(self, text: str | None) -> Cursor | None:
        return Cursor.decode(text) if text else None


class ScoreFilterSerializer(serializers.Serializer):
    min_score = FractionField(required=False)
    max_score = FractionField(required=False)
    decision = serializers.BooleanField(default=None, allow_null=True)
    video = IdField(required=False)
    version = IdField(default=None, help_text="A version's number. The live one if left out.")
    order = serializers.ChoiceField(ORDERS, default="-score")


class ScoreQuerySerializer(ScoreFilterSerializer, PagingSerializer):
    pass


class ConceptIdsField(serializers.ListField):
    child = IdField()

    def __init__(self, **options: Any) -> None:
        super().__init__(default=list, max_length=MAX_CONCEPTS_A_QUERY, **options)


class CombinedQuerySerializer(PagingSerializer):
    all = ConceptIdsField(help_text="Concepts that must say yes. Repeat the parameter for several.")
    any = ConceptIdsField(help_text="Concepts of which at least one must say yes.")
    none = ConceptIdsField(help_text="Concepts that must say no.")
    text = serializers.CharField(
        default="", allow_blank=True, max_length=1000, help_text="Ranks the matches."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (attrs["all"] or attrs["any"] or attrs["none"]):
            raise serializers.ValidationError("Name at least one concept in all, any or none.")
        return attrs


class LookupSerializer(serializers.Serializer):
    clips = serializers.ListField(child=IdField(), min_length=1, max_length=MAX_PAGE)
    concepts = serializers.ListField(
        child=IdField(), required=False, max_length=MAX_PAGE, help_text="All if left out."
    )


# The serializers below describe replies for the schema. The rows are plain dictionaries already.


class PlaceSerializer(serializers.Serializer):
    clip_id = serializers.IntegerField()
    video_id = serializers.IntegerField()
    video = serializers.CharField()
    start_s = serializers.FloatField()
    end_s = serializers.FloatField()
    clip = ClipSerializer(required=False)


class DecisionSerializer(serializers.Serializer):
    score = serializers.FloatField()
    decision = serializers.BooleanField(help_text="The score is at least the version's threshold.")
    version = serializers.IntegerField(help_text="The version's number.")


class ConceptDecisionSerializer(DecisionSerializer):
    concept_id = serializers.IntegerField()
    concept = serializers.CharField()


class ScoreSerializer(PlaceSerializer, DecisionSerializer):
    pass


class ConceptScoreSerializer(PlaceSerializer, ConceptDecisionSerializer):
    pass


class ScorePageSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    threshold = serializers.FloatField()
    next = serializers.CharField(allow_null=True)
    results = ScoreSerializer(many=True)


class ConceptScoresSerializer(serializers.Serializer):
    results = ConceptScoreSerializer(many=True)


class LookedUpSerializer(ConceptScoresSerializer):
    unknown = serializers.ListField(
        child=serializers.IntegerField(), help_text="Ids of no clip in this project."
    )


class MatchSerializer(PlaceSerializer):
    score = serializers.FloatField(
        help_text="Similarity to the text, or without one the chance that the query holds."
    )
    concepts = ConceptDecisionSerializer(many=True)


class MatchPageSerializer(serializers.Serializer):
    next = serializers.CharField(allow_null=True)
    results = MatchSerializer(many=True)
