"""Matching an upload's boxes and masks with the project's footage, and adding the images that it lacks."""

import hashlib
import io
from collections.abc import Callable
from functools import partial

from django.conf import settings

from labeling import storage
from labeling.catalog.models import Video
from labeling.catalog.recording import YEARS
from labeling.catalog.selectors import live_videos
from labeling.exchange.box_import import Arrival, save_boxes
from labeling.exchange.formats import placing, registry
from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import DEFAULT_CLASS, Dataset, Source
from labeling.exchange.imports import Destination, Outcome, stills_folder
from labeling.exchange.media_finder import LONGEST_NAME, MediaFinder, NoMedia, Place
from labeling.jobs.claims import Claim
from labeling.table_file import BadFile
from workers.tasks import videos
from workers.video.pictures import UnreadablePicture, read_picture
from workers.video.recorded import picture_start


def read_boxes(archive: Archive, format: str, into: Destination, claim: Claim) -> Callable[[], Outcome]:
    """The function that it gives saves the content, and is called in one transaction."""
    archive.on_progress = partial(claim.report, 0)
    dataset = registry.read(archive, format)
    if (count := sum(source.weight for source in dataset.sources)) > settings.VA_MAX_IMPORT_BOXES:
        raise BadFile(
            f"The file has {count:,} boxes or masks; the limit is {settings.VA_MAX_IMPORT_BOXES:,}. Split it."
        )
    hashes = {}
    wanted = {source.image for source in dataset.sources if source.image}
    for path in sorted(wanted):
        if archive.sizes[path] > settings.VA_MAX_PICTURE_BYTES:
            raise BadFile(
                f"{path} is past the limit of {settings.VA_MAX_PICTURE_BYTES:,} bytes for a picture."
            )
        hashes[path] = hashlib.sha256(archive.content(path)).hexdigest()
        claim.report(0.2 * len(hashes) / len(wanted))
    if wanted and (unused := len(archive.images) - len(wanted)):
        dataset.note(f"No annotation names {unused:,} of the images, which were not added.")
    with claim.scope():
        present = list(live_videos().filter(project=into.project))
    places = MediaFinder(present, chosen=into.video, first_frame=into.first_frame).find(dataset, hashes)

    stills: dict[str, Video] = {}
    arrivals: dict[int | str, Arrival] = {}
    for done, (source, place) in enumerate(zip(dataset.sources, places, strict=True)):
        claim.report(0.2 + 0.7 * done / len(places))
        try:
            if isinstance(place, NoMedia):
                raise place
            if place is None:
                sha256 = hashes[path := source.image or ""]
                if sha256 not in stills:
                    stills[sha256] = _stored_still(archive, path, sha256, into, claim)
                place = Place(stills[sha256], 0)
            video = place.video
            arrival = arrivals.setdefault(video.pk or video.source_key, Arrival(video))
            for track in source.tracks:
                if into.object_class and track.object_class == DEFAULT_CLASS:
                    track.object_class = into.object_class
            _fit(source, place.frame, arrival, dataset)
        except (NoMedia, UnreadablePicture) as cause:
            dataset.skip(source, str(cause), source.weight)
    for arrival in arrivals.values():
        arrival.tracks = list(placing.joined(arrival.tracks))
    return partial(save_boxes, dataset, list(arrivals.values()), into)


def _stored_still(archive: Archive, path: str, sha256: str, into: Destination, claim: Claim) -> Video:
    """Its row is not saved yet."""
    content = archive.content(path)
    height, width, _ = read_picture(content, max_pixels=settings.VA_MAX_PICTURE_PIXELS).shape
    taken = picture_start(io.BytesIO(content))
    key = stills_folder(claim.job) + sha256
    storage.put(key, content)
    return Video(
        project=into.project,
        name=path[-LONGEST_NAME:],
        source_key=key,
        size=len(content),
        sha256=sha256,
        still=True,
        width=width,
        height=height,
        frame_count=1,
        recorded_at=taken if taken and taken.year in YEARS else None,
    )


def _fit(source: Source, frame: int | None, arrival: Arrival, dataset: Dataset) -> None:
    video = arrival.video
    if not (video.width and video.height and video.frame_count):
        raise NoMedia(video.error or "Its footage has not been processed yet. Import again when it is ready.")
    if frame is not None and not 0 <= frame < video.frame_count:
        raise NoMedia(f"The image is not one of the video's {video.frame_count:,} frames.")
    times = videos.index_of(video).times if source.clock and not video.still else None
    tracks = placing.placed(
        source, placing.Target(video.width, video.height, video.frame_count, times), frame, dataset
    )
    for track in tracks:
        if video.still and track.identity is not None:
            dataset.note("A track cannot run through still images, so their boxes stand alone.")
            track.identity = None
        elif source.is_video and track.identity is not None:
            # Two files for one video each number their own tracks.
            track.identity = f"{id(source)} {track.identity}"
    arrival.tracks += tracks
    if frame is not None and source.has_boxes and (tracks or source.whole):
        (arrival.complete if tracks else arrival.empty).add(frame)
