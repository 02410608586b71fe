"""One attempt to hand a delivery to its receiver, signed as Standard Webhooks lays down."""

import base64
import hmac
import time
from typing import TypedDict

import httpx
from django.conf import settings
from django.utils import timezone

from labeling.exchange import guard
from labeling.exchange.encryption import SecretUnreadable, decrypt
from labeling.exchange.models import Delivery

SECRET_PREFIX = "whsec_"


class Attempt(TypedDict):
    at: str
    duration_s: float
    status_code: int | None
    error: str


def signed_headers(*, secret: str, message_id: str, body: str) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.{body}".encode(), "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


def send(delivery: Delivery) -> Attempt:
    """The reply's body is never read, so it can neither fill memory nor show an inner service's pages."""
    at, started, limit_s = timezone.now(), time.monotonic(), settings.VA_WEBHOOK_TIMEOUT_SECONDS
    status, error = None, ""
    try:
        secret = decrypt(delivery.webhook.encrypted_secret)
        headers = signed_headers(secret=secret, message_id=delivery.message_id, body=delivery.body)
        headers |= {"content-type": "application/json", "user-agent": "video-annotator"}
        with (
            guard.http_client(within_s=limit_s) as client,
            client.stream("POST", delivery.webhook.url, headers=headers, content=delivery.body) as reply,
        ):
            status = reply.status_code
        if not reply.is_success:
            error = f"The receiver answered {status}.{' Redirects are not followed.' * reply.is_redirect}"
    except (guard.AddressRefused, SecretUnreadable) as refusal:
        error = str(refusal)
    except httpx.ConnectError as failure:
        error = f"The receiver could not be reached: {failure}"
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        error = "The receiver gave no valid HTTP answer."
    duration_s = time.monotonic() - started
    if status is None and duration_s >= limit_s:
        error = f"The receiver did not answer within {limit_s:g} seconds."
    return {"at": at.isoformat(), "duration_s": round(duration_s, 3), "status_code": status, "error": error}
