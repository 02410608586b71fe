from typing import Any

import django_filters
from django.http.request import split_domain_port
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import validated
from labeling.catalog.project_view import InProject, ListUnder, Under
from labeling.errors import Conflict
from labeling.organizations.models import Role
from models_registry.cameras import alerts, counts, queue, selectors, serializers, services
from models_registry.cameras.models import AlertKind, AlertRule, Camera, QueueReason


class CameraRoutes(InProject):
    serializer_class = serializers.CameraSerializer
    queryset = selectors.with_status(selectors.live_cameras())
    write_role = Role.OWNER

    @property
    def host(self) -> str:
        return split_domain_port(self.request.get_host())[0]

    def afresh(self, camera: Camera) -> Camera:
        found = self.get_queryset().get(pk=camera.pk)
        found.token = camera.token
        return found


class CamerasView(CameraRoutes, ListUnder, generics.ListCreateAPIView):
    """A project's cameras, oldest first. The reply that makes one holds its token, which is not shown again."""

    ordering = ("id",)

    def perform_create(self, serializer: Any) -> None:
        made = services.create_camera(project=self.project, host=self.host, **serializer.validated_data)
        serializer.instance = self.afresh(made)


class CameraView(CameraRoutes, generics.RetrieveUpdateDestroyAPIView):
    """A camera. Deleting it removes its frames, counts and alerts for good, but no still that it gave."""

    def perform_update(self, serializer: Any) -> None:
        services.update_camera(camera=serializer.instance, **serializer.validated_data)
        serializer.instance = self.afresh(serializer.instance)

    def perform_destroy(self, instance: Camera) -> None:
        services.delete_camera(camera=instance)


class CameraTokenView(CameraRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Replace the token. The old one stops working at once."""
        camera = self.get_object()
        services.replace_token(camera=camera, host=self.host)
        return Response(self.get_serializer(camera).data)


class UnderCamera(Under):
    parents = selectors.live_cameras()
    parent_field = "camera"


class CountsView(UnderCamera):
    serializer_class = serializers.CameraCountsSerializer

    @extend_schema(parameters=[serializers.AskCountsSerializer])
    def get(self, request: Request, id: int) -> Response:
        """Objects counted, by time and class. Buckets with none are left out. Minutes are kept for two days."""
        asked = validated(serializers.AskCountsSerializer, request.query_params)
        return Response(self.get_serializer({"results": counts.over_time(camera=self.parent, **asked)}).data)


class RuleRoutes(InProject):
    serializer_class = serializers.AlertRuleSerializer
    queryset = selectors.live_rules()


class RulesView(RuleRoutes, UnderCamera, ListUnder, generics.ListCreateAPIView):
    """A camera's alert rules, oldest first."""

    ordering = ("id",)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = services.add_rule(camera=self.parent, **serializer.validated_data)


class RuleView(RuleRoutes, generics.DestroyAPIView):
    """An alert rule. Its alerts outlive it."""

    def perform_destroy(self, instance: AlertRule) -> None:
        services.delete_rule(rule=instance)


class AlertFilter(django_filters.FilterSet):
    kind = django_filters.ChoiceFilter(choices=AlertKind.choices)
    open = django_filters.BooleanFilter("acknowledged_at", "isnull", help_text="Not yet acknowledged.")


class AlertRoutes(InProject):
    serializer_class = serializers.AlertSerializer
    queryset = selectors.live_alerts()

    def described(self) -> Response:
        return Response(self.get_serializer(self.get_object()).data)


class AlertsView(AlertRoutes, UnderCamera, ListUnder, generics.ListAPIView):
    """A camera's alerts, newest first."""

    filterset_class = AlertFilter


class AlertView(AlertRoutes, generics.RetrieveAPIView):
    """An alert, with a fresh link to its picture."""


class AcknowledgeView(AlertRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Say that someone has seen to the alert."""
        alerts.acknowledge(camera=self.get_object().camera, user=self.access.user, pk=id)
        return self.described()


class WrongView(AlertRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Acknowledge a wrong alert, and queue its frame for the detector or the concept that raised it."""
        alerts.call_wrong(alert=self.get_object(), user=self.access.user)
        return self.described()


class AcknowledgeAllView(UnderCamera):
    @extend_schema(request=serializers.AcknowledgeAllSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Acknowledge all of a camera's alerts up to one."""
        through = validated(serializers.AcknowledgeAllSerializer, request.data)["through"]
        alerts.acknowledge(camera=self.parent, user=self.access.user, pk__lte=through)
        return Response(status=204)


class KeepView(UnderCamera):
    serializer_class = serializers.KeptFrameSerializer

    @extend_schema(request=serializers.KeepSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Copy a frame into the catalog as a still, and queue it for labelling. A repeat changes nothing."""
        frames = self.parent.frames.order_by("pk")
        if named := validated(serializers.KeepSerializer, request.data).get("frame"):
            frames = frames.filter(pk=named)
        if (frame := frames.last()) is None:
            raise Conflict("no_frame", "The camera has no such frame. Its retention may have removed it.")
        kept = queue.ask_for(camera=self.parent, frame=frame, reason=QueueReason.BY_HAND)
        return Response(self.get_serializer(kept).data)


class CameraQueueView(ListUnder, generics.ListAPIView):
    """The cameras' frames that wait for labels, most urgent first. To dismiss one, delete its video."""

    serializer_class = serializers.KeptFrameSerializer
    queryset = queue.waiting().select_related("video")
    ordering = ("-urgency", "id")
