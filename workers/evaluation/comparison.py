"""Whether a new version may replace the live one without a person's decision."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

MIN_LABELS = 5  # for each class
NOISE_SHARE = 0.01  # of a class's labels


@dataclass(frozen=True)
class ClassResult:
    name: str
    labels: int
    live_right: int
    new_right: int


@dataclass(frozen=True)
class Comparison:
    verdict: Literal["better_or_equal", "worse", "too_few"]
    reason: str
    classes: list[ClassResult]


def compare(answers: np.ndarray, live: np.ndarray, new: np.ndarray) -> Comparison:
    """Compares two versions' decisions, each bool (n,), on labels that neither trained on."""
    answers, live, new = (np.asarray(array, bool) for array in (answers, live, new))
    return compare_classes({"yes": (live[answers], new[answers]), "no": (~live[~answers], ~new[~answers])})


def compare_classes(right: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Comparison:
    """For each class, which of its labels the live and the new version get right: two bool arrays."""
    classes = [
        ClassResult(name, len(live), int(live.sum()), int(new.sum())) for name, (live, new) in right.items()
    ]
    worse = [each for each in classes if each.labels >= MIN_LABELS and _is_worse(*right[each.name])]
    if worse:
        return Comparison("worse", f"The new version is worse: it gets {_tallies(worse)}.", classes)
    scarce = [each for each in classes if each.labels < MIN_LABELS]
    if scarce or not classes:
        counts = " and ".join(f"{each.labels} for “{each.name}”" for each in scarce) or "none"
        reason = (
            f"Too few labels to tell: each class needs {MIN_LABELS} that neither version trained on, "
            f"and so far it is {counts}."
        )
        return Comparison("too_few", reason, classes)
    slipped = any(each.new_right < each.live_right for each in classes)
    finding = "as good, to within chance" if slipped else "at least as good"
    return Comparison(
        "better_or_equal", f"The new version is {finding}: it gets {_tallies(classes)}.", classes
    )


def _is_worse(live: np.ndarray, new: np.ndarray) -> bool:
    """Any net loss counts, unless it is both tiny and within one standard error of none."""
    lost = int(live.sum()) - int(new.sum())
    return bool(lost > min(NOISE_SHARE * len(live), np.sqrt(np.count_nonzero(live != new))))


def _tallies(classes: list[ClassResult]) -> str:
    return " and ".join(
        f"{each.new_right:,} of {each.labels:,} “{each.name}” labels right "
        f"(the live version gets {each.live_right:,})"
        for each in classes
    )
