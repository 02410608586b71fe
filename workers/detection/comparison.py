"""Whether a new detector may replace the live one without a person's decision."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from workers.detection.detector import Detector
from workers.detection.measuring import mistakes
from workers.detection.records import Detection, Example, Kind, Read
from workers.detection.stretches import choose
from workers.detection.training import Trained
from workers.evaluation.comparison import MIN_LABELS, ClassResult, Comparison

KNOWN_FRAMES = 40
NOISE_SHARE = 0.02  # of a kind's labels
STANDARD_ERRORS = 1.64
CLEAN = "frames free of false boxes"


def compare(
    live: Detector,
    trained: Trained,
    examples: Sequence[Example],
    read: Read,
    known: Collection[int],
    titles: Mapping[str, str] | None = None,
) -> Comparison:
    """Pairs the two on the new one's held-out frames, and on frames that both learned from.

    `known` are the indices of the examples that `live` learned from. `titles` name the classes.
    """
    both = choose(examples, [at for at in known if at not in trained.held_out], KNOWN_FRAMES)
    new = trained.held_out | _detections(trained.detector, both, read)
    # Where only the live one has seen a frame, the new one may slip as often as that did on unseen frames.
    excused = dict.fromkeys(trained.held_out.keys() & set(known), live.error_rates.tolist())
    return judge(examples, _detections(live, sorted(new), read), new, titles or {}, excused)


def _detections(detector: Detector, indices: list[int], read: Read) -> dict[int, list[Detection]]:
    return {at: found.detections for at, found in zip(indices, detector.detect(read(indices)), strict=True)}


def judge(
    examples: Sequence[Example],
    live: Mapping[int, Sequence[Detection]],
    new: Mapping[int, Sequence[Detection]],
    titles: Mapping[str, str],
    excused: Mapping[int, Sequence[float]],
) -> Comparison:
    """Worse means a loss beyond chance on any class, attribute value, or in false boxes.

    For some frames, `excused` has the chances of a wrong label and of a false box that do not count as a loss.
    """
    allowance: dict[Kind | None, float] = defaultdict(float)
    for at, (wrong, false) in excused.items():
        allowance[None] += false
        for shown in (kind for label in examples[at].labels for kind in label.kinds):
            allowance[shown] += wrong
    old, fresh = (_outcomes(examples, {at: found[at] for at in new}) for found in (live, new))
    results, worse = [], []
    for kind, outcomes in old.items():
        before, after = np.array(outcomes), np.array(fresh[kind])
        results.append(ClassResult(_title(kind, titles), len(before), int(before.sum()), int(after.sum())))
        chance = max(STANDARD_ERRORS * np.sqrt((before != after).sum()), NOISE_SHARE * len(before))
        if before.sum() - after.sum() > chance + allowance[kind]:
            worse.append(results[-1])
    if worse:
        return Comparison("worse", f"The new version is worse. It gets right: {_tallies(worse)}.", results)
    if sum(len(examples[at].labels) for at in new) < MIN_LABELS:
        return Comparison("too_few", f"Too few labels to tell: that takes {MIN_LABELS}.", results)
    reason = f"The new version is as good or better, to within chance. It gets right: {_tallies(results)}."
    return Comparison("better_or_equal", reason, results)


def _outcomes(
    examples: Sequence[Example], detections: Mapping[int, Sequence[Detection]]
) -> dict[Kind | None, list[bool]]:
    """Whether each label of a kind is right and, under None, whether each frame has no false box."""
    right: dict[Kind | None, list[bool]] = defaultdict(list)
    for at, found in detections.items():
        made = mistakes(at, examples[at].labels, found)
        for label in examples[at].labels:
            mistake = next((each for each in made if each.label is label), None)
            told = mistake.detection if mistake and mistake.kind == "wrong_attribute" else None
            for name, attribute, value in label.kinds:
                partly = told is not None and (attribute is None or told.values.get(attribute) == value)
                right[name, attribute, value].append(mistake is None or partly)
        right[None].append(all(each.kind != "false" for each in made))
    return right


def _title(kind: Kind | None, titles: Mapping[str, str]) -> str:
    if kind is None:
        return CLEAN
    name, attribute, value = kind
    return titles.get(name, name) + ("" if attribute is None else f" ({attribute}: {value or 'not set'})")


def _tallies(results: list[ClassResult]) -> str:
    return "; ".join(
        f"{each.name}, {each.new_right:,} of {each.labels:,} (the live version {each.live_right:,})"
        for each in results
    )
