"""A project's detector and its versions."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from labeling import interactive
from labeling.api import validated
from labeling.catalog.project_view import ListUnder, Under
from labeling.organizations.models import Role
from models_registry.detectors import selectors, serializers, suggestions, training
from models_registry.detectors.retraining import Detector
from models_registry.monitoring import retraining
from models_registry.versions import views as any_kind
from models_registry.versions.models import Deployment
from models_registry.versions.serializers import RollbackSerializer, TrainSerializer

ACCEPTED = {202: serializers.DetectorVersionSerializer}


class DetectorView(Under):
    serializer_class = serializers.DetectorSerializer

    def get(self, request: Request, id: int) -> Response:
        """The live version, the frames that there are to learn from, and how near an automatic version is."""
        deployment = selectors.detectors().filter(project=self.project).first()
        # A project that has never trained has no row. No version or watch has this id.
        learner = Detector(self.project, deployment or Deployment(pk=0, project=self.project))
        state = retraining.standing(learner) | {
            "live": learner.deployment.live,
            "frames": len(learner.frames),
            "unsigned_frames": training.unsigned_frames(self.project, learner.frames),
        }
        return Response(self.get_serializer(state).data)


class TrainsDetector(Under):
    serializer_class = serializers.DetectorVersionSerializer

    def trained(self, *, deploy: bool) -> Response:
        given = validated(TrainSerializer, self.request.data)
        version = training.train(project_id=self.project.pk, user=self.access.user, deploy=deploy, **given)
        return Response(self.get_serializer(selectors.versions().get(pk=version.pk)).data, 202)


class DeployDetectorView(TrainsDetector):
    @extend_schema(request=TrainSerializer, responses=ACCEPTED)
    def post(self, request: Request, id: int) -> Response:
        """Train a version from the signed-off frames and go live.

        Outside solo projects, unsigned frames give 409 with `unsigned` and `signed` counts.
        """
        return self.trained(deploy=True)


class DetectorVersionsView(TrainsDetector, ListUnder, generics.ListAPIView):
    """The detector's versions, newest first."""

    queryset = selectors.versions().select_related("created_by")

    @extend_schema(request=TrainSerializer, responses=ACCEPTED)
    def post(self, request: Request, id: int) -> Response:
        """Train a version without deploying it, to read its report first."""
        return self.trained(deploy=False)


class RollbackDetectorView(any_kind.RollsBack):
    serializer_class = serializers.DetectorVersionSerializer

    @extend_schema(request=RollbackSerializer, responses=ACCEPTED)
    def post(self, request: Request, id: int) -> Response:
        """Return to the version that was live before this one."""
        return self.rolled_back(None)


class DetectView(Under):
    serializer_class = serializers.DetectionsSerializer
    parser_classes = (MultiPartParser,)
    write_role = Role.VIEWER

    @extend_schema(request=serializers.DetectSerializer)
    def post(self, request: Request, id: int) -> Response:
        """The objects in a picture, surest first. Nothing is stored."""
        given = validated(serializers.DetectSerializer, request.data)
        version = selectors.detector_to_use(project_id=self.project.pk, number=given["version"])
        found = interactive.call("detect_in_picture", version_id=version.pk, picture=given["picture"])
        return Response({"version": version.number, "results": suggestions.in_live_classes(found)})


class DetectorVersionRoutes(any_kind.VersionRoutes):
    serializer_class: Any = serializers.DetectorVersionSerializer
    queryset = selectors.versions()


class DetectorVersionView(DetectorVersionRoutes, generics.RetrieveAPIView):
    """A version of a detector, with its report."""


@extend_schema_view(post=extend_schema(responses=ACCEPTED, description="Make this version the live one."))
class DeployDetectorVersionView(DetectorVersionRoutes, any_kind.DeployVersionView):
    pass


class DownloadDetectorView(DetectorVersionRoutes, any_kind.DownloadView):
    pass


class MistakesView(DetectorVersionRoutes):
    serializer_class = serializers.MistakesSerializer

    def get(self, request: Request, id: int) -> Response:
        """Where the version and the labels disagree on its held-out frames, its surest mistakes first."""
        return Response(selectors.mistakes_of(self.ready_version()))
