"""What footage counts against an organization's quotas. Deleting frees it at once, and restoring needs room."""

from datetime import timedelta

from django.db.models import BigIntegerField, F, Func, QuerySet, Sum
from django.db.models.functions import Now

from labeling import storage
from labeling.catalog.models import Purpose, Upload, Video
from labeling.catalog.selectors import live_projects, live_videos
from labeling.organizations.quotas import meter

# An unfinished upload holds its room for as long as its first URLs work.
RESERVED_FOR = timedelta(seconds=storage.URL_LIFETIME_S)


def _videos() -> QuerySet[Video]:
    return live_videos().filter(project__deleted_at=None)


@meter("bytes", "bytes of footage")
def stored_bytes() -> float:
    arriving = Upload.objects.filter(
        purpose=Purpose.VIDEO, complete=False, created_at__gt=Now() - RESERVED_FOR, project__deleted_at=None
    )
    size = Func(F("size"), function="SUM", output_field=BigIntegerField())
    # One statement, so that an upload that completes meanwhile is counted exactly once.
    both = _videos().values_list(size).union(arriving.values_list(size), all=True)
    return sum(total or 0 for (total,) in both)


@meter("hours", "hours of video")
def hours() -> float:
    return _videos().filter(still=False).aggregate(total=Sum("duration_s", default=0))["total"] / 3600


@meter("clips", "clips")
def clips() -> float:
    """Read from the projects' rows alone, since this is asked for every segment."""
    removed = Func(F("removed"), function="bit_count", output_field=BigIntegerField())
    return live_projects().aggregate(total=Sum(F("next_ordinal") - removed, default=0))["total"]
