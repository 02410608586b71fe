"""Exports and imports."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog.project_view import InProject, ListUnder, Under
from labeling.catalog.upload_views import UploadRoutes
from labeling.exchange import exports, imports, job_kinds, serializers
from labeling.exchange.models import Export, ExportContent
from labeling.jobs.models import Job
from labeling.organizations.models import Role


class ExportsView(ListUnder, generics.ListAPIView):
    """A project's exports that have not expired."""

    serializer_class = serializers.ExportSerializer
    queryset = Export.objects.select_related("job", "created_by")


class ExportView(InProject, generics.RetrieveAPIView):
    """An export: its job's progress, and then the link to its file."""

    serializer_class = serializers.ExportSerializer
    queryset = Export.objects.select_related("job", "created_by")


class StartsExport(Under):
    serializer_class = serializers.ExportSerializer
    # An export holds nothing that a viewer cannot read page by page.
    write_role = Role.VIEWER

    def start(self, what: str, **options: Any) -> Response:
        export = exports.start_export(project=self.project, user=self.access.user, what=what, **options)
        return Response(self.get_serializer(export).data, status=202)


class LabelExportView(StartsExport):
    @extend_schema(request=serializers.LabelExportSerializer, responses={202: serializers.ExportSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Start writing the project's signed-off labels, or all of them, to a file."""
        asked = validated(serializers.LabelExportSerializer, request.data)
        if asked["concept"]:
            exports.concept_in(project=self.project, concept_id=asked["concept"])
        return self.start(ExportContent.LABELS, **asked)


class BoxExportView(StartsExport):
    @extend_schema(request=serializers.BoxExportSerializer, responses={202: serializers.ExportSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Start writing the project's signed-off boxes, or all of them, to a zip with their images."""
        asked = validated(serializers.BoxExportSerializer, request.data)
        imports.check_video(project_id=self.project.pk, video_id=asked["video"])
        return self.start(ExportContent.BOXES, **asked)


class MaskExportView(StartsExport):
    @extend_schema(request=serializers.MaskExportSerializer, responses={202: serializers.ExportSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Start writing the project's signed-off masks, or all of them, to a zip with their images."""
        asked = validated(serializers.MaskExportSerializer, request.data)
        imports.check_video(project_id=self.project.pk, video_id=asked["video"])
        return self.start(ExportContent.MASKS, **asked)


class StartImportView(UploadRoutes):
    @extend_schema(request=serializers.NewImportSerializer, responses={202: serializers.ImportSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Import a complete upload of annotations, with you as their author. Safe to repeat."""
        upload = self.get_object()
        options = validated(serializers.NewImportSerializer, request.data)
        job = imports.start_import(upload=upload, user=self.access.user, **options)
        return Response(serializers.ImportSerializer(job).data, status=202)


class ImportView(InProject, generics.RetrieveAPIView):
    """An import's job, with what it saved and skipped."""

    serializer_class = serializers.ImportSerializer
    queryset = Job.objects.filter(kind=job_kinds.IMPORT.name)
