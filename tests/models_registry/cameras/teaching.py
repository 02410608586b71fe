"""A detector for a small generated line, made as a user of cameras would."""

from models_registry.detectors.selectors import live_detector
from tests.models_registry.cameras.pusher import Pusher
from tests.people import eventually
from tests.workers.detection.line import as_attribute, example, frames_to_label
from workers.video.demo.line import Line
from workers.video.pictures import jpeg

SEED, HEIGHT = 3, 180


def shot(line, frame):
    return jpeg(line.picture(frame), quality=90)


def teach(team, project):
    """Keeps frames from a camera, labels them from the queue and deploys a detector. Gives the class."""
    camera, line = Pusher(team, project, "Teacher"), Line(SEED, 30, missing_caps=6, script=[], height=HEIGHT)
    cap = {"name": "cap", "values": ["on", "missing"], "per_frame": False}
    bottle = team.annotator.post(f"projects/{project}/classes/", name="Bottle", attributes=[cap])["id"]
    videos = {}
    for frame in frames_to_label(line, 8):
        camera.push(shot(line, frame))
        videos[frame] = team.annotator.post(f"{camera.path}keep/")["video"]
    eventually(lambda: all(row["ready"] for row in camera.queue()))
    for frame, video in videos.items():
        states = [
            {"object_class": bottle, "follow": False, "attributes": each.attributes}
            | {"keyframes": [{"frame": 0, "box": each.box}]}
            for each in example(line, frame, as_attribute).labels
        ]
        changes = [{"key": str(key), "revision": None, "state": state} for key, state in enumerate(states)]
        team.annotator.post(f"videos/{video}/tracks/", changes=changes)
        team.annotator.post(f"videos/{video}/statements/", statements=[{"frame": 0, "statement": "complete"}])
    assert camera.queue() == []
    team.annotator.post(f"projects/{project}/detector/deploy/")
    eventually(lambda: team.scope()(live_detector)(project), timeout_s=300)
    return bottle
