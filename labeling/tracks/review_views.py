"""Statements about frames, the review queues, and what a reviewer sees of a track."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling import interactive
from labeling.api import MAX_PAGE, IdField, validated
from labeling.catalog import frames
from labeling.catalog.frame_views import FrameField, UnderVideo
from labeling.catalog.project_view import InProject, ListUnder
from labeling.catalog.serializers import LinksToObjects
from labeling.review.serializers import AnnotationSerializer
from labeling.tracks import selectors
from labeling.tracks.models import Statement
from labeling.tracks.serializers import TrackSummarySerializer
from labeling.tracks.statements import Said, save_statements
from labeling.tracks.views import ANY_TRACK, StatusFilter, WholeNumberFilter


class FrameStatementSerializer(AnnotationSerializer):
    video_id = serializers.IntegerField()
    frame = serializers.IntegerField()
    statement = serializers.ChoiceField(Statement.choices, allow_null=True)


class SaidSerializer(serializers.Serializer):
    frame = FrameField()
    statement = serializers.ChoiceField(Statement.choices, allow_null=True, help_text="Null takes it back.")
    revision = IdField(default=None, allow_null=True, help_text="The statement's, as you last saw it.")


class NewStatementsSerializer(serializers.Serializer):
    source = serializers.SlugField(default="api", max_length=40)  # type: ignore[assignment]
    statements = serializers.ListField(child=SaidSerializer(), min_length=1, max_length=MAX_PAGE)

    def validate_statements(self, statements: list[dict[str, Any]]) -> list[Said]:
        if len({each["frame"] for each in statements}) < len(statements):
            raise serializers.ValidationError("A frame is named twice.")
        return [Said(**each) for each in statements]


class SavedStatementsSerializer(serializers.Serializer):
    results = FrameStatementSerializer(many=True)


class QueuedTrackSerializer(TrackSummarySerializer):
    video = serializers.CharField(source="video.name")


class QueuedFrameSerializer(FrameStatementSerializer):
    video = serializers.CharField(source="video.name")


class SpeedsSerializer(serializers.Serializer):
    frames = serializers.ListField(child=serializers.IntegerField())
    speeds = serializers.ListField(child=serializers.FloatField(), help_text="Pixels a second.")
    limit = serializers.FloatField(allow_null=True, help_text="The class's, set or learned.")


class CropSerializer(LinksToObjects):
    frame = serializers.IntegerField()
    url = serializers.SerializerMethodField()

    def get_url(self, crop: dict[str, Any]) -> str:
        return self.object_url(crop["key"]) or ""


class StripSerializer(serializers.Serializer):
    results = CropSerializer(many=True)


class StatementFilter(StatusFilter):
    start = WholeNumberFilter("frame", "gte")
    stop = WholeNumberFilter("frame", "lt", help_text="Exclusive.")


class StatementsView(UnderVideo, ListUnder, generics.ListAPIView):
    """The frames of a video that are marked as complete or empty, in order."""

    serializer_class = FrameStatementSerializer
    queryset = selectors.in_full(selectors.live_statements())
    parent_field = "video"
    filterset_class = StatementFilter
    ordering = ("frame",)

    @extend_schema(request=NewStatementsSerializer, responses=SavedStatementsSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Mark frames as complete or empty, all or none. Safe to repeat."""
        given = validated(NewStatementsSerializer, request.data)
        saved = save_statements(
            video=self.video, author=self.access.user, source=given["source"], said=given["statements"]
        )
        return Response(SavedStatementsSerializer({"results": saved}).data)


class QueueFilter(StatusFilter):
    video = WholeNumberFilter()
    mine = django_filters.BooleanFilter(method="by_caller", help_text="False: those that you may sign off.")

    def by_caller(self, rows: QuerySet, _: str, mine: bool) -> QuerySet:
        return (rows.filter if mine else rows.exclude)(revision__author=self.request.user)


class TrackQueueView(ListUnder, generics.ListAPIView):
    """A project's tracks, likely mistakes first. For review, ask for status=unsigned and mine=false."""

    serializer_class = QueuedTrackSerializer
    queryset = selectors.by_suspicion(selectors.in_full(selectors.live_tracks().filter(tracking=False)))
    filterset_class = QueueFilter
    ordering = ("place",)


class FrameQueueView(ListUnder, generics.ListAPIView):
    """A project's marked frames, by video and frame. For review, ask for status=unsigned and mine=false."""

    serializer_class = QueuedFrameSerializer
    queryset = selectors.by_frame(selectors.in_full(selectors.live_statements()))
    filterset_class = QueueFilter
    ordering = ("place",)


class SpeedsView(InProject):
    serializer_class = SpeedsSerializer
    queryset = ANY_TRACK

    def get(self, request: Request, id: int) -> Response:
        """A track's speed along its frames. A long track gives the fastest frame of each of 1,000 parts."""
        return Response(interactive.call("track_speeds", track_id=self.get_object().pk))


class StripView(InProject):
    serializer_class = StripSerializer
    queryset = ANY_TRACK

    def get(self, request: Request, id: int) -> Response:
        """Crops of a track's box: spread over its frames, and on both sides of its strongest flags."""
        track = self.get_object()
        crops = interactive.call("track_strip", track_id=track.pk, folder=frames.cache_folder(track.video))
        return Response(self.get_serializer({"results": crops}).data)
