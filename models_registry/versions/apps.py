from django.apps import AppConfig


class VersionsConfig(AppConfig):
    name = "models_registry.versions"

    def ready(self) -> None:
        from models_registry.versions import classifiers  # noqa: F401  (subscribes to events)
