"""The ids that tie log lines together. A request's id goes with the jobs and calls that it starts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Any

_ids: ContextVar[Mapping[str, Any]] = ContextVar("ids", default=MappingProxyType({}))


def ids() -> Mapping[str, Any]:
    return _ids.get()


def request_id() -> str:
    return ids().get("request_id", "")


@contextmanager
def traced(**named: Any) -> Iterator[None]:
    token = _ids.set(named)
    try:
        yield
    finally:
        _ids.reset(token)
