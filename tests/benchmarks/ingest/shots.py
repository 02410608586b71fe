"""PySceneDetect, in an environment of its own, since it brings another OpenCV."""

import json
import subprocess
import venv
from pathlib import Path

ENVIRONMENT = Path(__file__).parents[3] / ".venv-baselines"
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
    python = ENVIRONMENT / "bin" / "python"
    if not python.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", REQUIREMENT]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    paths = json.dumps([str(video) for video in videos])
    reply = subprocess.run(
        [python, "-c", PROGRAM], input=paths, stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(reply.stdout)
