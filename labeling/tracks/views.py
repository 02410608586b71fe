"""Reading and editing tracks."""

from collections.abc import Callable
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog.frame_views import UnderVideo
from labeling.catalog.project_view import InProject, ListUnder
from labeling.errors import Conflict
from labeling.review.views import History
from labeling.tracks import editing, following, selectors, serializers
from labeling.tracks.boxes import Placed, boxes_of
from labeling.tracks.models import Track

ANY_TRACK = selectors.in_full(Track.objects.filter(video__deleted_at=None))


class WholeNumberFilter(django_filters.NumberFilter):
    field_class = forms.IntegerField


class StatusFilter(django_filters.FilterSet):
    status = django_filters.ChoiceFilter(
        choices=[(each, each) for each in selectors.STATUSES], method="having"
    )

    def having(self, rows: QuerySet, _: str, status: str) -> QuerySet:
        return rows.filter(selectors.STATUSES[status])


class TrackFilter(StatusFilter):
    start = WholeNumberFilter("last_frame", "gte", help_text="Only tracks that reach this frame.")
    stop = WholeNumberFilter("first_frame", "lt", help_text="Only tracks that begin before this frame.")
    object_class = WholeNumberFilter()
    tracking = django_filters.BooleanFilter()


class EditsTracks(UnderVideo):
    def saved(self, action: Callable[..., list[Track]], serializer: Any) -> Response:
        given = validated(serializer, self.request.data)
        try:
            tracks = action(video=self.video, author=self.access.user, **given)
        except editing.StaleTracks as stale:
            conflicts = serializers.TrackSerializer(stale.tracks, many=True).data
            raise Conflict(
                "stale", "Someone has changed this track since you saw it.", conflicts=conflicts
            ) from None
        return Response(serializers.SavedTracksSerializer({"results": tracks}).data)


class TracksView(EditsTracks, ListUnder, generics.ListAPIView):
    """A video's tracks with their keyframes, in the order they were made."""

    serializer_class = serializers.TrackSerializer
    queryset = selectors.in_full(selectors.live_tracks())
    parent_field = "video"
    filterset_class = TrackFilter
    ordering = ("id",)

    @extend_schema(request=serializers.ChangesSerializer, responses=serializers.SavedTracksSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Create, replace, restore and delete tracks, all or none. Safe to repeat.

        Changing a track that a person has changed since you saw it gives 409, with the tracks in `conflicts`.
        """
        return self.saved(editing.save_changes, serializers.ChangesSerializer)


class SplitView(EditsTracks):
    @extend_schema(request=serializers.SplitSerializer, responses=serializers.SavedTracksSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Make a new track of a track's boxes from a frame on. Gives both."""
        return self.saved(editing.split, serializers.SplitSerializer)


class MergeView(EditsTracks):
    @extend_schema(request=serializers.MergeSerializer, responses=serializers.SavedTracksSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Join `other` to `track`, and delete it. Gives both."""
        return self.saved(editing.merge, serializers.MergeSerializer)


class SwapView(EditsTracks):
    @extend_schema(request=serializers.SwapSerializer, responses=serializers.SavedTracksSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Exchange two tracks' boxes from a frame on. Gives both."""
        return self.saved(editing.swap, serializers.SwapSerializer)


class BoxesView(UnderVideo):
    serializer_class = serializers.BoxesSerializer

    @extend_schema(parameters=[serializers.BoxesQuerySerializer])
    def get(self, request: Request, id: int) -> Response:
        """Every box on up to 1,000 frames, by track."""
        asked = validated(
            serializers.BoxesQuerySerializer, request.query_params, context={"video": self.video}
        )
        frames = asked["frames"]
        among = selectors.tracks_on(video_id=id, frames=frames).select_related("revision").order_by("pk")
        tracks = list(among.filter(pk=asked["track"]) if "track" in asked else among)
        results = [
            {
                "track": track.pk,
                "key": track.key,
                "revision": track.revision_id,
                "object_class": track.object_class_id,
                # A serializer would take ten times as long over thousands of boxes.
                "boxes": [{name: getattr(placed, name) for name in Placed.__slots__} for placed in boxes],
            }
            for track, boxes in zip(tracks, boxes_of([each.state for each in tracks], frames), strict=True)
            if len(boxes)
        ]
        return Response({"results": results})


class TrackRoutes(InProject):
    serializer_class = serializers.TrackSerializer
    queryset = ANY_TRACK


class TrackView(TrackRoutes, generics.RetrieveAPIView):
    """A track, also a deleted one."""


class RetryTrackView(TrackRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Hand a track to the tracker again after a `tracking_error`."""
        following.try_again(track=self.get_object())
        return Response(self.get_serializer(self.get_object()).data)


class TrackRevisionsView(History):
    """A track's history, newest first."""

    parents = ANY_TRACK
