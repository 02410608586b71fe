"""The detector beside DETR on people, and on details as small as a cap.

VA_DETECTION_SEED picks another generated line and other marks.
"""

import os

from tests.benchmarks.detection import line, marks, people


def run(data):
    seed = int(os.environ.get("VA_DETECTION_SEED", "1000"))
    sequences = people.long_sequences(data)
    yield from people.figures(sequences)
    yield from marks.figures(sequences[0], seed)
    yield from line.figures(seed)
