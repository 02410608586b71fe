import cv2
import numpy as np
import pytest

from tests.benchmarks.tracking.sequences import read_sequence
from workers.detection import Example, Label, UnusableExamples
from workers.detection.measuring import mistakes, of_kind
from workers.detection.training import train

COLOURS = {"red": (220, 40, 40), "green": (40, 200, 40)}


def tokens(seed):
    """Discs that differ only in colour. Every fourth picture is empty, and every third is wider."""
    random = np.random.default_rng(seed)
    picture = random.integers(100, 130, (128, 128 if seed % 3 else 192, 3), np.uint8)
    labels = []
    for name, left in zip(random.permutation(list(COLOURS)), (2, 66), strict=True) if seed % 4 else ():
        x, y = int(left + random.integers(12)), int(random.integers(4, 76))
        cv2.circle(picture, (x + 24, y + 24), 24, COLOURS[name], -1)
        labels.append(Label((x, y, 48, 48), str(name)))
    return picture, labels


def test_colour_is_learned_where_only_colour_tells_from_stills_of_mixed_sizes():
    examples = [Example(seed, 0, tokens(seed)[1]) for seed in range(8)]
    detector = train(examples, lambda indices: (tokens(at)[0] for at in indices)).detector
    for seed in range(100, 108):
        picture, labels = tokens(seed)
        assert mistakes(seed, labels, detector.detect([picture])[0].detections) == []


def test_one_frame_is_enough_to_train_and_too_few_to_measure():
    picture, labels = tokens(1)
    trained = train([Example(0, 0, labels[:1])], lambda indices: (picture for _ in indices))
    assert [(each.labels, each.average_precision) for each in trained.report.qualities] == [(0, None)]
    assert trained.detector.detect([picture])[0].detections[0].box == pytest.approx(labels[0].box, abs=6)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [([], "has a box"), ([Label((0, 0, 0, 5), "a")], "no area"), ([Label((np.nan, 0, 5, 5), "a")], "number")],
)
def test_frames_that_teach_nothing_are_refused_before_any_is_read(labels, cause):
    with pytest.raises(UnusableExamples, match=cause):
        train([Example(0, 0, labels)], read=None)


def test_four_frames_of_a_street_find_the_people_who_come_later(data):
    sequence = read_sequence(data / "tracks" / "TUD-Stadtmitte")

    def labels(frame):
        boxes = [box for track in sequence.tracks for box in track.boxes[track.frames == frame].tolist()]
        return [Label(tuple(box), "person") for box in boxes]

    first, later = [0, 30, 60, 90], range(120, 179, 14)
    examples = [Example(0, frame / 25, labels(frame)) for frame in first]
    detector = train(examples, lambda indices: sequence.footage.read([first[at] for at in indices])).detector
    found = [each.detections for each in detector.detect(sequence.footage.read(later))]
    ranking = of_kind(list(zip(map(labels, later), found, strict=True)), ("person", None, None))
    assert ranking.average_precision() > 0.9
