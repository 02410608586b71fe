"""Masks as they are saved and listed."""

from typing import Any

from rest_framework import serializers

from labeling.api import MAX_PAGE, IdField
from labeling.catalog.frame_views import FrameField
from labeling.masks.rle import Rle
from labeling.masks.services import Change
from labeling.masks.state import MaskState
from labeling.review.serializers import AnnotationSerializer
from labeling.tracks.serializers import AttributesField, KeyField

MAX_SIDE = 65_535


class RleSerializer(serializers.Serializer):
    size = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_SIDE),
        min_length=2,
        max_length=2,
        help_text="The height and width of the video's picture.",
    )
    counts = serializers.CharField(help_text="COCO's compressed run lengths, as pycocotools writes them.")

    def validate(self, attrs: dict[str, Any]) -> Any:
        height, width = attrs["size"]
        return Rle.parse(attrs["counts"], height=height, width=width)


class MaskStateSerializer(serializers.Serializer):
    frame = FrameField()
    object_class = IdField()
    track = IdField(default=None, allow_null=True, help_text="The track whose object this is.")
    attributes = AttributesField(default=dict)
    rle = RleSerializer()

    def validate(self, attrs: dict[str, Any]) -> Any:
        return MaskState(**attrs)


class MaskChangeSerializer(serializers.Serializer):
    key = KeyField(help_text="Make one up for a new mask, such as a UUID.")
    revision = IdField(default=None, allow_null=True, help_text="As you last saw it. Null for a new mask.")
    state = MaskStateSerializer(required=False, help_text="Creates or replaces the mask.")
    delete = serializers.BooleanField(default=False)

    def validate(self, attrs: dict[str, Any]) -> Any:
        if ("state" in attrs) == attrs.pop("delete"):
            raise serializers.ValidationError("Give either state or delete.")
        return Change(**attrs)


class MaskChangesSerializer(serializers.Serializer):
    source = serializers.SlugField(default="api", max_length=40)  # type: ignore[assignment]
    changes = serializers.ListField(child=MaskChangeSerializer(), min_length=1, max_length=MAX_PAGE)

    def validate_changes(self, changes: list[Change]) -> list[Change]:
        if len({change.key for change in changes}) < len(changes):
            raise serializers.ValidationError("A mask is changed twice.")
        return changes


class MaskSerializer(AnnotationSerializer):
    key = serializers.CharField()
    video_id = serializers.IntegerField()
    frame = serializers.IntegerField()
    object_class = serializers.IntegerField(source="object_class_id")
    track = serializers.IntegerField(source="track_id", allow_null=True)
    attributes = AttributesField(source="revision.content.attributes")
    rle = RleSerializer(source="revision.content.rle")
    box = serializers.ListField(child=serializers.IntegerField(), help_text="x, y, width, height.")
    area = serializers.IntegerField(help_text="Pixels.")
    deleted = serializers.BooleanField()


class ListedMaskSerializer(MaskSerializer):
    video = serializers.CharField(source="video.name")


class SavedMasksSerializer(serializers.Serializer):
    results = MaskSerializer(many=True)
