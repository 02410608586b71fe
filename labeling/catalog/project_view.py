"""Views of things that live in a project."""

from functools import cached_property
from typing import Any

from labeling.catalog.models import Project
from labeling.catalog.selectors import live_projects
from labeling.organizations.tenant_view import TenantView


class InProject(TenantView):
    """Fetching an object also finds its project, which must not be deleted, and checks the role there."""

    project: Project

    def project_of(self, found: Any) -> int:
        return found.pk if isinstance(found, Project) else found.project_id

    def authorize(self, found: Any) -> bool:
        project = found if isinstance(found, Project) else live_projects().filter(pk=found.project_id).first()
        if project is None:
            return False
        self.project = project
        return super().authorize(found)


class Under(InProject):
    """For a route below its parent's path, such as projects/{id}/videos/. The parent is checked first."""

    parents: Any = live_projects()

    @cached_property
    def parent(self) -> Any:
        return self.fetch(self.parents.all())

    def initial(self, *args: Any, **kwargs: Any) -> None:
        super().initial(*args, **kwargs)
        self.parent  # noqa: B018


class ListUnder(Under):
    """Narrows `queryset` to the rows whose `parent_field` is the parent's `parent_key`."""

    parent_field = "project"
    parent_key = "pk"

    def get_queryset(self) -> Any:
        if getattr(self, "swagger_fake_view", False):
            return super().get_queryset()
        return super().get_queryset().filter(**{self.parent_field: getattr(self.parent, self.parent_key)})
