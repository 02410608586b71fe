"""Finding the video or still, and the frame, that a file of boxes means."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from labeling.catalog.models import Video
from labeling.exchange.formats.dataset import Dataset, Source
from labeling.exchange.formats.names import FRAME_NAME, marked_stem, safe_stem, without_ending
from labeling.table_file import comparable

# What Roboflow appends to a name, and what is left of a video's ending in the names of its frames.
DECORATION = re.compile(r"_(jpe?g|png)\.rf\.[0-9a-f]+$")
VIDEO_ENDING = re.compile(r"[._](mp4|mov|avi|mkv|webm)$")
NUMBERED = re.compile(r"(?P<video>.*?)(?:(?<![a-z])(?P<word>frame|image|img|f)[ _.-]?)?(?P<number>\d{1,12})")
FRAME_FOLDERS = {"", "img1", "img", "images", "frames"}
LONGEST_NAME = 1000
SEVERAL = "The project has several videos or images of this name."


class NoMedia(Exception):
    """The message is shown to users."""


class Place(NamedTuple):
    video: Video
    frame: int | None = None  # of an image
    likeness: int = 0  # how much of a still's path agrees, if it was found by name


class Numbered(NamedTuple):
    """An image's name, read as a frame of a video."""

    video: str
    number: int
    first: int | None  # the first frame's number, where the style of the name tells
    ours: bool = False
    says_frame: bool = False
    bare: bool = False  # only its folders could name a video

    @property
    def frame(self) -> int:
        return self.number - (self.first or 0)


def _parts(name: str) -> list[str]:
    return comparable(without_ending(name[-LONGEST_NAME:])).casefold().replace("\\", "/").split("/")


def _numbered(name: str) -> Numbered | None:
    if ours := FRAME_NAME.fullmatch(
        without_ending(name[-LONGEST_NAME:]).replace("\\", "/").rpartition("/")[2]
    ):
        return Numbered(ours["stem"].casefold(), int(ours["frame"]), 0, ours=True, says_frame=True)
    *folders, stem = _parts(name)
    if not (found := NUMBERED.fullmatch(DECORATION.sub("", stem))):
        return None
    path = [*folders, VIDEO_ENDING.sub("", found["video"].rstrip(" _.#-"))]
    while path and path[-1] in FRAME_FOLDERS:
        path.pop()
    # CVAT writes frame_000000, and MOTChallenge 000001.
    first = 0 if re.fullmatch(r"frame_\d{6}", stem) else 1 if stem.isdigit() else None
    return Numbered(
        "/".join(path),
        int(found["number"]),
        first,
        says_frame=found["word"] == "frame",
        bare=not found["video"],
    )


def file_stems(videos: Sequence[Video]) -> dict[int, str]:
    """A different one for each of a project's videos, also where a file system ignores case."""
    taken = Counter(safe_stem(video.name).casefold() for video in videos)
    return {
        video.pk: safe_stem(video.name)
        if taken[safe_stem(video.name).casefold()] == 1
        else marked_stem(video.name, video.sha256 or str(video.pk))
        for video in videos
    }


