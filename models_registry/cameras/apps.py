from django.apps import AppConfig


class CamerasConfig(AppConfig):
    name = "models_registry.cameras"

    def ready(self) -> None:
        from models_registry.cameras import alerts, services  # noqa: F401  (subscribe to events)
