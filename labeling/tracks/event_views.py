from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import FiniteField, IdField, validated
from labeling.catalog.frame_views import UnderVideo
from labeling.catalog.project_view import InProject, ListUnder, Under
from labeling.catalog.upload_views import ProblemSerializer
from labeling.errors import TooLarge
from labeling.table_file import EncodingField
from labeling.tracks import events
from labeling.tracks.event_file import DateOrder, Times
from labeling.tracks.models import Event

MAX_FILE_BYTES = 5 * 2**20


class EventSerializer(serializers.ModelSerializer):
    start_s = FiniteField(min_value=0)
    end_s = FiniteField(min_value=0, required=False, help_text="For a moment, leave it out.")

    class Meta:
        model = Event
        fields = ["id", "video", "start_s", "end_s", "name"]
        read_only_fields = ["video"]
        validators: list[Any] = []


class EventFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A CSV file, sent as multipart/form-data.")
    encoding = EncodingField()
    video = IdField(default=None, allow_null=True, help_text="For rows that name no video.")
    times = serializers.ChoiceField(
        Times.choices, default=None, allow_null=True, help_text="Needed where 0:12:30 could be either."
    )
    date_order = serializers.ChoiceField(
        DateOrder.choices, default=None, allow_null=True, help_text="Needed where 01/02/2025 could be either."
    )

    def validate_file(self, file: Any) -> Any:
        if file.size > MAX_FILE_BYTES:
            raise TooLarge("too_large", f"A file of events may have at most {MAX_FILE_BYTES:,} bytes.")
        return file


class ImportedEventsSerializer(serializers.Serializer):
    events = serializers.IntegerField(help_text="Placed in a video, those that it had already included.")
    skipped = serializers.IntegerField()
    skips = ProblemSerializer(many=True, help_text="The first 1,000.")


class EventsView(UnderVideo, ListUnder, generics.ListCreateAPIView):
    """The events in a video, around which frames are sampled more densely. Adding one is safe to repeat."""

    serializer_class = EventSerializer
    queryset = Event.objects.all()
    parent_field = "video"
    ordering = ("start_s", "id")

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = events.mark(
            video=self.video, author=self.access.user, **serializer.validated_data
        )


class EventView(InProject, generics.DestroyAPIView):
    """An event."""

    serializer_class = EventSerializer
    queryset = Event.objects.filter(video__deleted_at=None)


class ImportEventsView(Under):
    parser_classes = (MultiPartParser,)

    @extend_schema(request=EventFileSerializer, responses=ImportedEventsSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Import events given as offsets or clock times. A bad file changes nothing."""
        given = validated(EventFileSerializer, request.data)
        return Response(events.import_file(project=self.project, author=self.access.user, **given))
