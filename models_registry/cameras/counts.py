"""Objects counted over time. Minutes are kept for two days, and quarter hours for good."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo
from typing import Any

from django.db.models import TextChoices
from django.db.models.functions import Now

from models_registry.cameras.models import Camera, Count, Watch

# Every time zone's hours begin on a quarter hour.
MINUTE, QUARTER = 1, 15
MINUTES_KEPT = timedelta(days=2)
MAX_BUCKETS = 1500


class Bucket(TextChoices):
    MINUTE = "minute"
    HOUR = "hour"
    DAY = "day"


LENGTHS = {
    Bucket.MINUTE: timedelta(minutes=1),
    Bucket.HOUR: timedelta(hours=1),
    Bucket.DAY: timedelta(days=1),
}


def add(*, watch: Watch, objects: Sequence[tuple[int, datetime]]) -> None:
    """Each object is a class and a time in UTC. The caller has locked the watch, and saves it."""
    camera = watch.camera
    watch.totals = Counter(watch.totals) + Counter(str(object_class) for object_class, _ in objects)
    added = Counter(
        (
            object_class,
            minutes,
            time.replace(minute=time.minute // minutes * minutes, second=0, microsecond=0),
        )
        for object_class, time in objects
        for minutes in (MINUTE, QUARTER)
    )
    if not added:
        return
    held = camera.counts.filter(minutes__in=[MINUTE, QUARTER], start__in={start for *_, start in added})
    before = {(row.object_class_id, row.minutes, row.start): row.count for row in held}
    Count.objects.bulk_create(
        [
            Count(
                camera=camera,
                object_class_id=key[0],
                minutes=key[1],
                start=key[2],
                count=before.get(key, 0) + more,
            )
            for key, more in added.items()
        ],
        update_conflicts=True,
        unique_fields=["camera", "minutes", "start", "object_class"],
        update_fields=["count"],
    )


def bucket_start(time: datetime, bucket: Bucket, zone: tzinfo) -> datetime:
    """With a fixed offset, since the two hours of a night in which the clocks go back would compare equal."""
    start = time.astimezone(zone).replace(second=0, microsecond=0)
    if bucket != Bucket.MINUTE:
        start = start.replace(minute=0)
    if bucket == Bucket.DAY:
        start = start.replace(hour=0, fold=0)
    return datetime.fromisoformat(start.isoformat())


def over_time(
    *, camera: Camera, bucket: Bucket, start: datetime, end: datetime, zone: tzinfo
) -> list[dict[str, Any]]:
    """The buckets that hold any object, from the one with `start` in it to `end`."""
    rows = camera.counts.filter(
        minutes=MINUTE if bucket == Bucket.MINUTE else QUARTER,
        start__gte=bucket_start(start, bucket, zone),
        start__lt=end,
        object_class__deleted_at=None,
    )
    sums = Counter[tuple[datetime, int]]()
    for time, object_class, count in rows.values_list("start", "object_class", "count"):
        sums[bucket_start(time, bucket, zone), object_class] += count
    return [{"start": key[0], "object_class": key[1], "count": sums[key]} for key in sorted(sums)]


def drop_old_minutes(*, camera: Camera) -> None:
    camera.counts.filter(minutes=MINUTE, start__lt=Now() - MINUTES_KEPT).delete()
