from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import FiniteField, validated
from labeling.catalog.project_view import InProject, ListUnder
from labeling.catalog.views import DeletedFilter
from labeling.organizations.models import Role
from labeling.review.serializers import NewTextGuidelineSerializer, TextGuidelineSerializer
from labeling.review.views import Guidelines
from labeling.tracks import classes
from labeling.tracks.models import ObjectClass
from labeling.tracks.selectors import live_classes


class AttributeSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=200)
    values = serializers.ListField(
        child=serializers.CharField(max_length=1000),
        max_length=classes.MAX_VALUES,
        help_text="Empty: any text.",
    )
    per_frame = serializers.BooleanField(help_text="It can change along a track.")


class ObjectClassSerializer(serializers.ModelSerializer):
    color = serializers.RegexField(r"^#[0-9a-fA-F]{6}$", required=False)
    attributes = serializers.ListField(
        child=AttributeSerializer(), max_length=classes.MAX_ATTRIBUTES, required=False
    )
    speed_limit = FiniteField(
        min_value=0.001,
        allow_null=True,
        required=False,
        help_text="Pixels a second. Null: learned from the tracks.",
    )

    class Meta:
        model = ObjectClass
        fields = ["id", "project", "name", "color", "attributes", "speed_limit", "created_at", "deleted_at"]
        read_only_fields = ["project", "deleted_at"]
        validators: list[Any] = []

    def validate_attributes(self, attributes: list[dict[str, Any]]) -> list[dict[str, Any]]:
        # A partial update would let the members of an attribute be left out too.
        whole = validated(AttributeSerializer, attributes, many=True)
        if len({each["name"] for each in whole}) < len(whole):
            raise serializers.ValidationError("Two attributes have the same name.")
        return whole


class ClassesView(ListUnder, generics.ListCreateAPIView):
    """A project's classes of objects, oldest first."""

    serializer_class = ObjectClassSerializer
    queryset = ObjectClass.objects.all()
    filterset_class = DeletedFilter
    ordering = ("id",)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = classes.create_class(project=self.project, **serializer.validated_data)


class ClassView(InProject, generics.RetrieveUpdateDestroyAPIView):
    """A class. An owner can delete it, which hides its tracks, and can undo that."""

    serializer_class = ObjectClassSerializer
    queryset = live_classes()

    def perform_update(self, serializer: Any) -> None:
        classes.update_class(object_class=serializer.instance, **serializer.validated_data)

    def perform_destroy(self, instance: ObjectClass) -> None:
        self.access.require(Role.OWNER, instance.project_id)
        classes.set_deleted(object_class=instance, deleted=True)


class RestoreClassView(InProject):
    serializer_class = ObjectClassSerializer
    queryset = ObjectClass.objects.all()
    write_role = Role.OWNER

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Undo a class's deletion."""
        found = self.get_object()
        classes.set_deleted(object_class=found, deleted=False)
        return Response(self.get_serializer(found).data)


class BoxGuidelinesView(Guidelines):
    """Every version of the guidelines for a project's boxes; the first is current."""

    serializer_class = TextGuidelineSerializer
    parent_key = "boxes_topic"

    @extend_schema(request=NewTextGuidelineSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Save a new version of the guidelines."""
        given = validated(NewTextGuidelineSerializer, request.data)
        guideline = classes.save_guideline(project=self.project, author=self.access.user, **given)
        return Response(self.get_serializer(guideline).data)
