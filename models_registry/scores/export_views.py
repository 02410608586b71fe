from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.errors import Conflict
from labeling.exchange.exports import concept_in
from labeling.exchange.models import ExportContent
from labeling.exchange.serializers import ExportSerializer, NewExportSerializer
from labeling.exchange.views import StartsExport
from models_registry.scores.serializers import ScoreFilterSerializer
from models_registry.versions.selectors import live_versions, version_to_read


class ScoreExportSerializer(NewExportSerializer, ScoreFilterSerializer):
    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["version"] and not attrs["concept"]:
            raise serializers.ValidationError("Name the concept that the version belongs to.")
        return attrs


class ScoreExportView(StartsExport):
    @extend_schema(request=ScoreExportSerializer, responses={202: ExportSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Start writing scores to a file. The versions that are live now are used throughout."""
        asked = validated(ScoreExportSerializer, request.data)
        concept_id, number = asked.pop("concept"), asked.pop("version")
        if concept_id:
            concept = concept_in(project=self.project, concept_id=concept_id)
            chosen = [version_to_read(concept=concept, number=number)]
        elif not (chosen := list(live_versions(project_id=self.project.pk))):
            raise Conflict("not_deployed", "No concept of this project has a live version yet.")
        return self.start(ExportContent.SCORES, versions=[version.pk for version in chosen], **asked)
