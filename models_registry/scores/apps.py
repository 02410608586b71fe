from django.apps import AppConfig


class ScoresConfig(AppConfig):
    name = "models_registry.scores"

    def ready(self) -> None:
        from models_registry.scores import services  # noqa: F401  (subscribes to events)
