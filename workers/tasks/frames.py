"""Frames and their times, for a person who is waiting."""

import contextvars
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from labeling import storage
from labeling.catalog import frames as catalog
from labeling.catalog.models import Video
from labeling.errors import Refusal
from labeling.jobs.claims import JobFailed
from workers import video as reading
from workers.tasks import videos
from workers.tasks.runner import call
from workers.tracking.footage import SHORT_SIDE, Footage
from workers.video.display import Picture
from workers.video.pictures import jpeg
from workers.video.reader import Reader, read_with

SHORT_SIDES = {catalog.Size.SMALL: 240, catalog.Size.EDITOR: 1080, catalog.Size.FULL: None}
QUALITY = 90
STORED_AT_ONCE = 4
READERS_KEPT = 3


class _IdleReaders:
    """Opening a long video reads its whole table of frames, and a reader that is kept goes on where it stopped."""

    def __init__(self) -> None:
        self._held: list[tuple[str, Reader]] = []
        self._lock = threading.Lock()

    def take(self, key: str) -> Reader | None:
        with self._lock:
            places = [place for place, (held, _) in enumerate(self._held) if held == key]
            return self._held.pop(places[-1])[1] if places else None

    def give(self, key: str, reader: Reader) -> None:
        with self._lock:
            self._held.append((key, reader))
            if len(self._held) > READERS_KEPT:
                self._held.pop(0)[1].__exit__()


_idle = _IdleReaders()


def read(video: Video, frames: Sequence[int], *, short_side: int | None) -> Iterator[Picture]:
    """As `read_frames`. A reader that has met an error is not used again."""
    index = videos.index_of(video)
    if (reader := _idle.take(video.source_key)) is None:
        with videos.opened(video) as source:
            reader = Reader(source, index)
    try:
        yield from read_with(reader, index, frames, short_side=short_side)
    except GeneratorExit:
        pass
    except reading.UnreadableVideo as error:
        raise JobFailed(str(error)) from error
    _idle.give(video.source_key, reader)


def footage_of(video: Video, changeovers: Sequence[int] = ()) -> Footage:
    index, pictures = videos.index_of(video), partial(read, video, short_side=SHORT_SIDE)
    return Footage(index.display.width, index.display.height, index.times[:-1], pictures, changeovers)


def store(folder: str, pictures: Iterable[tuple[str, Picture]]) -> None:
    """Encode and send pictures, each with its key below `folder`, while the next are decoded."""

    def put(key: str, picture: Picture) -> None:
        storage.put(key, jpeg(picture, quality=QUALITY), "image/jpeg")

    sending: deque[Future[None]] = deque()
    try:
        with ThreadPoolExecutor(STORED_AT_ONCE) as pool:
            for key, picture in pictures:
                sending.append(pool.submit(contextvars.copy_context().run, put, key, picture))
                if len(sending) > STORED_AT_ONCE:
                    sending.popleft().result()
            for each in sending:
                each.result()
    except JobFailed as error:
        raise Refusal("unreadable", str(error)) from error
    catalog.expire_later(folder)


@call
def cache_frames(video_id: int, frames: list[int], size: str, folder: str) -> list[float]:
    """Gives the frames' times."""
    keys = [catalog.picture_key(folder, size, frame) for frame in frames]
    pictures = read(Video.objects.get(pk=video_id), frames, short_side=SHORT_SIDES[catalog.Size(size)])
    store(folder, zip(keys, pictures, strict=True))
    return frame_times(video_id, frames)


@call
def frame_times(video_id: int, frames: list[int]) -> list[float]:
    return videos.index_of(Video.objects.get(pk=video_id)).times[frames].tolist()


@call
def frame_at(video_id: int, time_s: float) -> tuple[int, float]:
    index = videos.index_of(Video.objects.get(pk=video_id))
    return (frame := index.frame_at(time_s)), index.seconds(frame)
