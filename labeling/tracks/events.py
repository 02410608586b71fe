"""Events marked by hand, and those of a file, each placed in the videos that show it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta, tzinfo
from typing import Any, BinaryIO

from labeling.catalog import recording
from labeling.catalog.frames import check_frames
from labeling.catalog.models import Project, Video
from labeling.catalog.selectors import live_videos
from labeling.errors import Refusal
from labeling.organizations import audit
from labeling.organizations.models import User
from labeling.table_file import BadFile, comparable
from labeling.tracks.event_file import Row, Times, read_events
from labeling.tracks.models import Event

SKIPS_NAMED = 1000
DAY = timedelta(days=1)
Place = tuple[Video, float, float]


class Unplaced(Exception):
    """The message is shown to users."""


def mark(*, video: Video, author: User, start_s: float, end_s: float | None = None, name: str = "") -> Event:
    check_frames(video, [])
    end_s, duration_s = start_s if end_s is None else end_s, video.duration_s or 0
    if not start_s <= min(end_s, duration_s):
        raise Refusal("bad_time", f"An event starts before its end, and within the video's {duration_s:g} s.")
    return Event.objects.get_or_create(
        video=video,
        start_s=start_s,
        end_s=min(end_s, duration_s),
        name=name,
        defaults={"project_id": video.project_id, "author": author},
    )[0]


class Recordings:
    """Some videos, by the time at which they were recorded."""

    def __init__(self, videos: Sequence[Video]) -> None:
        self.videos = videos
        self.longest = timedelta(seconds=max(video.duration_s or 0 for video in videos))
        self.by_zone: dict[tzinfo, list[tuple[datetime, Video]]] = defaultdict(list)
        for start, _, video in sorted((v.recorded_at, v.pk, v) for v in videos if v.recorded_at):
            self.by_zone[recording.zone(video.time_zone)].append((start, video))

    def at_offset(self, row: Row) -> list[Place]:
        start_s, end_s = row.start.offset_s, (row.end or row.start).offset_s
        if start_s is None or end_s is None or end_s < start_s:
            raise Unplaced("Its start and end are not two offsets in order.")
        if len(self.videos) > 1:
            raise Unplaced("An offset needs one video. Name it in a video column, or choose it.")
        if start_s > (duration_s := self.videos[0].duration_s or 0):
            raise Unplaced(f"It starts at {start_s:g} s, and the video ends at {duration_s:g} s.")
        return [(self.videos[0], start_s, min(end_s, duration_s))]

    def at_clock(self, row: Row) -> list[Place]:
        start, end = row.start.clock, (row.end or row.start).clock
        if start is None or end is None:
            raise Unplaced("Its start and end are not two clock times.")
        try:
            found = {day: list(places) for day, places in self._by_day(start, end) if places}
        except (ValueError, OverflowError) as error:
            raise Unplaced(str(error)) from None
        if len(found) > 1 and isinstance(start, time):
            raise Unplaced("Videos of several days show that time. Add the date.")
        if not found:
            raise Unplaced("No video was recorded at that time. Check the videos' starts and time zones.")
        return [place for places in found.values() for place in places]

    def _by_day(self, start: datetime | time, end: datetime | time) -> Iterator[tuple[Any, list[Place]]]:
        for zone, videos in self.by_zone.items():
            if isinstance(start, datetime):
                starts = [start]
            else:
                days = {(at + step * DAY).astimezone(zone).date() for at, _ in videos for step in range(3)}
                starts = [datetime.combine(day, start) for day in days]
            for first in starts:
                last = end if isinstance(end, datetime) else datetime.combine(first, end, first.tzinfo)
                last += DAY * (isinstance(end, time) and last < first)
                yield (
                    (zone, first),
                    self._between(videos, *(recording.in_zone(t, zone) for t in (first, last))),
                )

    def _between(self, videos: list[tuple[datetime, Video]], first: datetime, last: datetime) -> list[Place]:
        if last < first:
            raise Unplaced("It ends before it starts.")
        low = bisect_left(videos, first - self.longest, key=lambda each: each[0])
        spans = (
            (video, (first - start).total_seconds(), (last - start).total_seconds(), video.duration_s or 0)
            for start, video in videos[low : bisect_right(videos, last, key=lambda each: each[0])]
        )
        return [(video, max(0, a), min(b, length)) for video, a, b, length in spans if a < length]


def import_file(
    *,
    project: Project,
    author: User,
    file: BinaryIO,
    encoding: str,
    video: int | None,
    times: str | None,
    date_order: str | None,
) -> dict[str, Any]:
    videos = list(live_videos().filter(project=project, frame_count__isnull=False))
    named: dict[str, list[Video]] = defaultdict(list)
    for each in videos:
        for name in {comparable(each.name), comparable(each.name.rpartition("/")[2])}:
            named[name].append(each)
    named[""] = [each for each in videos if video in (None, each.pk)]
    if not named[""]:
        raise Refusal("unknown_video", "This project has no such video, or its frames are not indexed yet.")
    recordings = {name: Recordings(each) for name, each in named.items()}
    try:
        rows = read_events(file, encoding=encoding, date_order=date_order)
    except BadFile as error:
        raise Refusal("bad_file", str(error)) from None

    placed = {
        way: [_place(row, recordings, way) for row in rows] for way in ([times] if times else Times.values)
    }
    gains = [
        way
        for way, outcomes in placed.items()
        if any(
            isinstance(found, list) and None not in row.start
            for row, found in zip(rows, outcomes, strict=True)
        )
    ]
    if len(gains) > 1:
        raise Refusal(
            "bad_file", "The file's times fit both as offsets and as clock times. Choose which they are."
        )
    events, skips = [], []
    for row, found in zip(rows, placed[gains[0] if gains else next(iter(placed))], strict=True):
        if isinstance(found, str):
            skips.append({"name": f"Line {row.line}", "message": found})
        else:
            events += [
                Event(project=project, video=each, start_s=a, end_s=b, name=row.name, author=author)
                for each, a, b in found
            ]
    Event.objects.bulk_create(events, ignore_conflicts=True, batch_size=2000)
    audit.record(
        "events.imported", f"Imported {len(events)} events, {len(skips)} skipped", project_id=project.pk
    )
    return {"events": len(events), "skipped": len(skips), "skips": skips[:SKIPS_NAMED]}


def _place(row: Row, recordings: dict[str, Recordings], way: str) -> list[Place] | str:
    """Where the event is, or why it is nowhere. `way` decides only for a time that can mean both."""
    if not (among := recordings.get(comparable(row.video))):
        return f"This project has no video named “{row.video[:200]}”."
    by_clock = row.start.offset_s is None or (way == Times.CLOCK and row.start.clock is not None)
    try:
        return among.at_clock(row) if by_clock else among.at_offset(row)
    except Unplaced as error:
        return str(error)
