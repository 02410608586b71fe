import numpy as np
from django.test import override_settings

from models_registry.cameras import queue
from models_registry.cameras.models import Frame
from tests.models_registry.cameras.pusher import Pusher, download, noise
from tests.people import eventually
from workers.detection import Findings
from workers.detection.signatures import concern


def offer(camera, *, place, unsure=0.0, novel=0.0):
    """A new frame, with something on it at this place."""
    camera.push()
    spot, picture = (10 * place, 0, 9, 9), np.zeros((100, 100, 3), np.uint8)
    picture[:9, 10 * place : 10 * place + 9] = 255
    findings = Findings([], concern(unsure, spot, picture), concern(novel, spot, picture))
    with camera.team.scope(), override_settings(VA_CAMERA_QUEUE=3):
        if candidate := queue.candidate_of(Frame.objects.latest("pk"), findings):
            queue.offer(camera=candidate.frame.camera, candidate=candidate)
    return noise(camera.number)


def test_the_queue_is_capped_has_no_repeats_and_lets_a_changeover_in(team):
    camera = Pusher(team, team.owner.post("projects/", name="Line", retrain_after=0)["id"])

    def queued():
        return [download(row["url"]) for row in camera.queue()]

    offer(camera, place=0, unsure=0.9, novel=0.9)
    begun, mild = offer(camera, place=1, unsure=1.1), offer(camera, place=2, unsure=1.2)
    offer(camera, place=2, unsure=3)
    strong = offer(camera, place=3, unsure=50)
    offer(camera, place=4, unsure=1.25)
    assert queued() == [strong, mild, begun]

    video = eventually(lambda: (row := camera.queue()[2])["ready"] and row["video"])
    bottle = team.annotator.post(f"projects/{camera.project}/classes/", name="Bottle")["id"]
    state = {"object_class": bottle, "follow": False, "keyframes": [{"frame": 0, "box": [1, 1, 9, 9]}]}
    team.annotator.post(f"videos/{video}/tracks/", changes=[{"key": "a", "revision": None, "state": state}])
    changeover = [offer(camera, place=place, novel=level) for place, level in ((5, 1.5), (6, 1.4), (7, 1.4))]
    assert queued() == [*changeover[:2], begun]

    team.annotator.post(f"videos/{video}/statements/", statements=[{"frame": 0, "statement": "complete"}])
    team.annotator.delete(f"videos/{camera.queue()[0]['video']}/")
    offer(camera, place=5, novel=9)
    assert queued() == [changeover[1]]


def test_a_kept_frame_becomes_one_still_with_its_time(team):
    camera = Pusher(team)
    team.annotator.post(f"{camera.path}keep/", expect=409)
    camera.push(age_s=60)
    frame = camera.watched()["latest"]
    camera.push()
    kept, again = (team.annotator.post(f"{camera.path}keep/", frame=frame["id"]) for _ in range(2))
    team.settle(camera.project)
    [video] = team.viewer.rows(f"projects/{camera.project}/videos/")
    assert kept["video"] == again["video"] == video["id"]
    assert (video["status"], video["still"], video["recorded_at"]) == ("ready", True, frame["captured_at"])
    assert [(row["reason"], row["ready"]) for row in camera.queue()] == [("by_hand", True)]
    team.annotator.post(f"{Pusher(team, camera.project, 'Other').path}keep/", frame=frame["id"], expect=409)
