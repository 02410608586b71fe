from django.apps import AppConfig


class TracksConfig(AppConfig):
    name = "labeling.tracks"

    def ready(self) -> None:
        from labeling.tracks import following, sampling, statements  # noqa: F401  (subscribe to events)
