"""Webhooks and buckets: what makes the server open a user's URL."""

import re
from typing import Any

import httpx
from rest_framework import serializers

from labeling.catalog.upload_views import ProblemSerializer
from labeling.exchange import guard
from labeling.exchange.buckets import ENCRYPTED, PROBLEMS_KEPT
from labeling.exchange.models import (
    Bucket,
    Delivery,
    EventType,
    Webhook,
)

MIN_SYNC_MINUTES = 5
HOST = re.compile(r"[\w.:-]+")
VISIBLE_ASCII = r"^[!-~]+$"


class PublicUrlField(serializers.CharField):
    """An early answer for the person who types it. The guard checks again at each connection."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=2000, **options)

    def run_validation(self, *args: Any, **kwargs: Any) -> str:
        text = super().run_validation(*args, **kwargs)
        try:
            url = httpx.URL(text)
            host, port = url.raw_host.decode(), url.port or 80
            if url.scheme not in ("http", "https") or not HOST.fullmatch(host) or not 0 < port < 2**16:
                raise httpx.InvalidURL(text)
            if url.userinfo:
                raise serializers.ValidationError("The URL may not hold a user name or password.")
            guard.allowed_addresses(host)
        except (httpx.InvalidURL, UnicodeError):
            raise serializers.ValidationError(
                "Give a valid URL that starts with https:// or http://."
            ) from None
        except guard.AddressRefused as refusal:
            raise serializers.ValidationError(str(refusal)) from None
        return text


class WebhookSerializer(serializers.ModelSerializer):
    url = PublicUrlField()
    events = serializers.ListField(child=serializers.ChoiceField(EventType.choices), min_length=1)
    enabled = serializers.BooleanField(default=True)
    secret = serializers.CharField(
        read_only=True, allow_null=True, help_text="Null but in the reply that makes or replaces it."
    )

    class Meta:
        model = Webhook
        fields = ["id", "url", "events", "enabled", "secret", "created_at"]

    def validate_events(self, events: list[str]) -> list[str]:
        return [event for event in EventType.values if event in events]


class AttemptSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    duration_s = serializers.FloatField()
    status_code = serializers.IntegerField(allow_null=True, help_text="Null: the receiver gave no answer.")
    error = serializers.CharField(help_text="Empty if the receiver took it.")


class DeliverySerializer(serializers.ModelSerializer):
    attempts = AttemptSerializer(many=True, read_only=True)

    class Meta:
        model = Delivery
        fields = ["id", "message_id", "event", "body", "status", "attempts", "next_attempt_at", "created_at"]
        read_only_fields = fields


class BucketChangeSerializer(serializers.Serializer):
    region = serializers.RegexField(r"^[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$", default="us-east-1")
    access_key_id = serializers.RegexField(VISIBLE_ASCII, max_length=500, write_only=True)
    secret_access_key = serializers.RegexField(VISIBLE_ASCII, max_length=500, write_only=True)
    sync_every_minutes = serializers.IntegerField(
        default=60,
        min_value=0,
        max_value=7 * 24 * 60,
        help_text=f"At least {MIN_SYNC_MINUTES}. 0: only on request.",
    )

    def validate_sync_every_minutes(self, minutes: int) -> int:
        if 0 < minutes < MIN_SYNC_MINUTES:
            raise serializers.ValidationError(
                f"Give at least {MIN_SYNC_MINUTES}, or 0 to sync only on request."
            )
        return minutes

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.keys() & ENCRYPTED.keys()) == 1:
            raise serializers.ValidationError("Give access_key_id and secret_access_key together.")
        return attrs


class NewBucketSerializer(BucketChangeSerializer):
    endpoint_url = PublicUrlField(help_text="Such as https://s3.eu-west-1.amazonaws.com")
    name = serializers.RegexField(
        r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=255, help_text="The bucket's name."
    )
    prefix = serializers.CharField(
        default="", allow_blank=True, max_length=1000, help_text="A folder. The whole bucket if empty."
    )

    def validate_endpoint_url(self, url: str) -> str:
        if "?" in url or "#" in url:
            raise serializers.ValidationError("An endpoint has no ? or # in it.")
        return url.rstrip("/")

    def validate_prefix(self, prefix: str) -> str:
        return f"{prefix.strip('/')}/".lstrip("/")


class BucketSerializer(serializers.ModelSerializer):
    problems = ProblemSerializer(
        many=True, read_only=True, help_text=f"The first {PROBLEMS_KEPT} of the skipped."
    )

    class Meta:
        model = Bucket
        fields = [
            *("id", "endpoint_url", "region", "name", "prefix", "sync_every_minutes", "created_at"),
            *("syncing", "synced_at", "next_sync_at", "error", "copied", "unchanged", "skipped", "problems"),
        ]
        read_only_fields = fields
