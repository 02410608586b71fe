"""OpenCV's CSRT, restarted from the true box at each slip."""

from tests.benchmarks.environments import run_apart

# Version 4.12 runs CSRT five times slower on some processors.
REQUIREMENT = "opencv-contrib-python-headless==5.1.0.95"
PROGRAM = """
import json, sys, time
import cv2

def overlap(box, truth, picture):
    height, width = picture.shape[:2]
    left, top = max(box[0], 0), max(box[1], 0)
    right, bottom = min(box[0] + box[2], width), min(box[1] + box[3], height)
    x, y, w, h = truth
    shared = max(0, min(right, x + w) - max(left, x)) * max(0, min(bottom, y + h) - max(top, y))
    return shared / (max(0, right - left) * max(0, bottom - top) + w * h - shared)

path, spans, good_overlap = json.load(sys.stdin)
video, pictures = cv2.VideoCapture(path), []
while (picture := video.read()[1]) is not None:
    pictures.append(picture)
cv2.setNumThreads(1)
drawn, started = 0, time.process_time()
for first, boxes in spans:
    tracker = None
    for picture, truth in zip(pictures[first:], boxes):
        found, box = tracker.update(picture) if tracker else (False, None)
        if not found or overlap(box, truth, picture) < good_overlap:
            tracker = cv2.TrackerCSRT_create()
            tracker.init(picture, [round(value) for value in truth])
            drawn += 1
json.dump([drawn, time.process_time() - started], sys.stdout)
"""


def draw_with_csrt(video, spans, good_overlap):
    """The boxes drawn, and the processor seconds spent on tracking."""
    truth = [(int(span.frames[0]), span.boxes.tolist()) for span in spans]
    return run_apart(REQUIREMENT, PROGRAM, [str(video), truth, good_overlap])
