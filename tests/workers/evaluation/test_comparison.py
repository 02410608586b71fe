import numpy as np
import pytest

from workers.evaluation import ClassResult, compare, compare_classes


def right(both, only_live=0, only_new=0):
    counts = [both, only_live, only_new]
    return np.repeat([True, True, False], counts), np.repeat([True, False, True], counts)


def test_a_gain_in_one_class_does_not_excuse_a_loss_in_the_other():
    answers = np.arange(30) < 10
    result = compare(answers, live=np.arange(30) < 20, new=np.arange(30) < 8)
    assert result.verdict == "worse"
    assert result.classes == [ClassResult("yes", 10, 10, 8), ClassResult("no", 20, 10, 20)]
    assert (
        result.reason
        == "The new version is worse: it gets 8 of 10 “yes” labels right (the live version gets 10)."
    )


@pytest.mark.parametrize(
    ("labels", "verdict"),
    [
        (right(5), "better_or_equal"),
        (right(4), "too_few"),
        (right(10, only_live=2, only_new=2), "better_or_equal"),
        (right(49, only_live=1), "worse"),
        (right(299, only_live=1), "better_or_equal"),
        (right(200, only_live=52, only_new=48), "worse"),
        (right(10_000, only_live=50), "worse"),
    ],
)
def test_only_a_loss_that_is_both_tiny_and_within_chance_passes(labels, verdict):
    assert compare_classes({"cap": right(20, only_new=5), "bottle": labels}).verdict == verdict


def test_too_few_labels_names_the_class_and_the_minimum():
    answers = np.arange(30) < 3
    assert compare(answers, answers, answers).reason == (
        "Too few labels to tell: each class needs 5 that neither version trained on, and so far it is 3 for “yes”."
    )


def test_no_labels_are_too_few():
    assert compare([], [], []).verdict == compare_classes({}).verdict == "too_few"
