"""Putting a detector to work: on a frame or a picture for a caller, ahead of annotators, and over a video."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from django.conf import settings

from labeling.catalog.models import Video
from labeling.catalog.selectors import live_projects, live_videos
from labeling.errors import Refusal
from labeling.jobs.claims import Claim, JobFailed
from models_registry.detectors import scans, selectors, suggestions
from models_registry.detectors.models import FoundTrack, Scan
from models_registry.detectors.suggestions import Found
from models_registry.versions.models import Version
from workers.boxes import overlap
from workers.detection.linking import Linker, Thing
from workers.tasks import frames
from workers.tasks.detectors import as_found, described, detector_of, given
from workers.tasks.runner import call, job
from workers.tasks.videos import index_of
from workers.video import UnreadablePicture, read_picture

# So few that more urgent work on the queue waits for seconds only.
FRAMES_A_JOB = 24
# An object that has kept to its place this well needs no further keyframe.
RESTING_OVERLAP = 0.85


def _detect(version: Version, video: Video, chosen: Sequence[int]) -> dict[int, list[Found]]:
    findings = detector_of(version).detect(frames.read(video, chosen, short_side=None))
    return {frame: as_found(each.detections) for frame, each in zip(chosen, findings, strict=True)}


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except UnreadablePicture as error:
        raise Refusal("bad_picture", str(error)) from error
    except JobFailed as error:
        raise Refusal("not_detected", str(error)) from error


@call
def detect_in_frame(version_id: int, video_id: int, frame: int) -> list[Found]:
    with _refusing():
        return _detect(selectors.versions().get(pk=version_id), Video.objects.get(pk=video_id), [frame])[
            frame
        ]


@call
def detect_in_picture(version_id: int, picture: bytes) -> list[Found]:
    with _refusing():
        pixels = read_picture(picture, max_pixels=settings.VA_MAX_PICTURE_PIXELS)
        [findings] = detector_of(selectors.versions().get(pk=version_id)).detect([pixels])
    return as_found(findings.detections)


@job(suggestions.SUGGEST)
def suggest_boxes(claim: Claim) -> None:
    with claim.scope():
        project = live_projects().filter(pk=claim.job.project_id or 0).first()
        version = selectors.suggesting_detector(project.pk) if project else None
        due = suggestions.due(version, FRAMES_A_JOB) if version else {}
        videos = live_videos().in_bulk(due)
    for video in videos.values():
        assert version
        found = _detect(version, video, sorted(due[video.pk]))
        with claim.saving():
            suggestions.store(version=version, video_id=video.pk, found=found)
    with claim.finishing():
        if project:
            suggestions.suggest_soon(project.pk)


def _extend(sightings: list[list[float]], sighting: list[float]) -> None:
    boxes = np.array([*sightings[-2:], sighting])[:, 1:]
    if len(boxes) > 2 and overlap(boxes[0], boxes[1:]).min() >= RESTING_OVERLAP:
        sightings.pop()
    sightings.append(sighting)


def _follow(claim: Claim, scan: Scan) -> list[FoundTrack]:
    """Moves the scan on by one segment, and gives the objects that have left."""
    video, detector = scan.video, detector_of(scan.version)
    index, linker = index_of(video), Linker.from_json(scan.linker) if scan.linker else Linker()
    ended: list[Thing] = []
    for done in range(FRAMES_A_JOB):
        frame, time_s = scan.next_frame, index.seconds(scan.next_frame)
        [findings] = detector.detect(frames.read(video, [frame], short_side=None))
        size = index.display.width, index.display.height
        step = linker.step(time_s, findings.detections, size=size, frame=frame)
        # Weakest first, so that the strongest of an object's detections stays.
        for thing, seen in dict(zip(step.objects[::-1], findings.detections[::-1], strict=True)).items():
            if thing is not None:
                x, y, width, height = described(seen)["box"]
                _extend(scan.in_view.setdefault(str(thing), []), [frame, x, y, max(width, 1), max(height, 1)])
        ended += step.ended
        # Frames can share a time, and the linker needs it to rise.
        wait_s = min(scan.interval_s, linker.interval_s)
        later = int(index.times.searchsorted(time_s, "right"))
        scan.next_frame = min(max(later, index.frame_at(time_s + wait_s)), index.frame_count)
        claim.report(done / FRAMES_A_JOB)
        if scan.next_frame == index.frame_count:
            ended += linker.finish().ended
            break
    tracks = [
        FoundTrack(
            scan=scan,
            object_class_id=int(thing.name),
            attributes=given(thing.attributes),
            sightings=scan.in_view[str(thing.id)],
            best_frame=thing.best.frame,
            score=thing.best.score,
        )
        for thing in ended
    ]
    scan.in_view = {key: scan.in_view[key] for key in (str(trail.id) for trail in linker.trails)}
    scan.linker = linker.to_json()
    return tracks


@job(scans.SCAN)
def scan_video(claim: Claim, scan: int) -> None:
    with claim.scope():
        found = scans.live_scans().filter(pk=scan, project__deleted_at=None).first()
    if found is None:
        raise JobFailed("Its video or its project was deleted.")
    ended = _follow(claim, found)
    with claim.finishing():
        scans.save_segment(scan=found, ended=ended)
