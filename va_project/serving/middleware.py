"""The outermost middleware: it answers probes, and names, counts and logs every other request."""

import logging
import re
import time
import uuid
from collections.abc import Callable
from http import HTTPMethod

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import ResolverMatch
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST

from labeling import tracing
from labeling.organizations.access import Access
from va_project.serving import logs, metrics, readiness

logger = logging.getLogger("va_project.requests")

View = Callable[[HttpRequest], HttpResponse]
REQUEST_ID = re.compile(r"[A-Za-z0-9-]{8,64}")


def _health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"alive": True})


def _readiness(request: HttpRequest) -> HttpResponse:
    checks = readiness.states()
    ready = all(checks.values())
    return JsonResponse({"ready": ready, "checks": checks}, status=200 if ready else 503)


def _metrics(request: HttpRequest) -> HttpResponse:
    if not settings.VA_METRICS_TOKEN:
        return JsonResponse({"code": "not_found", "detail": "Set VA_METRICS_TOKEN for metrics."}, status=404)
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.VA_METRICS_TOKEN}"
    ):
        refusal = {"code": "not_authenticated", "detail": "Send VA_METRICS_TOKEN as a bearer token."}
        return JsonResponse(refusal, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(metrics.render(), content_type=CONTENT_TYPE_LATEST)


PROBES = {"healthz": _health, "readyz": _readiness, "metrics": _metrics}


def probes(get_response: View) -> View:
    """Probes come to a pod's own address over plain HTTP, so they skip the checks of host and scheme."""

    def answered(request: HttpRequest) -> HttpResponse:
        if (probe := PROBES.get(route := request.path.strip("/"))) is None:
            return get_response(request)
        request.resolver_match = ResolverMatch(probe, (), {}, route=route)  # names it in the log
        return probe(request)

    return answered


def observation(get_response: View) -> View:
    def observed(request: HttpRequest) -> HttpResponse:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        request_id = request.META["va.request_id"] = (
            given if REQUEST_ID.fullmatch(given) else uuid.uuid4().hex
        )
        began = time.perf_counter()
        with tracing.traced(request_id=request_id):
            response = get_response(request)
            _note(request, response.status_code, time.perf_counter() - began)
        response["X-Request-ID"] = request_id
        return response

    return observed


def _note(request: HttpRequest, status: int, seconds: float) -> None:
    route = logs.route_of(request)
    # A client may send any word, and each would become a time series.
    method = request.method if request.method and request.method in HTTPMethod.__members__ else "OTHER"
    metrics.observe(route=route, method=method, status=status, seconds=seconds)
    facts = {"method": method, "route": route, "status": status, "seconds": round(seconds, 4)}
    if request.resolver_match:
        facts["id"] = request.resolver_match.kwargs.get("id")
    if isinstance(access := getattr(request, "auth", None), Access):
        facts |= {"organization_id": access.member.organization_id, "user_id": access.member.user_id}
    logger.info("Request answered", extra={"facts": facts})
