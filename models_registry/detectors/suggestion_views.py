from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import MAX_PAGE, validated
from labeling.catalog.frame_views import FrameField, UnderVideo
from labeling.tracks.serializers import KeyField
from models_registry.detectors import suggestions
from models_registry.detectors.serializers import NamedDetectionSerializer


class SuggestionsQuerySerializer(serializers.Serializer):
    frame = FrameField()
    covered = serializers.BooleanField(default=False, help_text="Also those whose object has a box already.")


class SuggestionSerializer(NamedDetectionSerializer):
    key = serializers.CharField(help_text="Save the track under it, so that accepting twice makes one.")


class SuggestionsSerializer(serializers.Serializer):
    version = serializers.IntegerField(allow_null=True, help_text="Null: the project has no detector yet.")
    results = SuggestionSerializer(many=True)


class DismissalSerializer(serializers.Serializer):
    frame = FrameField()
    keys = serializers.ListField(child=KeyField(), min_length=1, max_length=MAX_PAGE)
    dismissed = serializers.BooleanField(default=True, help_text="False brings them back.")


class SuggestionsView(UnderVideo):
    serializer_class = SuggestionsSerializer

    @extend_schema(parameters=[SuggestionsQuerySerializer])
    def get(self, request: Request, id: int) -> Response:
        """The boxes that the detector proposes on a frame. To accept one, save it as a track."""
        asked = validated(SuggestionsQuerySerializer, request.query_params)
        return Response(suggestions.on_frame(video=self.video, **asked))


class DismissView(UnderVideo):
    @extend_schema(request=DismissalSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Stop offering suggestions, also when a later version makes them again."""
        suggestions.dismiss(video=self.video, **validated(DismissalSerializer, request.data))
        return Response(status=204)
