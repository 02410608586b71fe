from typing import Any

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from labeling import interactive
from labeling.api import validated
from labeling.catalog.project_view import InProject, ListUnder, Under
from labeling.catalog.selectors import lock_project
from labeling.concepts.models import Concept
from labeling.concepts.selectors import live_concepts
from labeling.concepts.views import UnderConcept
from labeling.errors import Conflict
from models_registry.versions import classifiers, download, selectors, serializers, services
from models_registry.versions.models import Version, VersionStatus

ACCEPTED = {202: serializers.VersionSerializer}


class TrainingRoutes(Under):
    serializer_class = serializers.VersionSerializer

    def train(self, concepts: list[Concept], *, deploy: bool) -> Any:
        signed_only = validated(serializers.TrainSerializer, self.request.data)["signed_only"]
        versions = classifiers.train(
            project_id=self.project.pk,
            concepts=concepts,
            user=self.access.user,
            signed_only=signed_only,
            deploy=deploy,
        )
        return self.get_serializer(versions, many=True).data


class DeployConceptView(UnderConcept, TrainingRoutes):
    @extend_schema(request=serializers.TrainSerializer, responses=ACCEPTED)
    def post(self, request: Request, id: int) -> Response:
        """Train a version, score the catalog and go live.

        Outside solo projects, unsigned labels give 409 with `unsigned` and `signed` counts.
        """
        return Response(self.train([self.concept], deploy=True)[0], 202)


class DeployManyView(TrainingRoutes):
    pagination_class = None
    filter_backends = ()

    @extend_schema(
        request=serializers.DeployManySerializer, responses={202: serializers.VersionSerializer(many=True)}
    )
    def post(self, request: Request, id: int) -> Response:
        """Deploy several concepts with one pass over the embeddings."""
        ids = set(validated(serializers.DeployManySerializer, request.data)["concepts"])
        concepts = list(live_concepts().filter(project=self.project, pk__in=ids).order_by("pk"))
        if len(concepts) < len(ids):
            raise NotFound("This project has no such concept.")
        return Response(self.train(concepts, deploy=True), 202)


class VersionsView(UnderConcept, TrainingRoutes, ListUnder, generics.ListAPIView):
    """A concept's versions, newest first."""

    queryset = selectors.versions().select_related("space", "created_by")
    parent_field = "deployment__concept"

    @extend_schema(request=serializers.TrainSerializer, responses=ACCEPTED)
    def post(self, request: Request, id: int) -> Response:
        """Train and score a version without deploying it, to compare it with the live one first."""
        return Response(self.train([self.concept], deploy=False)[0], 202)


class RollsBack(Under):
    def rolled_back(self, concept: Concept | None) -> Response:
        expected = validated(serializers.RollbackSerializer, self.request.data).get("live")
        project = lock_project(self.project.pk)
        deployment = services.deployment_of(project_id=project.pk, concept=concept)
        version = services.roll_back(project=project, deployment=deployment, expected=expected)
        return Response(self.get_serializer(version).data, 202)


class RollbackView(UnderConcept, RollsBack):
    serializer_class = serializers.VersionSerializer

    @extend_schema(request=serializers.RollbackSerializer, responses=ACCEPTED)
    def post(self, request: Request, id: int) -> Response:
        """Return to the version that was live before this one."""
        return self.rolled_back(self.concept)


class VersionRoutes(InProject):
    serializer_class: Any = serializers.VersionSerializer
    queryset = selectors.versions()

    def ready_version(self) -> Version:
        version = self.get_object()
        if version.status != VersionStatus.READY:
            raise Conflict("not_ready", f"Version {version.number} is not ready.")
        return version


class VersionView(VersionRoutes, generics.RetrieveAPIView):
    """A version."""


class DeployVersionView(VersionRoutes):
    @extend_schema(request=None, responses=ACCEPTED)
    def post(self, request: Request, id: int) -> Response:
        """Make this version the live one, once it has scored any clips added since."""
        version = self.get_object()
        project = lock_project(self.project.pk)
        deployment = services.lock_deployment(version.deployment_id)
        services.deploy(project=project, deployment=deployment, version=self.get_object())
        return Response(self.get_serializer(self.get_object()).data, 202)


class ReproduceView(VersionRoutes):
    serializer_class = serializers.ReproductionSerializer

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Train again from the version's recorded inputs, and compare the weights. Nothing is saved."""
        return Response(interactive.call("reproduce", version_id=self.ready_version().pk))


class DownloadView(VersionRoutes):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, id: int) -> FileResponse:
        """The version's weights and its record, with every label revision that it learned from."""
        version = self.ready_version()
        file = download.archive(version=version, description=self.get_serializer(version).data)
        concept = version.deployment.concept_id
        model = f"concept-{concept}" if concept else f"detector-{version.project_id}"
        name = f"{model}-version-{version.number}.zip"
        return FileResponse(file, as_attachment=True, filename=name)
