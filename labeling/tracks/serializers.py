"""Tracks and their boxes."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labeling.api import MAX_PAGE, FiniteField, IdField
from labeling.catalog.frame_views import ChosenFramesSerializer, FrameField
from labeling.review.serializers import AnnotationSerializer
from labeling.tracks.boxes import Origin
from labeling.tracks.editing import Change, Seen
from labeling.tracks.models import Track
from labeling.tracks.state import Box, Keyframe, State

MAX_KEYFRAMES = 20_000
MAX_COORDINATE = 1_000_000


class KeyField(serializers.SlugField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=64, **options)


class BoxField(serializers.ListField):
    child = FiniteField(min_value=-MAX_COORDINATE, max_value=MAX_COORDINATE)

    def __init__(self, **options: Any) -> None:
        super().__init__(
            min_length=4, max_length=4, help_text="x, y, width, height in display pixels.", **options
        )


class AttributesField(serializers.DictField):
    child = serializers.CharField(max_length=1000, allow_blank=True, trim_whitespace=False)


class KeyframeSerializer(serializers.Serializer):
    frame = FrameField()
    box = BoxField()
    outside = serializers.BooleanField(default=False, help_text="No box from here to the next keyframe.")
    occluded = serializers.BooleanField(default=False, help_text="Holds until the next keyframe.")
    drawn = serializers.BooleanField(default=True, help_text="False if no person placed it.")
    attributes = AttributesField(default=dict, help_text="They hold until the next keyframe.")

    def validate_box(self, box: list[float]) -> Box:
        x, y, width, height = box
        if min(width, height) <= 0:
            raise serializers.ValidationError("A box needs a width and a height above zero.")
        return x, y, width, height


class ShownKeyframeSerializer(KeyframeSerializer):
    outside = serializers.BooleanField()
    occluded = serializers.BooleanField()
    drawn = serializers.BooleanField()
    attributes = AttributesField()


class TrackStateSerializer(serializers.Serializer):
    object_class = IdField()
    attributes = AttributesField(default=dict)
    follow = serializers.BooleanField(
        default=True,
        help_text="False: no tracker, only interpolation. With one keyframe, a single-frame box.",
    )
    keyframes = serializers.ListField(child=KeyframeSerializer(), min_length=1, max_length=MAX_KEYFRAMES)

    def validate(self, attrs: dict[str, Any]) -> Any:
        keyframes = sorted((Keyframe(**each) for each in attrs.pop("keyframes")), key=lambda each: each.frame)
        return State(keyframes=tuple(keyframes), **attrs)


class SeenSerializer(serializers.Serializer):
    key = KeyField()
    revision = IdField(help_text="The track's, as you last saw it.")

    def validate(self, attrs: dict[str, Any]) -> Any:
        return Seen(**attrs)


class ChangeSerializer(serializers.Serializer):
    key = KeyField(help_text="Make one up for a new track, such as a UUID.")
    revision = IdField(default=None, allow_null=True, help_text="As you last saw it. Null for a new track.")
    state = TrackStateSerializer(required=False, help_text="Creates or replaces the track.")
    restore = IdField(required=False, help_text="Goes back to this revision, with its tracked boxes.")
    delete = serializers.BooleanField(default=False)

    def validate(self, attrs: dict[str, Any]) -> Any:
        if ("state" in attrs) + ("restore" in attrs) + attrs.pop("delete") != 1:
            raise serializers.ValidationError("Give exactly one of state, restore and delete.")
        return Change(**attrs)


class ChangesSerializer(serializers.Serializer):
    source = serializers.SlugField(default="api", max_length=40)  # type: ignore[assignment]
    changes = serializers.ListField(child=ChangeSerializer(), min_length=1, max_length=MAX_PAGE)

    def validate_changes(self, changes: list[Change]) -> list[Change]:
        if len({change.key for change in changes}) < len(changes):
            raise serializers.ValidationError("A track is changed twice.")
        return changes


class SplitSerializer(serializers.Serializer):
    track = SeenSerializer()
    frame = FrameField(help_text="The first of the new track.")
    new_key = KeyField()


class MergeSerializer(serializers.Serializer):
    track = SeenSerializer()
    other = SeenSerializer()


class SwapSerializer(MergeSerializer):
    frame = FrameField(help_text="The first on which the tracks change places.")


class FlagSerializer(serializers.Serializer):
    frame = serializers.IntegerField()
    kind = serializers.CharField(help_text="speed, swap, look, size or gap.")
    strength = serializers.FloatField(help_text="From 1; higher is more surely a mistake.")
    other = serializers.IntegerField(allow_null=True, help_text="The id of the other track of a swap.")


class TrackSummarySerializer(AnnotationSerializer):
    key = serializers.CharField()
    video_id = serializers.IntegerField()
    object_class = serializers.IntegerField(source="object_class_id")
    attributes = AttributesField(source="state.attributes")
    follow = serializers.BooleanField(source="state.follow")
    deleted = serializers.BooleanField()
    first_frame = serializers.IntegerField()
    last_frame = serializers.IntegerField()
    spans = serializers.ListField(
        source="state.spans",
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="[start, stop) of each run of frames with a box.",
    )
    tracking = serializers.BooleanField(help_text="The tracker has yet to answer the last edit.")
    tracking_error = serializers.CharField()
    stops = serializers.ListField(
        source="state.stops",
        child=serializers.CharField(),
        help_text="Why the tracker stopped at the start and the end: exit, lost, cut, changeover, limit or empty.",
    )
    least_trusted_frame = serializers.IntegerField(allow_null=True)
    flags = FlagSerializer(many=True, allow_null=True, help_text="Null until this revision has been checked.")


class TrackSerializer(TrackSummarySerializer):
    keyframes = serializers.SerializerMethodField()

    @extend_schema_field(ShownKeyframeSerializer(many=True))
    def get_keyframes(self, track: Track) -> list[dict[str, Any]]:
        return [asdict(keyframe) for keyframe in track.state.keyframes]


class SavedTracksSerializer(serializers.Serializer):
    results = TrackSerializer(many=True)


class BoxesQuerySerializer(ChosenFramesSerializer):
    most = MAX_PAGE

    track = IdField(required=False, help_text="Only this one.")


class PlacedSerializer(serializers.Serializer):
    frame = serializers.IntegerField()
    box = BoxField()
    origin = serializers.ChoiceField(Origin.choices)
    keyframe = serializers.BooleanField()
    confidence = serializers.FloatField(allow_null=True, help_text="The tracker's, from 0 to 1.")
    occluded = serializers.BooleanField()
    attributes = AttributesField(help_text="The track's, and over them the frame's.")


class TrackBoxesSerializer(serializers.Serializer):
    track = serializers.IntegerField()
    key = serializers.CharField()
    revision = serializers.IntegerField()
    object_class = serializers.IntegerField()
    boxes = PlacedSerializer(many=True)


class BoxesSerializer(serializers.Serializer):
    results = TrackBoxesSerializer(many=True)
