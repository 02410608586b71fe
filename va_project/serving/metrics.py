"""Prometheus metrics: this web server's requests, and the whole installation's jobs. None names a tenant."""

import os
from collections.abc import Iterator
from itertools import accumulate

from django.db.models import Count, Min
from django.db.models.functions import Now
from django.utils import timezone
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from labeling.jobs import claims, presence, statistics
from labeling.jobs.models import Dispatch, Queue
from va_project.serving import readiness

_requests = Counter("va_http_requests", "Requests answered.", ["route", "method", "status"], registry=None)
_durations = Histogram(
    "va_http_request_seconds",
    "Time to the start of the reply.",
    ["route", "method"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60),
    registry=None,
)


def observe(*, route: str, method: str, status: int, seconds: float) -> None:
    _requests.labels(route, method, status).inc()
    _durations.labels(route, method).observe(seconds)


def _gauge(name: str, meaning: str, label: str, values: dict[str, float] | dict[str, bool]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


def _by_queue(name: str, meaning: str, values: dict[str, float]) -> Metric:
    return _gauge(name, meaning, "queue", {queue: values.get(queue, 0) for queue in Queue.values})


def _backlog() -> Iterator[Metric]:
    waiting = claims.due().values_list("queue").annotate(count=Count("*"), since=Min("due_at"))
    running = Dispatch.objects.filter(lease__isnull=False, due_at__gt=Now()).values_list("queue")
    yield _by_queue("va_jobs_waiting", "Jobs that are due.", {queue: count for queue, count, _ in waiting})
    yield _by_queue("va_jobs_running", "Jobs that a worker holds.", dict(running.annotate(count=Count("*"))))
    ages = {queue: max(0, (timezone.now() - since).total_seconds()) for queue, _, since in waiting}
    yield _by_queue("va_jobs_oldest_waiting_seconds", "The longest that a job has been due.", ages)


def _work_done() -> Iterator[Metric]:
    unserved = presence.unserved_queues()
    served: dict[str, float] = {queue: queue not in unserved for queue in Queue.values}
    yield _by_queue("va_worker_present", "1 if the queue has a worker that is ready.", served)
    totals = statistics.totals()
    attempts = CounterMetricFamily("va_job_attempts", "Attempts ended.", labels=["queue", "kind", "outcome"])
    for labels, count in totals.attempts.items():
        attempts.add_metric(labels, count)
    yield attempts
    durations = HistogramMetricFamily("va_job_seconds", "How long attempts ran.", labels=["queue"])
    bounds = [floatToGoString(bound) for bound in statistics.UPPER_BOUNDS_S]
    for queue in Queue.values:
        counts = accumulate(totals.within[queue, n] for n in range(len(bounds)))
        buckets = list(zip(bounds, counts, strict=True))
        durations.add_metric([queue], buckets, totals.milliseconds[(queue,)] / 1000)
    yield durations


class _Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        """What a service that is down would have told is left out."""
        up = readiness.states()
        yield _gauge("va_ready", "1 if this readiness check passes.", "check", up)
        if up["database"] and up["migrations"]:
            yield from _backlog()
        if up["redis"]:
            yield from _work_done()


def render() -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(_requests)
        registry.register(_durations)
    registry.register(_Installation())
    return generate_latest(registry)
