"""PySceneDetect, in an environment of its own, since it brings another OpenCV."""

from tests.benchmarks.environments import run_apart

REQUIREMENT = "scenedetect-headless==0.7.2"
PROGRAM = """
import json, sys, time
from scenedetect import ContentDetector, detect

started = time.perf_counter()
shots = [
    [(start.frame_num, end.frame_num) for start, end in detect(path, ContentDetector(), start_in_scene=True)]
    for path in json.load(sys.stdin)
]
json.dump([shots, time.perf_counter() - started], sys.stdout)
"""


def detect_shots(videos):
    """Each video's (first frame, end frame) pairs, and the seconds that finding them took after start-up."""
    return run_apart(REQUIREMENT, PROGRAM, [str(video) for video in videos])
