"""Training on the start of a sequence, and testing on its end."""

import time
from dataclasses import dataclass

import numpy as np

from tests.benchmarks.detection.baseline import Detr
from tests.benchmarks.figures import Figure
from tests.benchmarks.tracking.sequences import read_tracks
from tests.workers.tracking.scenes import open_footage
from workers.detection import Example, Label
from workers.detection.measuring import of_kind
from workers.detection.training import train
from workers.video.inspection import inspect

MIN_FRAMES = 500
TRAINING_FRAMES, TRAINING_SHARE = 40, 0.6
TEST_FRAMES, TEST_SHARE = 70, 0.35  # spread evenly, since DETR takes seconds for each
PERSON = "person"


@dataclass(frozen=True)
class Frames:
    examples: list[Example]
    pictures: list[np.ndarray]

    def trained(self):
        return train(self.examples, lambda indices: (self.pictures[at] for at in indices)).detector

    def average_precision(self, detections, kind):
        labels = [example.labels for example in self.examples]
        return of_kind(list(zip(labels, detections, strict=True)), kind).average_precision()


def long_sequences(data):
    """The name, training frames and test frames of each."""
    found = [_read(folder) for folder in sorted((data / "tracks").iterdir()) if folder.is_dir()]
    if not any(found):
        raise SystemExit(f"No sequence in {data / 'tracks'} has {MIN_FRAMES} frames.")
    return list(filter(None, found))


def _read(folder):
    with (folder / "video.mp4").open("rb") as source:
        footage = open_footage(source, inspect(source, max_pixels=10**8, max_duration_s=10**5).index)
        if (count := len(footage.times)) < MIN_FRAMES:
            return None
        tracks = read_tracks(folder / "gt.txt", footage)

        def frames(first, last, wanted):
            numbers = np.linspace(first, last, wanted).round().astype(int).tolist()
            examples = [Example(folder.name, float(footage.times[n]), _labels(tracks, n)) for n in numbers]
            return Frames(examples, list(footage.read(numbers)))

        return (
            folder.name,
            frames(0, int(TRAINING_SHARE * count) - 1, TRAINING_FRAMES),
            frames(count - int(TEST_SHARE * count), count - 1, TEST_FRAMES),
        )


def _labels(tracks, frame):
    return [
        Label(tuple(box), PERSON) for track in tracks for box in track.boxes[track.frames == frame].tolist()
    ]


def _timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def figures(sequences):
    detr, results = Detr(), []

    def theirs(pictures):
        return [detr.people(picture, PERSON) for picture in pictures]

    for name, training, test in sequences:
        detector, training_s = _timed(training.trained)

        def ours(pictures, detector=detector):
            return [findings.detections for findings in detector.detect(pictures)]

        sides = []
        for method in (ours, theirs):
            method(training.pictures[:2])  # so that neither is timed while it warms up
            detections, seconds = _timed(method, test.pictures)
            sides.append(
                (test.average_precision(detections, (PERSON, None, None)), seconds / len(detections))
            )
        precisions, seconds = np.transpose(sides)
        results.append((*precisions, *seconds, training_s))
        yield Figure(f"{name}.ap50", *precisions, f"{len(test.pictures)} test frames")
        yield Figure(f"{name}.frames_per_second", *(1 / seconds))
    results = np.array(results)
    yield Figure("ap50", *results[:, :2].mean(axis=0), "the mean over sequences")
    yield Figure("frames_per_second", *(1 / results[:, 2:4].mean(axis=0)))
    yield Figure("training_seconds", results[:, 4].max(), None, "the longest, with loading the backbone")
