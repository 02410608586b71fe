from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "labeling.catalog"

    def ready(self) -> None:
        from labeling.catalog import deletion, ingest  # noqa: F401  (subscribe to events)
