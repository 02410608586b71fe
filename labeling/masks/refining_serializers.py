"""What a person gives to find a mask's pixels, and what they are shown."""

from typing import Any

import numpy as np
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labeling.api import FiniteField
from labeling.catalog.frame_views import FrameField
from labeling.masks.serializers import RleSerializer
from labeling.tracks.serializers import MAX_COORDINATE, BoxField

MAX_INPUTS = 200
MAX_CLICKS = 50
MAX_POINTS = 2000
MAX_RINGS = 500
MAX_RADIUS = 500
NEEDED = {
    "click": ("point", "inside"),
    "trace": ("window", "rings"),
    "pins": ("window", "points"),
    "accept": ("window",),
    "stroke": ("points", "radius", "inside"),
}
KINDS = list(NEEDED)


class PointField(serializers.ListField):
    child = FiniteField(min_value=-MAX_COORDINATE, max_value=MAX_COORDINATE)

    def __init__(self, **options: Any) -> None:
        super().__init__(min_length=2, max_length=2, **options)


class WindowField(serializers.ListField):
    child = serializers.IntegerField(min_value=0, max_value=MAX_COORDINATE)

    def __init__(self, help_text: str = "x, y, width, height.", **options: Any) -> None:
        super().__init__(min_length=4, max_length=4, help_text=help_text, **options)


@extend_schema_field(serializers.ListField(child=PointField(), min_length=1, max_length=MAX_POINTS))
class LineField(serializers.Field):
    """Checked as one array: every request repeats all earlier lines, and a field a number would be slow."""

    def to_internal_value(self, data: Any) -> list[list[float]]:
        fault = serializers.ValidationError(f"Give 1 to {MAX_POINTS:,} points, each as [x, y].")
        try:
            points = np.array(data, float)
        except (TypeError, ValueError, OverflowError):
            raise fault from None
        if points.shape[1:] != (2,) or len(points) > MAX_POINTS or not (abs(points) <= MAX_COORDINATE).all():
            raise fault
        return points.tolist()


class ClickSerializer(serializers.Serializer):
    point = PointField()
    inside = serializers.BooleanField(help_text="On the object, or off it.")


class MaskStartSerializer(serializers.Serializer):
    box = BoxField(required=False)
    clicks = serializers.ListField(child=ClickSerializer(), max_length=MAX_CLICKS, required=False)
    polygon = LineField(required=False, help_text="A coarse outline.")
    mask = RleSerializer(required=False, help_text="Alone, it changes only where the inputs work on it.")
    mask_box = BoxField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = {name for name, value in attrs.items() if value}
        prompt = given and given <= {"box", "clicks", "polygon"}
        if not prompt and given not in ({"mask"}, {"mask", "mask_box", "box"}):
            raise serializers.ValidationError(
                "Start from a box, clicks or a polygon; from a mask; or from a mask with its mask_box and a box."
            )
        return attrs


class MaskInputSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(
        KINDS, help_text=" ".join(f"{kind}: {', '.join(names)}." for kind, names in NEEDED.items())
    )
    point = PointField(required=False)
    inside = serializers.BooleanField(required=False, help_text="On the object, or off it.")
    window = WindowField(required=False)
    rings = serializers.ListField(child=LineField(), max_length=MAX_RINGS, required=False)
    points = LineField(required=False)
    radius = FiniteField(min_value=0.5, max_value=MAX_RADIUS, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        needed = NEEDED[attrs["kind"]]
        if attrs.keys() != {"kind", *needed}:
            raise serializers.ValidationError(f"“{attrs['kind']}” takes exactly: {', '.join(needed)}.")
        return attrs


class RefineSerializer(serializers.Serializer):
    frame = FrameField()
    start = MaskStartSerializer()
    inputs = serializers.ListField(
        child=MaskInputSerializer(), max_length=MAX_INPUTS, default=list, help_text="All so far, in order."
    )
    window = WindowField(required=False, help_text="Gives this region in place of the suggested one.")


class RegionSerializer(serializers.Serializer):
    window = WindowField()
    rings = serializers.ListField(child=LineField(), help_text="The mask in the window, as a trace takes it.")
    tolerance = serializers.FloatField(help_text="Pixels by which a trace may miss the boundary.")


class HeatSerializer(serializers.Serializer):
    window = WindowField()
    url = serializers.CharField(help_text="A PNG to stretch over the window: the less sure, the more opaque.")


class MaskStepSerializer(serializers.Serializer):
    rle = RleSerializer()
    box = WindowField()
    area = serializers.IntegerField()
    heat = HeatSerializer()
    region = RegionSerializer(allow_null=True, help_text="Where to work next. Null: nothing is unsure.")
    pays = serializers.BooleanField(help_text="False once more work no longer pays.")


class PrepareSerializer(serializers.Serializer):
    frame = FrameField()
    wait = serializers.BooleanField(default=True, help_text="False: in the background, for a frame to come.")


class TrackStartQuerySerializer(serializers.Serializer):
    frame = FrameField()


class TrackStartSerializer(serializers.Serializer):
    start = MaskStartSerializer()
    carried_from = serializers.IntegerField(allow_null=True, help_text="The frame of the mask in `start`.")
