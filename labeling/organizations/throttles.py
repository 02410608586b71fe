"""Rate limits, counted in Redis a minute at a time. While Redis is down nothing is limited."""

import hashlib
import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from redis.exceptions import RedisError
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from labeling.organizations.access import Access

WINDOW_S = 60


class Throttle(BaseThrottle):
    def allows(self, caller: str, limit: int) -> bool:
        key = f"rate:{caller}:{time.time() // WINDOW_S:.0f}"
        try:
            return cache.add(key, 1, 2 * WINDOW_S) or cache.incr(key) <= limit
        except RedisError:
            return True

    def wait(self) -> float:
        return WINDOW_S - time.time() % WINDOW_S


class CallerThrottle(Throttle):
    """Each token, and each member's browsers, have a limit of their own."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if not isinstance(access := request.auth, Access):
            return True
        own = access.token and access.token.requests_per_minute
        caller = f"token:{access.token.pk}" if access.token else f"member:{access.member.pk}"
        return self.allows(
            caller, min(own or settings.VA_REQUESTS_PER_MINUTE, settings.VA_REQUESTS_PER_MINUTE)
        )


class SignInThrottle(Throttle):
    """Bounds the attempts from one address: on one account, and at ten times that on all of them."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if request.method != "POST":
            return True
        email = str(request.data.get("email") if isinstance(request.data, dict) else "").strip().lower()
        account = hashlib.sha256(ascii([request.path, email]).encode()).hexdigest()
        address, limit = self.get_ident(request), settings.VA_SIGN_INS_PER_MINUTE
        return self.allows(f"{address}:{account}", limit) and self.allows(f"{address}", 10 * limit)
