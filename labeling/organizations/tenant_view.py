"""The view that every route inside an organization is built on."""

from contextlib import ExitStack
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from labeling.organizations import audit
from labeling.organizations.access import Access
from labeling.organizations.models import Role
from labeling.organizations.tenancy import scope

M = TypeVar("M", bound=Model)


class TenantView(GenericAPIView):
    """Runs the whole request in one transaction, scoped to the caller's organization."""

    # Needed for any request at all.
    organization_role: str = Role.GUEST
    # Needed on the object that `fetch` finds.
    read_role: str = Role.VIEWER
    write_role: str = Role.ANNOTATOR
    access: Access
    http_method_names = ["get", "post", "patch", "delete", "head"]

    def dispatch(self, *args: Any, **kwargs: Any) -> Any:
        with ExitStack() as self._transaction:
            return super().dispatch(*args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if not isinstance(request.auth, Access):
            raise PermissionDenied("You are not a member of any organization.", "no_organization")
        self.access = request.auth
        self.access.require(self.organization_role)
        self._transaction.enter_context(scope(self.access.member.organization_id))
        self._transaction.enter_context(audit.acting_as(self.access))

    @property
    def needed_role(self) -> str:
        return self.read_role if self.request.method in SAFE_METHODS else self.write_role

    def fetch(self, queryset: QuerySet[M]) -> M:
        """The object that the path's id names, if the caller may use it this way."""
        found = queryset.filter(pk=self.kwargs["id"]).first()
        if found is None or not self.authorize(found):
            raise NotFound(f"There is no such {queryset.model._meta.verbose_name}.")
        return found

    def authorize(self, found: Any) -> bool:
        """False if the caller may not know of the object. Raises if they may, but lack the role."""
        project_id = self.project_of(found)
        if project_id and self.access.role_in(project_id) == Role.GUEST:
            return False
        self.access.require(self.needed_role, project_id)
        return True

    def project_of(self, found: Any) -> int | None:
        return None

    def get_object(self) -> Any:
        return self.fetch(self.get_queryset())
