"""Boxes drawn, speed and swaps flagged, beside linear interpolation, CSRT and a speed limit."""

from collections import Counter
from statistics import geometric_mean

import cv2

from tests.benchmarks.figures import Figure
from tests.benchmarks.tracking.annotator import GOOD_OVERLAP, draw_with_interpolation, draw_with_tracker
from tests.benchmarks.tracking.csrt import draw_with_csrt
from tests.benchmarks.tracking.sequences import read_sequence, spans
from tests.benchmarks.tracking.swaps import count_swaps


def run(data):
    cv2.setNumThreads(1)  # as for CSRT: both are timed in processor seconds
    efforts, linear, csrt, csrt_seconds, counts = [], [], [], 0, Counter()
    for folder in sorted(path.parent for path in (data / "tracks").glob("*/gt.txt")):
        sequence = read_sequence(folder)
        truth = spans(sequence.tracks)
        efforts.append(draw_with_tracker(sequence.footage, truth))
        linear.append(draw_with_interpolation(sequence.footage, truth))
        restarts, seconds = draw_with_csrt(folder / "video.mp4", truth, GOOD_OVERLAP)
        csrt.append(restarts)
        csrt_seconds += seconds
        counts.update(count_swaps(sequence))
        yield Figure(f"{folder.name}.drawn", efforts[-1].drawn, linear[-1], f"CSRT {restarts}")

    drawn = geometric_mean(effort.drawn for effort in efforts)
    for name, baseline in (("linear", geometric_mean(linear)), ("csrt", geometric_mean(csrt))):
        yield Figure(f"drawn_vs_{name}", drawn, baseline, f"{drawn / baseline:.2f} times")
    seconds = sum(effort.seconds for effort in efforts)
    speed = sum(effort.computed for effort in efforts) / seconds
    note = f"one core, re-fits included; {counts['boxes'] / seconds:.0f} counting each frame once"
    yield Figure("boxes_per_second", speed, counts["boxes"] / csrt_seconds, note)

    yield Figure(
        "false_flags_per_1000", 1000 * counts["false"] / counts["boxes"], 1.0, f"{counts['boxes']} boxes"
    )
    if counts["made"]:
        yield _share_found("swaps_found", counts, "made", "")
    if counts["machine"]:
        ours, fast = (
            1000 * counts[f"machine {name}"] / counts["machine boxes"] for name in ("flags", "fast")
        )
        note = f"; per 1,000 boxes, {ours:.0f} flags against {fast:.0f} boxes over the limit"
        yield _share_found("machine_swaps_found", counts, "machine", note)


def _share_found(figure, counts, name, note):
    ours, baseline = (counts[name, method] / counts[name] for method in ("ours", "baseline"))
    return Figure(figure, ours, baseline, f"of {counts[name]}{note}")
