"""When footage was recorded, by the clock on the wall beside the camera."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from labeling.catalog.models import Video
from labeling.organizations import audit

OFFSET = re.compile(r"[+-](0\d|1[0-4]):[0-5]\d")
YEARS = range(1900, 2200)
_zone_names = cache(available_timezones)


def zone(name: str) -> tzinfo:
    """Raises ValueError unless given a name such as Europe/Berlin or an offset such as +02:00."""
    if OFFSET.fullmatch(name):
        return datetime.strptime(name, "%z").tzinfo or UTC
    if name not in _zone_names():
        raise ValueError(f"“{name}” is not a time zone. Give one such as Europe/Berlin or +02:00.")
    return ZoneInfo(name)


def in_zone(moment: datetime, where: tzinfo) -> datetime:
    """Reads a time that has no offset by that zone's clock. Raises ValueError if it is none or two moments there."""
    if moment.year not in YEARS:
        raise ValueError(f"The year {moment.year} is not between {YEARS[0]} and {YEARS[-1]}.")
    if moment.tzinfo is None and where.utcoffset(moment) != where.utcoffset(moment.replace(fold=1)):
        raise ValueError(
            f"The clocks changed around {moment} in {where}. Add its offset, as in {moment}+01:00."
        )
    return moment.replace(tzinfo=moment.tzinfo or where).astimezone(UTC)


def clock_time(video: Video, time_s: float) -> datetime | None:
    """A moment of the video in its own time zone, if its start is known."""
    if video.recorded_at is None:
        return None
    return (video.recorded_at.astimezone(UTC) + timedelta(seconds=time_s)).astimezone(zone(video.time_zone))


def set_recording(*, video: Video, recorded_at: datetime | None, time_zone: str) -> None:
    video.recorded_at, video.time_zone = recorded_at, time_zone
    video.save(update_fields=["recorded_at", "time_zone"])
    summary = f"Set the start of “{video.name}” to {clock_time(video, 0) or 'unknown'} ({time_zone})"
    audit.record("video.recording", summary, project_id=video.project_id)


def save_found(*, video_id: int, still: bool, start: datetime | None) -> None:
    """What the file says of its start never replaces what a person entered."""
    if still:
        Video.objects.filter(pk=video_id).update(still=True)
    if start and start.year in YEARS:
        offset = start.strftime("%z")
        name = f"{offset[:3]}:{offset[3:5]}" if start.utcoffset() else "UTC"
        Video.objects.filter(pk=video_id, recorded_at=None).update(
            recorded_at=start, time_zone=name if OFFSET.fullmatch(name) else "UTC"
        )
