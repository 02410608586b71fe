"""Training a version of a project's detector, and writing its report."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import groupby
from typing import Any

from labeling import storage
from labeling.catalog.models import Video
from labeling.jobs.claims import Claim, JobFailed
from models_registry.detectors import selectors, training
from models_registry.versions.models import Version
from workers import detection
from workers.tasks import frames
from workers.tasks.detectors import NOT_SET, described, detector_of, given
from workers.tasks.runner import job
from workers.tasks.videos import index_of
from workers.video.display import Picture

MAX_MISTAKES = 120
# In place of a video's id.
DATED_STILLS, UNDATED_STILLS = -1, -2
# Of the progress; comparing with the live version takes the rest.
TRAINING_SHARE = 0.9


class Lessons:
    """The frames that a version learns from, in the algorithm's terms."""

    def __init__(self, version: Version) -> None:
        learned = training.learned_frames(version)
        self.places = list(learned)
        self._videos = Video.objects.in_bulk({video for video, _ in learned})
        learnable = {each["id"]: each["attributes"] for each in version.settings["classes"]}
        used = {
            (object_class, name)
            for boxes in learned.values()
            for object_class, placed in boxes
            for name in given(placed.attributes)
        }
        self._labels = [
            [
                detection.Label(
                    placed.box,
                    str(object_class),
                    {
                        name: placed.attributes.get(name, NOT_SET)
                        for name in learnable[object_class]
                        if (object_class, name) in used
                    },
                )
                for object_class, placed in boxes
            ]
            for boxes in learned.values()
        ]

    def examples(self) -> list[detection.Example]:
        return [
            detection.Example(*self._moment(self._videos[video], frame), labels)
            for (video, frame), labels in zip(self.places, self._labels, strict=True)
        ]

    def _moment(self, video: Video, frame: int) -> tuple[int, float]:
        if not video.still:
            return video.pk, index_of(video).seconds(frame)
        # Stills taken moments apart are alike, so they too are held out by stretches: of time, or else of upload.
        if video.recorded_at:
            return DATED_STILLS, video.recorded_at.timestamp()
        return UNDATED_STILLS, 60.0 * video.pk

    def read(self, indices: Sequence[int]) -> Iterator[Picture]:
        for video, places in groupby((self.places[n] for n in indices), lambda place: place[0]):
            try:
                yield from frames.read(self._videos[video], [frame for _, frame in places], short_side=None)
            except JobFailed as error:
                raise JobFailed(f"“{self._videos[video].name}”: {error}") from error


def _mistake(mistake: detection.Mistake, places: Sequence[tuple[int, int]]) -> dict[str, Any]:
    label, (video, frame) = mistake.label, places[mistake.example]
    return {
        "kind": mistake.kind,
        "video_id": video,
        "frame": frame,
        "labelled": label
        and {"object_class": int(label.name), "box": list(label.box), "attributes": given(label.attributes)},
        "found": mistake.detection and described(mistake.detection),
    }


def _quality(report: detection.Report, places: Sequence[tuple[int, int]]) -> dict[str, Any]:
    classes = [
        {
            "object_class": int(each.name),
            "attribute": each.attribute or "",
            "value": each.value or "",
            "boxes": each.labels,
            "average_precision": each.average_precision and asdict(each.average_precision),
        }
        for each in report.qualities
        if each.value != NOT_SET
    ]
    return {
        "held_out_frames": len(report.held_out),
        "classes": classes,
        "mistake_count": len(report.mistakes),
        "mistakes": [_mistake(each, places) for each in report.mistakes[:MAX_MISTAKES]],
    }


@job(training.TRAIN)
def train_detector(claim: Claim, version: int) -> None:
    from workers.detection.comparison import compare
    from workers.detection.training import train

    with claim.scope():
        new = Version.objects.get(pk=version)
        lessons = Lessons(new)
        live = selectors.live_detector(new.project_id)
        known = training.learned_frames(live) if live else {}
    examples, comparison = lessons.examples(), None
    try:
        trained = train(examples, lessons.read, lambda share: claim.report(TRAINING_SHARE * share))
    except (detection.UnusableExamples, detection.UnusableDetector) as error:
        raise JobFailed(str(error)) from error
    if live:
        seen = {index for index, place in enumerate(lessons.places) if place in known}
        titles = {str(each["id"]): each["name"] for v in (live, new) for each in v.settings["classes"]}
        # A live version that cannot be loaded any more must not keep its successor from being made.
        with suppress(JobFailed):
            found = compare(detector_of(live), trained, examples, lessons.read, seen, titles=titles)
            comparison = {"against": live.number, "verdict": found.verdict, "reason": found.reason}
    detector = trained.detector
    storage.put(new.weights_key, detector.save())
    with claim.finishing():
        training.finish(
            version=new,
            settings={"backbone": detector.backbone, "backbone_revision": detector.revision},
            quality=_quality(trained.report, lessons.places) | {"comparison": comparison},
        )
