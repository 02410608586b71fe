"""Webhooks and their deliveries. A delivery is a row written in the transaction of its event."""

import base64
import json
import secrets
from datetime import timedelta
from typing import Any

import httpx
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.dispatch import receiver
from django.utils import timezone

from labeling.catalog.models import Project
from labeling.errors import Conflict
from labeling.events import announced
from labeling.exchange import job_kinds
from labeling.exchange.encryption import encrypt
from labeling.exchange.models import Delivery, DeliveryStatus, Webhook
from labeling.exchange.sending import SECRET_PREFIX, Attempt
from labeling.jobs import services as jobs
from labeling.organizations import audit

MAX_WEBHOOKS = 20
BACK_OFF = [timedelta(seconds=s) for s in (5, 60, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 24 * 3600)]
# Ends a backlog that a slow receiver would never work off.
GIVE_UP_AFTER = timedelta(days=3)
ENDED_KEPT = 1000
GONE = 410


def _record(webhook: Webhook, action: str, done: str) -> None:
    # The host alone, since a path often holds a secret of the receiver's.
    summary = f"{done} webhook {webhook.pk} to {httpx.URL(webhook.url).host}"
    audit.record(f"webhook.{action}", summary, project_id=webhook.project_id)


def _make_secret(webhook: Webhook) -> None:
    webhook.secret = SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    webhook.encrypted_secret = encrypt(webhook.secret)


def create_webhook(*, project: Project, **fields: Any) -> Webhook:
    if Webhook.objects.filter(project=project).count() >= MAX_WEBHOOKS:
        raise Conflict("too_many", f"A project may have at most {MAX_WEBHOOKS} webhooks.")
    webhook = Webhook(project=project, **fields)
    _make_secret(webhook)
    webhook.save()
    _record(webhook, "made", "Made")
    return webhook


def update_webhook(*, webhook: Webhook, **fields: Any) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(**fields)
    webhook.refresh_from_db()
    if not webhook.enabled:
        _give_up(webhook.deliveries.all())
    _record(webhook, "changed", f"Changed {', '.join(fields)} of")


def replace_secret(*, webhook: Webhook) -> None:
    _make_secret(webhook)
    webhook.save(update_fields=["encrypted_secret"])
    _record(webhook, "secret_replaced", "Replaced the secret of")


def delete_webhook(*, webhook: Webhook) -> None:
    # Waits for events that are adding deliveries, so that those go too.
    Webhook.objects.select_for_update().filter(pk=webhook.pk).first()
    _record(webhook, "deleted", "Deleted")
    webhook.delete()


def _message(event: str, project_id: int, data: dict[str, Any]) -> dict[str, str]:
    body = {
        "type": event,
        "timestamp": timezone.now().isoformat(),
        "data": {"project_id": project_id, **data},
    }
    return {"message_id": f"msg_{secrets.token_hex(16)}", "event": event, "body": json.dumps(body)}


def _queue(webhook: Webhook, **message: str) -> Delivery:
    if not webhook.enabled:
        raise Conflict("disabled", "This webhook is switched off. Switch it on first.")
    request_sending(webhook_id=webhook.pk)
    return Delivery.objects.create(webhook=webhook, next_attempt_at=Now(), **message)


def request_sending(*, webhook_id: int, delay: timedelta = timedelta(0)) -> None:
    """One job sends one due delivery and asks for the next, so a backlog is no crowd of jobs."""
    jobs.enqueue_once(job_kinds.DELIVER, project_id=None, delay=delay, webhook=webhook_id)


def ping(*, webhook: Webhook) -> Delivery:
    return _queue(webhook, **_message("ping", webhook.project_id, {}))


def redeliver(*, delivery: Delivery) -> Delivery:
    _record(delivery.webhook, "redelivered", f"Sent {delivery.message_id} again by")
    return _queue(delivery.webhook, message_id=delivery.message_id, event=delivery.event, body=delivery.body)


@receiver(announced)
def _queue_event(type: str, project_id: int, data: dict[str, Any], **_: Any) -> None:
    # Django has no FOR KEY SHARE. It blocks only deletion, which would otherwise fail the event's commit.
    wanting = Webhook.objects.raw(
        "SELECT * FROM exchange_webhook WHERE project_id = %s AND enabled AND %s = ANY(events) FOR KEY SHARE",
        [project_id, type],
    )
    for webhook in wanting:
        _queue(webhook, **_message(type, project_id, data))


def next_due(*, webhook_id: int) -> Delivery | None:
    due = Delivery.objects.filter(webhook=webhook_id, next_attempt_at__lte=Now())
    return due.select_related("webhook").order_by("next_attempt_at", "pk").first()


def save_attempt(*, delivery: Delivery, attempt: Attempt) -> None:
    # Missing if the webhook was deleted while its receiver was being called.
    webhook = Webhook.objects.select_for_update(no_key=True).filter(pk=delivery.webhook_id).first()
    if webhook is None:
        return
    if attempt["status_code"] == GONE:
        update_webhook(webhook=webhook, enabled=False)
    tried = len(delivery.attempts)
    outcome: dict[str, Any] = {"next_attempt_at": None}
    if not attempt["error"]:
        outcome["status"] = DeliveryStatus.DELIVERED
    elif tried >= len(BACK_OFF) or not webhook.enabled:
        outcome["status"] = DeliveryStatus.FAILED
    else:
        outcome["next_attempt_at"] = Now() + BACK_OFF[tried]
    Delivery.objects.filter(pk=delivery.pk).update(attempts=[*delivery.attempts, attempt], **outcome)
    if "status" not in outcome:
        # `retry` keeps it apart from the job that new events share, which must not wait for it.
        jobs.enqueue(
            job_kinds.DELIVER, project_id=None, delay=BACK_OFF[tried], webhook=webhook.pk, retry=True
        )
    _trim_log(webhook)


def _give_up(deliveries: QuerySet[Delivery]) -> None:
    deliveries.filter(status=DeliveryStatus.PENDING).update(
        status=DeliveryStatus.FAILED, next_attempt_at=None
    )


def _trim_log(webhook: Webhook) -> None:
    _give_up(webhook.deliveries.filter(created_at__lt=Now() - GIVE_UP_AFTER))
    ended = webhook.deliveries.exclude(status=DeliveryStatus.PENDING)
    ended.filter(pk__in=ended.order_by("-pk").values("pk")[ENDED_KEPT:]).delete()
