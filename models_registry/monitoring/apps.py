from django.apps import AppConfig


class MonitoringConfig(AppConfig):
    name = "models_registry.monitoring"

    def ready(self) -> None:
        from models_registry.monitoring import classifiers, drift, queue  # noqa: F401  (subscribe to events)
