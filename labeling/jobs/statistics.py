"""How attempts at jobs ended and how long they took. Kept in Redis, since workers come and go."""

import bisect
import json
import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

import redis
from django.conf import settings

KEY = "job-statistics"
UPPER_BOUNDS_S = (0.1, 0.5, 2.0, 10.0, 30.0, 120.0, 600.0, 3600.0, math.inf)


@dataclass
class Totals:
    attempts: Counter[tuple[str, ...]] = field(default_factory=Counter)  # by queue, kind and outcome
    within: Counter[tuple[str, int]] = field(default_factory=Counter)  # by queue and index of upper bound
    milliseconds: Counter[tuple[str]] = field(default_factory=Counter)  # by queue


@cache
def client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2)


def record(*, queue: str, kind: str, outcome: str, seconds: float) -> None:
    """No job depends on this, so it is skipped while Redis is down."""
    with suppress(redis.RedisError), client().pipeline() as pipeline:
        pipeline.hincrby(KEY, json.dumps(["attempts", queue, kind, outcome]), 1)
        pipeline.hincrby(KEY, json.dumps(["within", queue, bisect.bisect_left(UPPER_BOUNDS_S, seconds)]), 1)
        pipeline.hincrby(KEY, json.dumps(["milliseconds", queue]), round(1000 * seconds))
        pipeline.execute()


def totals() -> Totals:
    found = Totals()
    for name, count in client().hscan_iter(KEY):
        counter, *labels = json.loads(name)
        getattr(found, counter)[tuple(labels)] = int(count)
    return found
