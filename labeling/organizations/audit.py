"""The audit log. An entry is written in the transaction of the change that it describes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from labeling.organizations.access import Access
from labeling.organizations.models import AuditEvent, User

_actor: ContextVar[Access | None] = ContextVar("actor", default=None)


@contextmanager
def acting_as(access: Access) -> Iterator[None]:
    token = _actor.set(access)
    try:
        yield
    finally:
        _actor.reset(token)


def actor() -> User | None:
    access = _actor.get()
    return access.user if access else None


def record(action: str, summary: str, *, project_id: int | None = None) -> None:
    access = _actor.get()
    AuditEvent.objects.create(
        actor=actor(),
        token_name=access.token.name if access and access.token else "",
        project_id=project_id,
        action=action,
        summary=summary,
    )
