"""One detector, trained on a few frames of the generated line."""

import numpy as np
import pytest

from tests.workers.detection.line import as_attribute, as_jpeg, example, frames_to_label
from workers.detection import UnusableDetector, repeats
from workers.detection.comparison import compare
from workers.detection.detector import Detector
from workers.detection.measuring import mistakes
from workers.detection.training import train
from workers.video.demo.line import Line, LineEvent

SEED, HEIGHT = 21, 360
LABELLED = Line(SEED, 60, script=[], missing_caps=3, height=HEIGHT)
FRAMES = frames_to_label(LABELLED, 12)
EXAMPLES = [example(LABELLED, frame, as_attribute) for frame in FRAMES]
LATER = range(2000, 2600, 75)


def read(indices):
    return (LABELLED.picture(FRAMES[at]) for at in indices)


def later(*kinds, height=HEIGHT, missing_caps=0):
    script = [LineEvent(kind, 0, 90) for kind in kinds]
    return Line(SEED, 90, script=script, missing_caps=missing_caps, height=height)


@pytest.fixture(scope="module")
def trained():
    done = []
    result = train(EXAMPLES, read, done.append)
    assert done == sorted(done) and done[-1] == 1
    return result


def test_a_saved_detector_tells_missing_caps_on_new_bottles_at_another_resolution(trained):
    detector, line = Detector.load(trained.detector.save()), later(height=720, missing_caps=80)
    assert (detector.backbone, len(detector.revision)) == ("facebook/detr-resnet-50", 40)
    made, caps = [], []
    for frame, found in zip(LATER, detector.detect(as_jpeg(line.picture(n)) for n in LATER), strict=True):
        whole = [label for b in line.bottles(frame) if b.visible == 1 for label in as_attribute(b)]
        caps += [label.attributes["cap"] for label in whole]
        made += [each for each in mistakes(frame, whole, found.detections) if each.kind != "false"]
        assert sum(each.accepted for each in found.detections) <= len(line.bottles(frame))
    assert min(caps.count("on"), caps.count("missing")) >= 5
    assert made == []


def test_a_new_bottle_and_a_new_lamp_are_novel_and_ordinary_frames_are_not(trained):
    ordinary, changed, lit = (
        [found.novel for found in trained.detector.detect(map(line.picture, LATER[:4]))]
        for line in (later(), later("changeover"), later("lamp"))
    )
    assert max(each.level for each in ordinary) < 1 <= min(each.level for each in changed + lit)
    x, _, width, _ = changed[0].spot
    assert any(b.box[0] < x + width and x < b.box[2] for b in later("changeover").bottles(LATER[0]))
    (again,) = trained.detector.detect([later("changeover").picture(LATER[0])])
    assert repeats(again.novel.signature, changed[0].signature)
    assert not all(repeats(each.signature, changed[0].signature) for each in changed)


def test_the_report_counts_only_held_out_frames(trained):
    report = trained.report
    assert 0 < len(report.held_out) <= len(EXAMPLES) / 3 and report.held_out == sorted(trained.held_out)
    bottles, missing, _ = report.qualities
    assert bottles.labels == sum(len(EXAMPLES[at].labels) for at in report.held_out)
    assert bottles.average_precision.low < 0.8 < bottles.average_precision.value
    assert (missing.value, missing.average_precision) == ("missing", None)


def test_a_detector_that_finds_nothing_is_worse_and_not_the_other_way_round(trained):
    blind = Detector.load(trained.detector.save())
    blind.describers[0].threshold.fill_(2)
    known = [at for at in range(4) if at not in trained.held_out]
    assert compare(blind, trained, EXAMPLES, read, known).verdict == "better_or_equal"
    worse = compare(trained.detector, type(trained)(blind, trained.report, {}), EXAMPLES, read, known)
    assert worse.verdict == "worse" and "bottle" in worse.reason


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2)])
def test_a_picture_of_any_shape_can_be_searched(trained, shape):
    (found,) = trained.detector.detect([np.zeros((*shape, 3), np.uint8)])
    assert found.novel.level > 1 and not any(each.accepted for each in found.detections)


def test_a_damaged_detector_is_refused(trained):
    with pytest.raises(UnusableDetector, match="damaged"):
        Detector.load(trained.detector.save()[:-100])
