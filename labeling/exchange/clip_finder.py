"""Finding the clip that a row of a file means."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from labeling.catalog.models import Clip, Video
from labeling.catalog.selectors import live_videos
from labeling.exchange.label_file import Row
from labeling.table_file import comparable

# A start that was rounded down must not fall into the clip before. Less than a frame at 50 a second.
ROUNDING_S = 0.015
IDS_A_QUERY = 10_000


class NoClip(Exception):
    """The message is shown to users."""


class Span(NamedTuple):
    start_s: float
    end_s: float
    clip_id: int


def spellings(typed: Iterable[str], present: Collection[str]) -> dict[str, str]:
    """The name that each spelling means: one that is present, in any case, or else the first lookalike."""
    known = {comparable(name).casefold(): name for name in present}
    names: dict[str, str] = {}
    new: dict[str, str] = {}
    for each in dict.fromkeys(typed):
        alike = comparable(each)
        names[each] = each if each in present else known.get(alike.casefold()) or new.setdefault(alike, each)
    return names


class ClipFinder:
    """Loads only the videos that the rows name, directly or by a clip."""

    def __init__(self, *, project_id: int, rows: list[Row], default_video: Video | None) -> None:
        self.default_video = default_video
        self.videos: dict[str, list[int]] = defaultdict(list)
        self.lookalikes: dict[str, list[int]] = defaultdict(list)
        live = live_videos().filter(project=project_id)
        for pk, name in live.values_list("pk", "name").iterator():
            self.videos[name].append(pk)
            self.lookalikes[comparable(name)].append(pk)
        clips = Clip.objects.filter(project=project_id, video__deleted_at=None)

        self.video_of: dict[int, int] = {}
        ids = list({row.clip_id for row in rows if row.clip_id})
        for at in range(0, len(ids), IDS_A_QUERY):
            self.video_of.update(
                clips.filter(pk__in=ids[at : at + IDS_A_QUERY]).values_list("pk", "video_id")
            )

        self.spans: dict[int, list[Span]] = defaultdict(list)
        ids = list({pk for name in {row.video for row in rows} for pk in self._videos_named(name)})
        for at in range(0, len(ids), IDS_A_QUERY):
            found = clips.filter(video__in=ids[at : at + IDS_A_QUERY]).order_by("start_s", "pk")
            for video, *span in found.values_list("video_id", "start_s", "end_s", "pk").iterator():
                self.spans[video].append(Span(*span))  # type: ignore[arg-type]
        self.longest_s = {pk: max(s.end_s - s.start_s for s in spans) for pk, spans in self.spans.items()}

    def _videos_named(self, name: str) -> list[int]:
        if name:
            return self.videos.get(name) or self.lookalikes.get(comparable(name), [])
        return [self.default_video.pk] if self.default_video else []

    def find(self, row: Row) -> int:
        """A video and time outrank an id, which may come from another project or server."""
        videos, id_is_in = self._videos_named(row.video), self.video_of.get(row.clip_id or 0)
        if not (row.video or videos):
            if row.clip_id is None:
                raise NoClip("It names neither a clip nor a video.")
            if id_is_in is None:
                raise NoClip(f"This project has no clip {row.clip_id}.")
            return row.clip_id
        name = row.video[:200] or (self.default_video.name if self.default_video else "")
        if row.clip_id and id_is_in in videos:
            if row.start_s is None:
                return row.clip_id
            videos = [id_is_in]
        if len(videos) != 1:
            raise NoClip(f"This project has {'several videos' if videos else 'no video'} named “{name}”.")
        spans = self.spans[videos[0]]
        if row.start_s is None:
            if len(spans) != 1:
                raise NoClip(f"It gives no time, and “{name}” has {len(spans)} clips.")
            return spans[0].clip_id
        start, end = row.start_s, row.end_s or row.start_s
        first = bisect_left(spans, start - self.longest_s.get(videos[0], 0), key=lambda span: span.start_s)
        near = spans[first : bisect_right(spans, end + ROUNDING_S, key=lambda span: span.start_s)]
        if end == start:
            if holding := [span for span in near if start < span.end_s]:
                return holding[-1].clip_id
            raise NoClip(f"“{name}” has no clip at {start:g} s.")
        if covering := [s for s in near if min(end, s.end_s) - max(start, s.start_s) > (end - start) / 2]:
            return min(covering, key=lambda s: abs(s.start_s - start) + abs(s.end_s - end)).clip_id
        raise NoClip(f"No one clip of “{name}” covers most of {start:g} to {end:g} s.")