class MediaFinder:
    def __init__(self, videos: Sequence[Video], *, chosen: Video | None, first_frame: int | None) -> None:
        self.chosen, self.first_frame = chosen, first_frame
        self.by_name: dict[str, list[Video]] = defaultdict(list)
        self.by_stem: dict[str, list[Video]] = defaultdict(list)
        self.by_folder: dict[str, list[Video]] = defaultdict(list)
        for video in videos:
            *folders, last = _parts(video.name)
            self.by_name[last].append(video)
            if folders and not video.still:
                self.by_folder[folders[-1]].append(video)
            self.by_stem[safe_stem(video.name).casefold()].append(video)
            self.by_stem[marked_stem(video.name, video.sha256 or str(video.pk)).casefold()].append(video)
        # A video's every frame asks for the same name.
        self.video_named = cache(self._video_named)
        self.by_hash = {video.sha256: video for video in videos}

    def find(self, dataset: Dataset, hashes: Mapping[str, str]) -> list[Place | NoMedia | None]:
        """A place for each source. None: it is one of the archive's images in `hashes`, and the project lacks it."""
        sources = dataset.sources
        numbered = self._counted([None if each.is_video else _numbered(each.name) for each in sources])
        subjects = {name.video if name else each.name for each, name in zip(sources, numbered, strict=True)}
        # The chosen video outranks the file's names, unless those tell several videos apart.
        only = self.chosen if len(subjects) == 1 else None
        places: list[Place | NoMedia | None] = []
        for source, name in zip(sources, numbered, strict=True):
            try:
                if source.is_video:
                    place: Place | None = Place(only or self._video(source))
                elif only and len(sources) == 1 and not _could_be_in(name, only):
                    dataset.note(f"The one image was taken to be the first frame of “{only.name}”.")
                    place = Place(only, 0)
                else:
                    place = self._image(source, name, only, hashes.get(source.image or ""))
                    if place and name and not (name.ours or place.video.still):
                        dataset.note(
                            f"The numbers in images' names were read as frames, counted from {name.first}."
                        )
                places.append(place)
            except NoMedia as cause:
                places.append(cause)
        return _one_image_a_frame(sources, places)

    def _counted(self, names: list[Numbered | None]) -> list[Numbered | None]:
        """Settles the number that each video's first frame has."""
        lowest: dict[str, int] = {}
        for name in filter(None, names):
            lowest[name.video] = min(name.number, lowest.get(name.video, name.number))

        def first(name: Numbered) -> int:
            if name.ours:
                return 0
            if self.first_frame is not None:
                return self.first_frame
            return (
                min(lowest[name.video], name.first)
                if name.first is not None
                else int(lowest[name.video] == 1)
            )

        return [name and name._replace(first=first(name)) for name in names]

    def _video(self, source: Source) -> Video:
        for name in filter(None, [source.name, *source.other_names]):
            if video := self.video_named(name):
                return video
        if self.chosen and not source.name:
            return self.chosen
        if not source.name:
            raise NoMedia("The file names no video. Choose the one that it is for.")
        raise NoMedia("The project has no video of this name. Upload it, or choose the video.")

    def _image(
        self, source: Source, name: Numbered | None, only: Video | None, sha256: str | None
    ) -> Place | None:
        if name and only:
            return Place(only, name.frame)
        if name and name.ours and (video := _single(self.by_stem, name.video)):
            return Place(video, name.frame)
        if sha256 and sha256 in self.by_hash:
            return Place(self.by_hash[sha256], 0)
        # An image that came along and differs is another picture, whatever it is called.
        if not sha256 and (found := self._named(source.name, still=True)):
            return found._replace(frame=0)
        if name:
            for each in filter(None, [name.video, *(source.other_names if name.bare else [])]):
                if (video := self.video_named(each)) and not video.still:
                    return Place(video, name.frame)
            if self.chosen and name.bare:
                return Place(self.chosen, name.frame)
        if sha256:
            return None
        raise NoMedia("The project has no image of this name, nor a video that it is a frame of.")

    def _video_named(self, name: str) -> Video | None:
        """By its own name, the name that an export gave it, or the folder that it is alone in."""
        # A name without an ending may still have a dot.
        if found := self._named(name, still=False) or self._named(f"{name}.mp4", still=False):
            return found.video
        return _single(self.by_stem, _parts(name)[-1]) or _single(self.by_folder, _parts(name)[-1])

    def _named(self, name: str, *, still: bool) -> Place | None:
        """The one whose path ends most like the name. An equal ending, and then equal case, settle a draw."""
        wanted = _parts(name)[::-1]

        def likeness(video: Video) -> tuple[int, bool, bool, bool]:
            held = _parts(video.name)[::-1]
            shared = sum(takewhile(bool, map(str.__eq__, wanted, held)))
            ending = name.rpartition(".")[2].lower() == video.name.rpartition(".")[2].lower()
            return shared, shared == len(held), ending, name.endswith(video.name)

        found = sorted(
            (each for each in self.by_name.get(wanted[0], []) if each.still == still), key=likeness
        )
        if len(found) > 1 and likeness(found[-1]) == likeness(found[-2]):
            raise NoMedia(SEVERAL)
        return Place(found[-1], likeness=likeness(found[-1])[0]) if found else None


def _single(index: Mapping[str, list[Video]], key: str) -> Video | None:
    found = index.get(key, [])
    if len(found) > 1:
        raise NoMedia(SEVERAL)
    return found[0] if found else None


def _could_be_in(name: Numbered | None, video: Video) -> bool:
    return name is not None and (name.says_frame or name.frame < (video.frame_count or 0))


def _one_image_a_frame(
    sources: list[Source], places: list[Place | NoMedia | None]
) -> list[Place | NoMedia | None]:
    """train/1.jpg and val/1.jpg are two pictures, so only the better match gets the project's 1.jpg."""
    best: dict[tuple[int, int | None], tuple[int, str]] = {}
    for source, place in zip(sources, places, strict=True):
        if (
            isinstance(place, Place)
            and place.likeness > best.get(spot := (place.video.pk, place.frame), (-1,))[0]
        ):
            best[spot] = place.likeness, source.name

    def loses(source: Source, place: Place) -> bool:
        same_file = source.image is not None and place.video.still
        return not (source.is_video or same_file) and best[place.video.pk, place.frame][1] != source.name

    taken = NoMedia("Another of the file's images was matched to the same frame.")
    return [
        taken if isinstance(place, Place) and loses(source, place) else place
        for source, place in zip(sources, places, strict=True)
    ]
