from datetime import datetime
from typing import Any

from django.utils.dateparse import parse_datetime
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import FiniteField, validated
from labeling.catalog import frames, recording
from labeling.catalog.models import Video
from labeling.catalog.project_view import Under
from labeling.catalog.selectors import live_videos
from labeling.catalog.serializers import LinksToObjects, VideoSerializer


class UnderVideo(Under):
    parents = live_videos()

    @property
    def video(self) -> Video:
        return self.parent


class FrameField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**31 - 1, **options)


class ChosenFramesSerializer(serializers.Serializer):
    most = frames.MAX_FRAMES

    start = FrameField(required=False)
    stop = FrameField(required=False, help_text="Exclusive. It may lie past the end of the video.")
    frame = serializers.ListField(
        child=FrameField(), required=False, help_text="Repeat it, in place of a range."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        listed, start, stop = (attrs.pop(name, None) for name in ("frame", "start", "stop"))
        if bool(listed) == (start is not None and stop is not None):
            raise serializers.ValidationError("Give either start and stop, or frame.")
        end = self.context["video"].frame_count or 0
        chosen = sorted(set(listed)) if listed else range(start, min(stop, max(end, start + 1)))
        if not 0 < len(chosen) <= self.most:
            raise serializers.ValidationError(f"Ask for 1 to {self.most:,} frames at a time.")
        return attrs | {"frames": list(chosen)}


class FramesQuerySerializer(ChosenFramesSerializer):
    size = serializers.ChoiceField(
        frames.Size.choices,
        default=frames.Size.EDITOR,
        help_text="A short side of at most 240, 1080 or all pixels.",
    )


class MomentSerializer(serializers.Serializer):
    frame = serializers.IntegerField()
    time_s = serializers.FloatField(help_text="Since the first frame.")
    clock_time = serializers.SerializerMethodField(
        help_text="In the recording's zone. Null if its start is unknown."
    )

    @extend_schema_field(serializers.DateTimeField(allow_null=True))
    def get_clock_time(self, moment: Any) -> str | None:
        clock = recording.clock_time(moment.video, moment.time_s)
        return clock.isoformat(timespec="milliseconds") if clock else None


class FrameSerializer(LinksToObjects, MomentSerializer):
    url = serializers.SerializerMethodField()

    def get_url(self, frame: frames.Frame) -> str:
        return self.object_url(frame.key) or ""


class FramesSerializer(serializers.Serializer):
    results = FrameSerializer(many=True)


class TimeSerializer(serializers.Serializer):
    time_s = FiniteField()


class RecordingSerializer(serializers.Serializer):
    recorded_at = serializers.CharField(
        allow_null=True, help_text="ISO 8601. Without an offset it is read in the time zone. Null: unknown."
    )
    time_zone = serializers.CharField(max_length=100, help_text="Such as Europe/Berlin or +02:00.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        try:
            zone = recording.zone(attrs["time_zone"])
            start: datetime | None = None
            if text := attrs["recorded_at"]:
                if not (start := parse_datetime(text)):
                    raise ValueError("Write the start as 2025-03-30T14:05:00.")
                start = recording.in_zone(start, zone)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None
        return attrs | {"recorded_at": start}


class FramesView(UnderVideo):
    serializer_class = FramesSerializer

    @extend_schema(parameters=[FramesQuerySerializer])
    def get(self, request: Request, id: int) -> Response:
        """Exact pictures of up to 64 frames. Consecutive ones are decoded in one pass, so ask for them together."""
        chosen = validated(FramesQuerySerializer, request.query_params, context={"video": self.video})
        return Response(self.get_serializer({"results": frames.pictures(video=self.video, **chosen)}).data)


class FrameAtView(UnderVideo):
    serializer_class = MomentSerializer

    @extend_schema(parameters=[TimeSerializer])
    def get(self, request: Request, id: int) -> Response:
        """The frame on screen at a time, or the nearer end of the video."""
        moment = frames.frame_at(video=self.video, **validated(TimeSerializer, request.query_params))
        return Response(self.get_serializer(moment).data)


class RecordingView(UnderVideo):
    serializer_class = VideoSerializer

    @extend_schema(request=RecordingSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Set when the video's first frame was taken, and the time zone there."""
        recording.set_recording(video=self.video, **validated(RecordingSerializer, request.data))
        return Response(self.get_serializer(self.video).data)
