from django.apps import AppConfig


class DraftsConfig(AppConfig):
    name = "models_registry.drafts"

    def ready(self) -> None:
        from models_registry.drafts import feeds  # noqa: F401  (subscribe to events)
