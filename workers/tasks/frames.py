"""Frames and their times, for a person who is waiting."""

import contextvars
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from labeling import storage
from labeling.catalog import frames as catalog
from labeling.catalog.models import Video
from labeling.errors import Refusal
from labeling.jobs.claims import JobFailed
from workers import video as reading
from workers.tasks import videos
from workers.tasks.memory import Latest
from workers.tasks.runner import call
from workers.video.display import Picture
from workers.video.pictures import jpeg

SHORT_SIDES = {catalog.Size.SMALL: 240, catalog.Size.EDITOR: 1080, catalog.Size.FULL: None}
QUALITY = 90
STORED_AT_ONCE = 4
# A 12-hour video's index takes about 45 MB.
_indexes = Latest[reading.FrameIndex](8)


def index_of(video: Video) -> reading.FrameIndex:
    return _indexes.get(video.pk, video.source_key, lambda: videos.index_of(video))


def read(video: Video, frames: Sequence[int], short_side: int | None) -> Iterator[Picture]:
    try:
        with videos.opened(video) as source:
            yield from reading.read_frames(source, index_of(video), frames, short_side=short_side)
    except JobFailed as error:
        raise Refusal("unreadable", str(error)) from error


def store(folder: str, pictures: Iterable[tuple[str, Picture]]) -> None:
    """Encode and send pictures, each with its key below `folder`, while the next are decoded."""

    def put(key: str, picture: Picture) -> None:
        storage.put(key, jpeg(picture, quality=QUALITY), "image/jpeg")

    sending: deque[Future[None]] = deque()
    with ThreadPoolExecutor(STORED_AT_ONCE) as pool:
        for key, picture in pictures:
            sending.append(pool.submit(contextvars.copy_context().run, put, key, picture))
            if len(sending) > STORED_AT_ONCE:
                sending.popleft().result()
        for each in sending:
            each.result()
    catalog.expire_later(folder)


@call
def cache_frames(video_id: int, frames: list[int], size: str, folder: str) -> list[float]:
    """Gives the frames' times."""
    keys = [catalog.picture_key(folder, size, frame) for frame in frames]
    pictures = read(Video.objects.get(pk=video_id), frames, SHORT_SIDES[catalog.Size(size)])
    store(folder, zip(keys, pictures, strict=True))
    return frame_times(video_id, frames)


@call
def frame_times(video_id: int, frames: list[int]) -> list[float]:
    return index_of(Video.objects.get(pk=video_id)).times[frames].tolist()


@call
def frame_at(video_id: int, time_s: float) -> tuple[int, float]:
    index = index_of(Video.objects.get(pk=video_id))
    return (frame := index.frame_at(time_s)), index.seconds(frame)
