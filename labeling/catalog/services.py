"""Making and changing projects."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import IntegrityError, transaction

from labeling.catalog import spaces
from labeling.catalog.models import Project, Space
from labeling.catalog.selectors import lock_project
from labeling.errors import Conflict
from labeling.events import project_changed
from labeling.organizations import audit
from labeling.organizations.models import Member


@contextmanager
def unique_name(kind: str, name: str) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise Conflict("name_taken", f"There is already a {kind} named “{name}”.") from None


def create_project(*, name: str, solo: bool = False, encoder: str | None = None, **more: int) -> Project:
    with unique_name("project", name):
        project = Project.objects.create(name=name, solo=solo, **more)
    project.space = Space.objects.create(project=project, encoder=encoder or settings.VA_ENCODERS[0])
    project.save(update_fields=["space"])
    audit.record("project.made", f"Made the {'solo ' * solo}project “{name}”", project_id=project.pk)
    return project


def update_project(
    *,
    project_id: int,
    name: str | None = None,
    solo: bool | None = None,
    encoder: str | None = None,
    retrain_after: int | None = None,
) -> None:
    project = lock_project(project_id)
    if name is not None and name != project.name:
        audit.record("project.renamed", f"Renamed “{project.name}” to “{name}”", project_id=project_id)
        with unique_name("project", name):
            Project.objects.filter(pk=project_id).update(name=name)
    if solo is not None and solo != project.solo:
        Project.objects.filter(pk=project_id).update(solo=solo)
        change = "Switched to solo: labels need no sign-off" if solo else "Made sign-off required"
        audit.record("project.solo", f"{change} in “{project.name}”", project_id=project_id)
    if retrain_after is not None and retrain_after != project.retrain_after:
        Project.objects.filter(pk=project_id).update(retrain_after=retrain_after)
        summary = f"Set “{project.name}” to retrain after {retrain_after} corrections"
        audit.record("project.retraining", summary, project_id=project_id)
    if encoder is not None:
        spaces.choose_encoder(project=project, encoder=encoder)
    project_changed.send(Project, project=project)


def set_project_role(*, project: Project, member: Member, role: str | None) -> None:
    """Give a member another role in one project, or with None their role in the organization again."""
    member.refresh_from_db(from_queryset=Member.objects.select_for_update(no_key=True))
    member.project_roles.pop(str(project.pk), None)
    if role:
        member.project_roles[str(project.pk)] = role
    member.save(update_fields=["project_roles"])
    summary = f"Made {member.user.email} {role or member.role} in “{project.name}”"
    audit.record("member.project_role", summary, project_id=project.pk)
