"""Reading and saving masks."""

from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog.frame_views import UnderVideo
from labeling.catalog.project_view import InProject, ListUnder
from labeling.errors import Conflict
from labeling.masks import serializers, services
from labeling.masks.models import Mask
from labeling.masks.selectors import live_masks
from labeling.review.views import History
from labeling.tracks.review_views import QueueFilter
from labeling.tracks.selectors import in_full
from labeling.tracks.views import StatusFilter, WholeNumberFilter

ANY_MASK = in_full(Mask.objects.filter(video__deleted_at=None))


class MaskFilter(StatusFilter):
    frame = WholeNumberFilter()
    object_class = WholeNumberFilter()
    track = WholeNumberFilter()


class MaskQueueFilter(QueueFilter):
    object_class = WholeNumberFilter()


class MasksView(UnderVideo, ListUnder, generics.ListAPIView):
    """A video's masks, in the order they were made."""

    serializer_class = serializers.MaskSerializer
    queryset = in_full(live_masks())
    parent_field = "video"
    filterset_class = MaskFilter
    ordering = ("id",)

    @extend_schema(request=serializers.MaskChangesSerializer, responses=serializers.SavedMasksSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Create, replace and delete masks, all or none. Safe to repeat.

        Changing a mask that has changed since you saw it gives 409, with the masks in `conflicts`.
        """
        given = validated(serializers.MaskChangesSerializer, request.data)
        try:
            masks = services.save_changes(video=self.video, author=self.access.user, **given)
        except services.StaleMasks as stale:
            conflicts = self.get_serializer(stale.masks, many=True).data
            raise Conflict(
                "stale", "Someone has changed this mask since you saw it.", conflicts=conflicts
            ) from None
        return Response(serializers.SavedMasksSerializer({"results": masks}).data)


class ProjectMasksView(ListUnder, generics.ListAPIView):
    """A project's masks, in the order they were made. For review, ask for status=unsigned and mine=false."""

    serializer_class = serializers.ListedMaskSerializer
    queryset = in_full(live_masks()).select_related("video")
    filterset_class = MaskQueueFilter
    ordering = ("id",)


class MaskView(InProject, generics.RetrieveAPIView):
    """A mask, also a deleted one."""

    serializer_class = serializers.MaskSerializer
    queryset = ANY_MASK


class MaskRevisionsView(History):
    """A mask's history, newest first."""

    parents = ANY_MASK
