"""Log lines as JSON, with the ids of the request and the job, and without secrets."""

import json
import logging
import os
import re
from datetime import UTC, datetime

from django.conf import settings
from django.http import HttpRequest

from labeling import tracing

HIDDEN = "[hidden]"
SECRET_VARIABLES = ("VA_SECRET_KEY", "S3_SECRET_ACCESS_KEY", "VA_OIDC_CLIENT_SECRET", "VA_METRICS_TOKEN")
# In a URL, a password or a query, which may be signed; a token or an invitation; a password reset link.
SECRETS = re.compile(
    r"(?<=://)[^/@\s]+(?=@)|(?<=\?)[\w.-]+=[^\s'\"]+|\bva_[\w-]{43,}|\b\d+-[0-9a-z]{6,}-[0-9a-f]{32}"
)


def route_of(request: HttpRequest) -> str:
    """The pattern, such as /api/v1/join/<slug:secret>/. The path itself may hold a secret or a user's text."""
    if request.resolver_match is None:
        return "static" if request.path.startswith(settings.STATIC_URL) else "none"
    return "page" if request.resolver_match.url_name == "page" else f"/{request.resolver_match.route}"


def hide_secrets(text: str) -> str:
    for secret in filter(None, (os.environ.get(name) for name in SECRET_VARIABLES)):
        text = text.replace(secret, HIDDEN)
    return SECRETS.sub(HIDDEN, text)


class JsonFormatter(logging.Formatter):
    """Of a record's extras it takes only `facts`: Django and Celery put whole requests and arguments there."""

    def format(self, record: logging.LogRecord) -> str:
        message, ids = record.getMessage(), tracing.ids()
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            if request.path != "/":
                message = message.replace(request.path, route_of(request))
            # Django logs some replies after the middleware has ended.
            ids = ids or {"request_id": request.META.get("va.request_id")}
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": hide_secrets(message),
            **ids,
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["exception"] = hide_secrets(self.formatException(record.exc_info))
        return json.dumps({name: value for name, value in line.items() if value not in (None, "")})
