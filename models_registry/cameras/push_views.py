"""The routes that a camera calls with its own token."""

from typing import Any

from django.conf import settings
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.api import FiniteField, validated
from labeling.errors import Refusal, TooLarge
from labeling.organizations.tenancy import scope
from models_registry.cameras import pushing
from models_registry.cameras.models import Camera
from models_registry.cameras.tokens import CameraAuthentication, CameraThrottle

MAX_TROUBLE = 1000


class PushSerializer(serializers.Serializer):
    run = serializers.RegexField(r"^[A-Za-z0-9_-]{1,64}$", help_text="Random, for each start of the client.")
    number = serializers.IntegerField(min_value=0, max_value=2**53, help_text="Rises within the run.")
    elapsed_s = FiniteField(help_text="When the frame was taken, on a steady clock of the run.")
    age_s = FiniteField(default=0, help_text="From then to this attempt to send it.")
    dropped = serializers.IntegerField(
        min_value=0, max_value=10**9, default=0, help_text="Frames given up since the one before."
    )
    behind = serializers.BooleanField(default=False, help_text="The camera cannot deliver the pace asked.")


class PaceSerializer(serializers.Serializer):
    camera = serializers.CharField()
    interval_s = serializers.FloatField(help_text="Wanted between frames.")
    lag_s = serializers.FloatField(help_text="How long the oldest frame that is not yet watched has waited.")
    overloaded = serializers.BooleanField(help_text="The server is not keeping up with this camera.")
    max_bytes = serializers.IntegerField()
    max_pixels = serializers.IntegerField()


class TroubleSerializer(serializers.Serializer):
    detail = serializers.CharField(help_text=f"The first {MAX_TROUBLE} characters are kept.")


class AsCamera(GenericAPIView):
    authentication_classes = (CameraAuthentication,)
    throttle_classes = (CameraThrottle,)
    serializer_class = PaceSerializer
    camera: Camera

    def check_permissions(self, request: Request) -> None:
        if not isinstance(request.auth, Camera):
            self.permission_denied(request)
        self.camera = request.auth

    def in_scope(self) -> Any:
        return scope(self.camera.organization_id)


class PaceView(AsCamera):
    def get(self, request: Request) -> Response:
        """The pace that is wanted of the camera whose token this is."""
        with self.in_scope():
            return Response(pushing.pace_of(self.camera))


class PushView(AsCamera):
    @extend_schema(
        parameters=[PushSerializer],
        request={"image/jpeg": OpenApiTypes.BINARY},
        responses={200: PaceSerializer, 201: PaceSerializer},
    )
    def post(self, request: Request) -> Response:
        """Push a frame. 201 says that it is stored for good, and 200 that it had been already."""
        arrived_at = timezone.now()
        push = pushing.Push(**validated(PushSerializer, request.query_params.dict()))
        # Read before the transaction, which a slow line must not hold open.
        picture = _body(request)
        size = pushing.upright_size(picture)
        with self.in_scope():
            new = pushing.accept(
                camera=self.camera, push=push, picture=picture, size=size, arrived_at=arrived_at
            )
            return Response(pushing.pace_of(self.camera), status=201 if new else 200)


def _body(request: Request) -> bytes:
    limit = settings.VA_CAMERA_MAX_BYTES
    if request.stream is None:
        raise Refusal("no_picture", "Send the JPEG picture as the request's body, with its Content-Length.")
    if len(picture := request.stream.read(limit + 1)) > limit:
        raise TooLarge("too_large", f"The frame is past the limit of {limit:,} bytes.")
    return picture


class TroubleView(AsCamera):
    @extend_schema(request=TroubleSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Say why no frames come. The camera's page shows it until the next one does."""
        detail = validated(TroubleSerializer, request.data)["detail"]
        with self.in_scope():
            Camera.objects.filter(pk=self.camera.pk).update(trouble=detail[:MAX_TROUBLE])
        return Response(status=204)
