"""What each organization uses, and the limits that the operator has set. The app that holds a thing counts it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.db import connection

from labeling.errors import Conflict
from labeling.organizations import audit
from labeling.organizations.models import Organization
from labeling.organizations.tenancy import current_organization


class OverQuota(Conflict):
    pass


@dataclass(frozen=True)
class Meter:
    name: str  # its key in VA_QUOTAS
    unit: str  # follows a number in a sentence
    measure: Callable[[], float]  # for the organization in scope


_meters: dict[str, Meter] = {}


def meter(name: str, unit: str) -> Callable[[Callable[[], float]], Meter]:
    return lambda measure: _meters.setdefault(name, Meter(name, unit, measure))


def limits() -> dict[str, float | None]:
    """The organization's own limits, or else the server's. None: no limit."""
    own = Organization.objects.values_list("quotas", flat=True).get(pk=current_organization() or 0)
    return settings.VA_QUOTAS | own


def usage() -> list[dict[str, object]]:
    return [
        {"name": name, "used": _meters[name].measure(), "limit": limit} for name, limit in limits().items()
    ]


def require(*meters: Meter, adding: float = 0) -> None:
    """Raise OverQuota if the organization, with what this transaction has written, is past a limit.

    With no meter named, all are checked. Call it after the writes: it takes a lock until the transaction ends,
    so that of two transactions that fit only one at a time, the second sees the first.
    """
    allowed = limits()
    for each in meters or _meters.values():
        if (limit := allowed[each.name]) is None:
            continue
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('quotas'), %s)", [current_organization()])
        if (needed := each.measure() + adding) > limit:
            raise OverQuota(
                "over_quota",
                f"This would bring the organization to {_number(needed)} {each.unit}; its quota is "
                f"{_number(limit)}. Delete what you no longer need, or ask the server's operator for more.",
            )


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def set_limits(*, changes: dict[str, str]) -> None:
    """Each value is a number, "none" or "default". Raises ValueError, naming the cause, for anything else."""
    organization = Organization.objects.select_for_update(no_key=True).get(pk=current_organization() or 0)
    for name, value in changes.items():
        if name not in settings.VA_QUOTAS:
            raise ValueError(f"There is no quota “{name}”. The quotas are {', '.join(settings.VA_QUOTAS)}.")
        if value == "default":
            organization.quotas.pop(name, None)
        else:
            organization.quotas[name] = None if value == "none" else _limit(name, value)
        audit.record("organization.quota", f"The operator set the quota of {name} to {value}")
    organization.save(update_fields=["quotas"])


def _limit(name: str, value: str) -> float:
    refusal = ValueError(f"Give {name} a number from 0 up, “none” or “default”, not “{value}”.")
    try:
        limit = float(value)
    except ValueError:
        raise refusal from None
    if not 0 <= limit < math.inf:
        raise refusal
    return int(limit) if limit.is_integer() else limit
