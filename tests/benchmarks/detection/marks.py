"""A mark as small as a cap, laid onto a few people in real footage."""

from dataclasses import replace

import numpy as np

from tests.benchmarks.detection.people import PERSON, Frames
from tests.benchmarks.figures import Figure
from tests.workers.detection.line import as_jpeg
from workers.boxes import overlap
from workers.detection import Label

MARK_SHARE = 1 / 80  # of the picture's width, like the generated line's caps
TRAINING_MARKS = 5
TEST_EVERY = 2


def as_box(people, wearer, mark):
    return [*people, Label(mark, "mark")] if mark else people


def as_attribute(people, wearer, mark):
    return [replace(each, attributes={"mark": "yes" if each is wearer else "no"}) for each in people]


def figures(sequence, seed):
    name, training, test = sequence
    for labelling, kind in ((as_box, ("mark", None, None)), (as_attribute, (PERSON, "mark", "yes"))):
        random = np.random.default_rng(seed)
        colour = random.permutation([random.integers(160, 256), random.integers(256), random.integers(100)])
        every = len(training.pictures) // TRAINING_MARKS
        detector = _marked(training, every, colour, labelling, random).trained()
        shown = _marked(test, TEST_EVERY, colour, labelling, random)
        found = [findings.detections for findings in detector.detect(shown.pictures)]
        note = f"{name}, trained on {TRAINING_MARKS} marks"
        yield Figure(f"mark.{labelling.__name__}.ap50", shown.average_precision(found, kind), None, note)


def _marked(frames, every, colour, labelling, random):
    examples, pictures = [], []
    for at, (example, picture) in enumerate(zip(frames.examples, frames.pictures, strict=True)):
        picture, side = picture.copy(), round(MARK_SHARE * picture.shape[1])
        # On people who stand apart, so that it is clear whose mark it is.
        boxes = np.array([label.box for label in example.labels]).reshape(-1, 4)
        able = ((overlap(boxes[:, None], boxes) > 0.1).sum(axis=1) == 1) & (
            boxes[:, 2:].min(axis=1) > 2 * side
        )
        wearer = mark = None
        if at % every == every // 2 and able.any():
            wearer = example.labels[random.choice(np.flatnonzero(able))]
            centre = wearer.box[:2] + wearer.box[2:] * random.uniform([0.35, 0.2], [0.65, 0.7])
            x, y = (centre - side / 2).round().astype(int).tolist()
            picture[y : y + side, x : x + side], mark = colour, (x, y, side, side)
        examples.append(replace(example, labels=labelling(example.labels, wearer, mark)))
        pictures.append(as_jpeg(picture))
    return Frames(examples, pictures)
