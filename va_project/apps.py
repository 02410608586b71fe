import logging

from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "va_project"

    def ready(self) -> None:
        from va_project.serving import preflight  # noqa: F401  (registers its check)

        logging.captureWarnings(True)
