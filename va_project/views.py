"""Routes that belong to no app: the web app's page, readiness and last-resort errors."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import is_valid_path
from django.views.decorators.http import require_safe
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.errors import refusal_for_outage
from labeling.jobs import presence


class StatusSerializer(serializers.Serializer):
    ready = serializers.BooleanField()
    waiting_for = serializers.ListField(child=serializers.CharField(), help_text="Queues with no worker.")


class StatusView(GenericAPIView):
    authentication_classes = ()
    permission_classes = ()
    serializer_class = StatusSerializer

    def get(self, request: Request) -> Response:
        """Whether the database and Redis answer and every queue has a worker."""
        connection.ensure_connection()
        unserved = presence.unserved_queues()
        return Response({"ready": not unserved, "waiting_for": unserved})


@require_safe
def web_app(request: HttpRequest) -> HttpResponse:
    return HttpResponse((settings.WEB_APP / "index.html").read_bytes(), headers={"Cache-Control": "no-cache"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The request is malformed or has too many fields."
    if isinstance(exception, DisallowedHost):
        detail = "The server does not answer to this host name. Its operator can add it to VA_ALLOWED_HOSTS."
    return JsonResponse({"code": "bad_request", "detail": detail}, status=400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    lacks_slash = is_valid_path(f"{request.path_info}/")
    detail = "The route needs a slash at its end." if lacks_slash else "There is no such route."
    return JsonResponse({"code": "not_found", "detail": detail}, status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    # A commit, or a session's lookup, fails outside the view and its exception handler.
    if (error := sys.exception()) and (refusal := refusal_for_outage(error)):
        return JsonResponse(
            {"code": refusal.get_codes(), "detail": refusal.detail}, status=refusal.status_code
        )
    return JsonResponse(
        {"code": "server_error", "detail": "The server failed; its log says why."}, status=500
    )
