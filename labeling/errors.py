"""Every error reply is {code, detail}, with more members where they help."""

import logging
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import DataError, connection, transaction
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response

from labeling import outages

logger = logging.getLogger(__name__)


class Refusal(APIException):
    """A request that cannot be carried out, with the cause in the user's words."""

    status_code = 400

    def __init__(self, code: str, detail: str, **members: Any) -> None:
        super().__init__(detail, code)
        self.members = members


class Conflict(Refusal):
    status_code = 409


class TooLarge(Refusal):
    status_code = 413


class Unavailable(Refusal):
    status_code = 503


class NoRoom(Refusal):
    status_code = 507


def refusal_for_outage(error: BaseException) -> Refusal | None:
    if (cause := outages.cause_of(error)) is None:
        return None
    logger.error("%s (%s)", cause, error)
    if outages.is_full_disk(error):
        return NoRoom("disk_full", f"{cause} Ask its operator to make room.")
    return Unavailable("unavailable", f"{cause} Try again shortly.")


def reply_to_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    # DRF's views module imports the authentication classes, whose models may import this one.
    from rest_framework.views import exception_handler

    if connection.in_atomic_block:
        transaction.set_rollback(True)
    error = refusal_for_outage(error) or error
    if isinstance(error, RequestDataTooBig):
        error = TooLarge("too_large", "The request body is too large.")
    if isinstance(error, DataError):
        logger.warning("The database refused a value: %s", type(error.__cause__).__name__)
        error = Refusal("out_of_range", "A number, a time or a text is outside what the database can hold.")
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        fields = _messages_by_field(error.detail)
        detail = " ".join(f"{name}: {' '.join(texts)}".lstrip(": ") for name, texts in fields.items())
        response.data = {"code": "invalid", "detail": detail, "fields": fields}
    else:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "detail": detail, **getattr(error, "members", {})}
    return response


def _messages_by_field(detail: Any, path: str = "") -> dict[str, list[str]]:
    """Flatten nested serializer errors to {"answers.0.clip": ["..."]}."""
    if isinstance(detail, list) and all(isinstance(message, str) for message in detail):
        return {path: detail} if detail else {}
    if isinstance(detail, str):
        return {path: [detail]}
    found: dict[str, list[str]] = {}
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        found |= _messages_by_field(inner, path if key == "non_field_errors" else f"{path}.{key}".lstrip("."))
    return found
