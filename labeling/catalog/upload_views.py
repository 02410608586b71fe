from typing import Any

from django.db.models import Max, Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling import storage
from labeling.api import IdField, validated
from labeling.catalog import job_kinds, uploads
from labeling.catalog.models import Purpose, Upload, VideoStatus
from labeling.catalog.project_view import InProject, Under
from labeling.jobs.services import pending_jobs
from labeling.organizations.models import Role

PARTS_A_REPLY = 100


class NewUploadSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=1000, trim_whitespace=False)
    size = serializers.IntegerField(min_value=0)
    fingerprint = serializers.CharField(max_length=200, help_text="Any text that changes when the file does.")
    sha256 = serializers.RegexField(
        r"^[0-9a-f]{64}$", required=False, help_text="Spares sending a known file."
    )
    purpose = serializers.ChoiceField(Purpose.choices, default=Purpose.VIDEO)


class PartSerializer(serializers.Serializer):
    number = serializers.IntegerField(help_text="From 1. Part n starts at byte (n - 1) * part_size.")
    url = serializers.CharField(help_text="PUT the part's bytes here.")


class UploadSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    complete = serializers.BooleanField()
    duplicate = serializers.BooleanField(help_text="The project had this file already.")
    video = serializers.IntegerField(allow_null=True)
    job = serializers.IntegerField(allow_null=True, help_text="The import, if the file is not a video.")
    part_size = serializers.IntegerField()
    part_count = serializers.IntegerField()
    missing_count = serializers.IntegerField()
    parts = PartSerializer(many=True, help_text=f"The first {PARTS_A_REPLY} missing parts.")


class UploadIdsSerializer(serializers.Serializer):
    uploads = serializers.ListField(child=IdField(), max_length=200_000)


class ProblemSerializer(serializers.Serializer):
    name = serializers.CharField()
    message = serializers.CharField()


class UploadProgressSerializer(serializers.Serializer):
    done = serializers.FloatField(help_text="How many of the files are processed, parts of one included.")
    ended = serializers.BooleanField(help_text="Every job for these files has ended, scoring included.")
    held_up = serializers.CharField(help_text="The outage that a job waits out, if any.")
    duplicates = serializers.IntegerField()
    failures = ProblemSerializer(many=True)
    warnings = ProblemSerializer(many=True)


def describe(request: Request, upload: Upload, missing: list[int]) -> dict[str, Any]:
    endpoint = storage.public_endpoint(request)
    return {
        "id": upload.pk,
        "complete": upload.complete,
        "duplicate": upload.duplicate,
        "video": upload.video_id,
        "job": upload.job_id,
        "part_size": uploads.part_size(upload),
        "part_count": uploads.part_count(upload),
        "missing_count": len(missing),
        "parts": [
            {
                "number": n,
                "url": storage.signed_url(
                    endpoint, upload.key, "PUT", partNumber=n, uploadId=upload.multipart_id
                ),
            }
            for n in missing[:PARTS_A_REPLY]
        ],
    }


class UploadsView(Under):
    @extend_schema(request=NewUploadSerializer, responses=UploadSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Start an upload. The same request later resumes it."""
        file = validated(NewUploadSerializer, request.data)
        return Response(
            describe(request, *uploads.begin(project=self.project, user=self.access.user, **file))
        )


class UploadRoutes(InProject):
    serializer_class = UploadSerializer
    queryset = Upload.objects.select_for_update()
    # Reading gives URLs that write.
    read_role = Role.ANNOTATOR


class UploadView(UploadRoutes):
    def get(self, request: Request, id: int) -> Response:
        """An upload, with the parts that are still missing."""
        upload = self.get_object()
        return Response(describe(request, upload, uploads.missing_parts(upload)))

    def delete(self, request: Request, id: int) -> Response:
        """Abandon an unfinished upload."""
        uploads.abandon(upload=self.get_object())
        return Response(status=204)


class CompleteUploadView(UploadRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Say that every part has been sent. Safe to repeat."""
        upload = self.get_object()
        uploads.complete(upload=upload)
        return Response(describe(request, upload, []))


class UploadProgressView(Under):
    write_role = Role.VIEWER

    @extend_schema(request=UploadIdsSerializer, responses=UploadProgressSerializer)
    def post(self, request: Request, id: int) -> Response:
        """How far the workers are with some completed video uploads."""
        ids = validated(UploadIdsSerializer, request.data)["uploads"]
        chosen = Upload.objects.filter(project=self.project, pk__in=ids, video__isnull=False)
        follow_up = Q(video_id=None) & ~Q(kind=job_kinds.IMPORT_EMBEDDINGS.name)
        # Asked first, so that "ended" is never paired with an earlier state of the videos.
        pending = pending_jobs().filter(Q(video_id__in=chosen.values("video")) | follow_up, project_id=id)
        held_up = pending.aggregate(cause=Max("error"))["cause"]
        facts = ("status", "frames_analysed", "frame_count", "error", "warning")
        rows = list(chosen.values_list("name", "duplicate", *(f"video__{fact}" for fact in facts)))
        ended = (VideoStatus.READY, VideoStatus.FAILED)
        return Response(
            {
                "done": sum(
                    1 if status in ended else done / (of or 1) for _, _, status, done, of, *_ in rows
                ),
                "ended": held_up is None,
                "held_up": held_up or "",
                "duplicates": sum(row[1] for row in rows),
                "failures": [{"name": name, "message": error} for name, *_, error, _ in rows if error],
                "warnings": [{"name": name, "message": warning} for name, *_, warning in rows if warning],
            }
        )
