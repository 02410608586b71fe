from django.apps import AppConfig


class DetectorsConfig(AppConfig):
    name = "models_registry.detectors"

    def ready(self) -> None:
        from models_registry.detectors import retraining, scans, suggestions  # noqa: F401  (subscribe to events)
