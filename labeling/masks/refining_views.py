from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog.frame_views import UnderVideo
from labeling.catalog.project_view import InProject
from labeling.masks import refining
from labeling.masks import refining_serializers as serializers
from labeling.tracks.selectors import in_full, live_tracks


class PrepareView(UnderVideo):
    @extend_schema(request=serializers.PrepareSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Let the model see a frame ahead of the first click. It takes seconds, which refining then saves."""
        refining.prepare(video=self.video, **validated(serializers.PrepareSerializer, request.data))
        return Response(status=204)


class RefineView(UnderVideo):
    @extend_schema(request=serializers.RefineSerializer, responses=serializers.MaskStepSerializer)
    def post(self, request: Request, id: int) -> Response:
        """The mask that a start and inputs lead to, with the region to work on next. Saves nothing."""
        given = validated(serializers.RefineSerializer, request.data)
        return Response(refining.refine(video=self.video, **given))


class TrackStartView(InProject):
    serializer_class = serializers.TrackStartSerializer
    queryset = in_full(live_tracks())

    @extend_schema(parameters=[serializers.TrackStartQuerySerializer])
    def get(self, request: Request, id: int) -> Response:
        """The start for a track's mask on a frame: its box and, if it has one, its nearest mask to carry there."""
        track = self.get_object()
        asked = validated(serializers.TrackStartQuerySerializer, request.query_params)
        return Response(self.get_serializer(refining.track_start(track=track, **asked)).data)
