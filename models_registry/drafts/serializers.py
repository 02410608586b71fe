from rest_framework import serializers

from labeling.api import MAX_PAGE, IdField
from labeling.concepts.models import Answer
from labeling.concepts.selectors import STATUSES
from labeling.concepts.serializers import ItemSerializer
from models_registry.drafts.feeds import FEEDS


class AskFeedSerializer(serializers.Serializer):
    feed = serializers.ChoiceField(FEEDS, default="useful", source="name")
    limit = serializers.IntegerField(default=12, min_value=1, max_value=200)
    exclude = serializers.ListField(
        child=IdField(), default=list, max_length=5000, help_text="Clips on your screen."
    )


class DraftSerializer(serializers.Serializer):
    labels = serializers.IntegerField(help_text="How many it learned from.")
    serial = serializers.IntegerField()
    threshold = serializers.FloatField(allow_null=True)


class FeedItemSerializer(ItemSerializer):
    second_opinion = serializers.BooleanField(
        help_text="Someone else has answered. Send this back with yours."
    )


class FeedSerializer(serializers.Serializer):
    results = FeedItemSerializer(many=True)
    draft = DraftSerializer()


class QualitySerializer(serializers.Serializer):
    average_precision = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()
    precision = serializers.FloatField()
    recall = serializers.FloatField()
    folds = serializers.IntegerField()
    curve = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="Pairs of recall and precision.",
    )


class DiversitySerializer(serializers.Serializer):
    score = serializers.FloatField()
    positive = serializers.FloatField()
    negative = serializers.FloatField()
    clusters = serializers.IntegerField()


class AssessmentSerializer(serializers.Serializer):
    quality = QualitySerializer(allow_null=True, help_text="Null: too few labels.")
    diversity = DiversitySerializer()


class LabelQuerySerializer(serializers.Serializer):
    answer = serializers.ChoiceField(Answer.choices, required=False)
    status = serializers.ChoiceField(list(STATUSES), required=False)
    author = IdField(required=False, help_text="A user's id.")
    not_author = IdField(required=False, help_text="With your id: those that you may sign off.")
    video = IdField(required=False)
    order = serializers.ChoiceField(["mistakes", "newest"], default="mistakes")
    limit = serializers.IntegerField(default=50, min_value=1, max_value=MAX_PAGE)
    offset = serializers.IntegerField(default=0, min_value=0)


class ReviewItemSerializer(ItemSerializer):
    doubt = serializers.FloatField(
        allow_null=True, help_text="How likely the label is wrong, by the other labels."
    )


class ReviewPageSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True)
    results = ReviewItemSerializer(many=True)
