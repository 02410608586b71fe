from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from labeling import interactive
from labeling.api import validated
from labeling.concepts.views import AnswerView, UnderConcept
from models_registry.drafts import feeds, selectors, serializers


class FeedView(UnderConcept):
    serializer_class = serializers.FeedSerializer

    @extend_schema(request=serializers.AskFeedSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Unlabelled clips, picked by a draft that has learned every answer so far.

        They are kept from other annotators for ten minutes.
        """
        asked = validated(serializers.AskFeedSerializer, request.data)
        feed = feeds.feed(project=self.project, concept=self.concept, user=self.access.user, **asked)
        return Response(self.get_serializer(feed).data)


class QualityView(UnderConcept):
    serializer_class = serializers.AssessmentSerializer

    def get(self, request: Request, id: int) -> Response:
        """The draft's cross-validated quality on the labels, and how well they cover the catalog."""
        return Response(self.get_serializer(interactive.call("assess", concept_id=self.concept.pk)).data)


class LabelsView(AnswerView):
    serializer_class = serializers.ReviewPageSerializer

    @extend_schema(parameters=[serializers.LabelQuerySerializer])
    def get(self, request: Request, id: int) -> Response:
        """The concept's labels. By default disputed ones come first, then likely mistakes."""
        query = validated(serializers.LabelQuerySerializer, request.query_params)
        count, items = selectors.labels_to_review(concept=self.concept, **query)
        end = query["offset"] + query["limit"]
        following = replace_query_param(request.build_absolute_uri(), "offset", end) if end < count else None
        return Response(self.get_serializer({"count": count, "next": following, "results": items}).data)
