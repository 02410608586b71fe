from typing import Any

import django_filters
from django.db.models import CharField, Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Cast, Concat
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import FiniteField, IdField, validated
from labeling.catalog.frame_views import UnderVideo
from labeling.catalog.project_view import InProject, ListUnder
from labeling.tracks.selectors import live_tracks
from labeling.tracks.serializers import AttributesField
from labeling.tracks.views import WholeNumberFilter
from models_registry.detectors import accepting, scans, selectors
from models_registry.detectors.models import Scan
from models_registry.detectors.serializers import WhichVersionSerializer

MAX_ACCEPTED = 200
SCANS = scans.live_scans().defer("linker", "in_view", "version__revisions", "version__quality")


class NewScanSerializer(WhichVersionSerializer):
    interval_s = FiniteField(
        default=0.3,
        min_value=0.01,
        max_value=60,
        help_text="The most between frames. It shortens by itself for objects that move fast.",
    )


class ObjectCountSerializer(serializers.Serializer):
    object_class = serializers.IntegerField()
    name = serializers.CharField()
    attribute = serializers.CharField(help_text="Empty for the whole class.")
    value = serializers.CharField()
    count = serializers.IntegerField()


class ScanSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    video_id = serializers.IntegerField()
    video = serializers.CharField(source="video.name")
    version = serializers.IntegerField(source="version.number")
    interval_s = serializers.FloatField()
    progress = serializers.FloatField(help_text="1 once it is done.")
    error = serializers.CharField(help_text="Why it stopped. Starting it again goes on from there.")
    counts = ObjectCountSerializer(many=True, help_text="Objects, each counted once.")
    created_at = serializers.DateTimeField()


class FoundTrackSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    object_class = serializers.IntegerField(source="object_class_id")
    attributes = AttributesField()
    sightings = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()), help_text="[frame, x, y, width, height]"
    )
    best_frame = serializers.IntegerField(help_text="The one that shows it most clearly.")
    score = serializers.FloatField()
    key = serializers.CharField(help_text="Of the track that accepting it makes.")
    accepted = serializers.BooleanField()


class AcceptTracksSerializer(serializers.Serializer):
    tracks = serializers.ListField(child=IdField(), min_length=1, max_length=MAX_ACCEPTED)


class AcceptedTracksSerializer(serializers.Serializer):
    accepted = serializers.IntegerField()
    skipped = serializers.IntegerField(help_text="Their objects have a track already.")


def _counted(rows: list[Any]) -> list[Any]:
    counts = scans.counts_of(rows)
    for scan in rows:
        scan.counts = counts[scan.pk]
    return rows


class StartScanView(UnderVideo):
    @extend_schema(request=NewScanSerializer, responses={202: ScanSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Run the detector over this video, to count its objects and find their tracks.

        It replaces a scan of the video with another version or interval.
        """
        given = validated(NewScanSerializer, request.data)
        version = selectors.detector_to_use(project_id=self.project.pk, number=given["version"])
        scan = scans.start(video=self.video, version=version, interval_s=given["interval_s"])
        return Response(ScanSerializer(*_counted([scan])).data, 202)


class ScansView(ListUnder, generics.ListAPIView):
    """A project's scans with their counts, newest first."""

    serializer_class = ScanSerializer
    queryset = SCANS

    def paginate_queryset(self, queryset: Any) -> Any:
        return _counted(list(super().paginate_queryset(queryset) or []))


class ScanRoutes(InProject):
    serializer_class: Any = ScanSerializer
    queryset = SCANS


class ScanView(ScanRoutes):
    def get(self, request: Request, id: int) -> Response:
        """A scan, with its counts so far."""
        return Response(ScanSerializer(*_counted([self.get_object()])).data)

    def delete(self, request: Request, id: int) -> Response:
        """Stop a scan and forget what it found. Tracks that were accepted stay."""
        scans.delete(self.get_object())
        return Response(status=204)


class AcceptTracksView(ScanRoutes):
    serializer_class = AcceptedTracksSerializer

    @extend_schema(request=AcceptTracksSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Make found tracks your own. They leave out frames that are marked or have a box on the object."""
        scan, ids = self.get_object(), validated(AcceptTracksSerializer, request.data)["tracks"]
        return Response(accepting.accept(scan=scan, author=self.access.user, ids=ids))


class FoundTrackFilter(django_filters.FilterSet):
    object_class = WholeNumberFilter()
    attribute = django_filters.CharFilter(method="having", help_text="Only those on which it has `value`.")
    value = django_filters.CharFilter(method=lambda rows, *_: rows)

    def having(self, rows: QuerySet, _: str, attribute: str) -> QuerySet:
        return rows.filter(attributes__contains={attribute: self.form.cleaned_data["value"]})


class FoundTracksView(ListUnder, generics.ListAPIView):
    """The objects that a scan has counted, in the order in which they left the picture."""

    serializer_class = FoundTrackSerializer
    parents = SCANS
    parent_field = "scan"
    queryset = scans.found_tracks()
    filterset_class = FoundTrackFilter
    ordering = ("id",)

    def filter_queryset(self, queryset: Any) -> Any:
        scan: Scan = self.parent
        own = live_tracks().filter(video=scan.video_id, key=OuterRef("key"))
        keyed = queryset.annotate(key=Concat(Value(scan.track_prefix), Cast("pk", CharField())))
        return super().filter_queryset(keyed.annotate(accepted=Exists(own)))
