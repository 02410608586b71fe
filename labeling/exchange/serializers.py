from typing import Any

from rest_framework import serializers

from labeling import storage
from labeling.api import FiniteField, IdField
from labeling.catalog.upload_views import ProblemSerializer
from labeling.exchange.imports import SKIPS_NAMED
from labeling.exchange.models import (
    BoxFormat,
    Export,
    ExportFormat,
    ImportFormat,
    MaskFormat,
)
from labeling.jobs.serializers import JobSerializer
from labeling.organizations.serializers import UserSerializer
from labeling.table_file import EncodingField


class NewExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(ExportFormat.choices, default=ExportFormat.CSV)
    concept = IdField(default=None, allow_null=True, help_text="Every concept if left out.")


class LabelExportSerializer(NewExportSerializer):
    all = serializers.BooleanField(default=False, help_text="Also unsigned, rejected and skipped labels.")


class BoxExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(BoxFormat.choices, default=BoxFormat.COCO)
    video = IdField(default=None, allow_null=True, help_text="Every video if left out.")
    all = serializers.BooleanField(default=False, help_text="Also unsigned and rejected tracks and frames.")
    sampled = serializers.BooleanField(
        default=False, help_text="With `all`, in a format for images: only frames that are sampled or marked."
    )
    images = serializers.BooleanField(default=True, help_text="False: only the annotations.")
    val = FiniteField(default=0, min_value=0, max_value=1, help_text="The share of frames for validation.")
    test = FiniteField(default=0, min_value=0, max_value=1, help_text="The share of frames for testing.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["val"] + attrs["test"] >= 1:
            raise serializers.ValidationError(
                "val and test must add up to less than 1, to leave frames for training."
            )
        return attrs


class MaskExportSerializer(BoxExportSerializer):
    format = serializers.ChoiceField(MaskFormat.choices, default=MaskFormat.COCO)
    all = serializers.BooleanField(default=False, help_text="Also what is unsigned or rejected.")
    boxes = serializers.BooleanField(
        default=False, help_text="In COCO and CVAT: also all that an export of boxes holds."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["boxes"] and not attrs["format"].startswith(("coco", "cvat")):
            raise serializers.ValidationError("Only COCO and CVAT can hold boxes beside masks.")
        return super().validate(attrs)


class ExportSummarySerializer(serializers.Serializer):
    frames = serializers.IntegerField()
    tracks = serializers.IntegerField(help_text="Single boxes are included.")
    boxes = serializers.IntegerField()
    masks = serializers.IntegerField()
    train = serializers.IntegerField(help_text="The frames in this split.")
    val = serializers.IntegerField()
    test = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


class ExportSerializer(serializers.ModelSerializer):
    summary = ExportSummarySerializer(
        read_only=True, allow_null=True, help_text="Of boxes and masks, once the job is done."
    )
    job = JobSerializer(read_only=True)
    created_by = UserSerializer(read_only=True)
    url = serializers.SerializerMethodField(help_text="The file, once the job is done. Needs no token.")

    class Meta:
        model = Export
        fields = [
            "id",
            "what",
            "format",
            "job",
            "rows",
            "summary",
            "size",
            "url",
            "created_by",
            "created_at",
            "expires_at",
        ]
        read_only_fields = fields

    def get_url(self, export: Export) -> str | None:
        if export.size is None:
            return None
        saved_as: Any = {"response-content-disposition": f"attachment; filename={export.file_name}"}
        return storage.signed_url(storage.public_endpoint(self.context["request"]), export.key, **saved_as)


class NewImportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(
        ImportFormat.choices, default=None, allow_null=True, help_text="Recognised if left out."
    )
    video = IdField(
        default=None,
        allow_null=True,
        help_text="For a file about one video, and for rows that name none.",
    )
    first_frame = serializers.IntegerField(
        default=None,
        allow_null=True,
        min_value=0,
        max_value=1,
        help_text="Whether images' names count frames from 0 or 1.",
    )
    object_class = serializers.CharField(
        default=None,
        allow_null=True,
        max_length=200,
        help_text="The name for boxes and masks that have no class.",
    )
    encoding = EncodingField()


class SkipSerializer(ProblemSerializer):
    count = serializers.IntegerField(help_text="How many things of that name have this cause.")


class ImportResultSerializer(serializers.Serializer):
    format = serializers.ChoiceField(ImportFormat.choices)
    labels = serializers.IntegerField(help_text="Those that the project had already are included.")
    tracks = serializers.IntegerField(help_text="Objects with an identity; single boxes are not counted.")
    boxes = serializers.IntegerField(help_text="Those in the file. Those that the project had are included.")
    masks = serializers.IntegerField(help_text="Polygons too. Those that the project had are included.")
    skipped = serializers.IntegerField()
    replaced = serializers.IntegerField(help_text="Labels that had another answer before.")
    concepts_made = serializers.ListField(child=serializers.CharField())
    boxes_present = serializers.IntegerField(help_text="Of `boxes`, those that the project had already.")
    masks_present = serializers.IntegerField(help_text="Of `masks`, those that the project had already.")
    empty_frames = serializers.IntegerField(help_text="Images with no boxes, now marked as showing nothing.")
    stills_added = serializers.IntegerField()
    classes_made = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was assumed or converted.")
    skips = SkipSerializer(many=True, help_text=f"The first {SKIPS_NAMED} of what was skipped, and why.")


class ImportSerializer(JobSerializer):
    result = ImportResultSerializer(read_only=True, allow_null=True)
