from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "labeling.exchange"

    def ready(self) -> None:
        from labeling.exchange import buckets, imports, webhooks  # noqa: F401  (they subscribe to events)
