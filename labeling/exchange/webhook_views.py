from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.catalog.project_view import InProject, ListUnder
from labeling.exchange import webhooks
from labeling.exchange.connection_serializers import DeliverySerializer, WebhookSerializer
from labeling.exchange.models import Delivery, Webhook
from labeling.organizations.models import Role


class WebhookRoutes(InProject):
    serializer_class = WebhookSerializer
    queryset = Webhook.objects.all()
    read_role = write_role = Role.OWNER


class WebhooksView(WebhookRoutes, ListUnder, generics.ListCreateAPIView):
    """A project's webhooks. The reply that makes one holds its secret, which is not shown again."""

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = webhooks.create_webhook(project=self.project, **serializer.validated_data)


class WebhookView(WebhookRoutes, generics.RetrieveUpdateDestroyAPIView):
    """A webhook. Switching it off ends its pending deliveries; deleting it removes its log too."""

    def perform_update(self, serializer: Any) -> None:
        webhooks.update_webhook(webhook=serializer.instance, **serializer.validated_data)

    def perform_destroy(self, instance: Webhook) -> None:
        webhooks.delete_webhook(webhook=instance)


class SecretView(WebhookRoutes):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Replace the secret. Every attempt from now on is signed with the new one."""
        webhook = self.get_object()
        webhooks.replace_secret(webhook=webhook)
        return Response(self.get_serializer(webhook).data)


def _queued(delivery: Delivery) -> Response:
    delivery.refresh_from_db()
    return Response(DeliverySerializer(delivery).data, status=202)


class PingView(WebhookRoutes):
    @extend_schema(request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, id: int) -> Response:
        """Send an event of the type "ping", to try the receiver."""
        return _queued(webhooks.ping(webhook=self.get_object()))


class DeliveryRoutes(InProject):
    serializer_class = DeliverySerializer
    queryset = Delivery.objects.all()
    read_role = write_role = Role.OWNER


class DeliveriesView(DeliveryRoutes, ListUnder, generics.ListAPIView):
    """A webhook's delivery log, newest first."""

    parents = Webhook.objects.all()
    parent_field = "webhook"
    filterset_fields = ["status"]


class RedeliverView(DeliveryRoutes):
    @extend_schema(request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, id: int) -> Response:
        """Send the same message again, as a new delivery."""
        return _queued(webhooks.redeliver(delivery=self.get_object()))
