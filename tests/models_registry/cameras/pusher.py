"""A camera that a test drives by hand."""

import httpx
import numpy as np
from django.utils import timezone

from labeling.jobs import services as jobs
from labeling.jobs.models import Dispatch
from models_registry.cameras import alerts
from models_registry.cameras.models import Camera
from tests.people import Caller, eventually
from workers.video.pictures import jpeg


def noise(seed, size=(64, 48)):
    return jpeg(np.random.default_rng(seed).integers(256, size=(*size[::-1], 3), dtype=np.uint8), quality=80)


def download(url):
    return httpx.get(url).raise_for_status().content


class Pusher(Caller):
    def __init__(self, team, project=None, name="Capper", made=None, **settings):
        self.team, self.project = team, project or team.owner.post("projects/", name="Line")["id"]
        made = made or team.owner.post(f"projects/{self.project}/cameras/", name=name, **settings)
        super().__init__(team.stack, made["token"])
        self.id, self.path, self.number = made["id"], f"cameras/{made['id']}/", 0

    def push(self, picture=None, *, expect=201, **query):
        """By default the next frame of one run, two seconds after the one before."""
        self.number += 1
        query = {"run": "first", "number": self.number, "elapsed_s": 2 * self.number} | query
        content = noise(query["number"]) if picture is None else picture
        return self._expecting(expect, "POST", "camera/frames/", params=query, content=content)

    def page(self):
        return self.team.viewer.get(self.path)

    def watched(self):
        return eventually(lambda: not (page := self.page())["waiting"] and page)

    def alerts(self, **query):
        return self.team.viewer.rows(f"{self.path}alerts/", **query)

    def rule(self, **fields):
        return self.team.annotator.post(f"{self.path}rules/", **fields)

    def queue(self):
        return self.team.viewer.rows(f"projects/{self.project}/camera-queue/")

    def pictures(self):
        return [key for key in self.team.objects() if f"/cameras/{self.id}/" in key]

    def check(self):
        """Let the camera's check run now, and wait for it."""
        with self.team.scope():
            [job] = jobs.pending_jobs().filter(kind="check_camera", arguments={"camera": self.id})
        row, now = Dispatch.objects.filter(job=job), timezone.now()
        eventually(lambda: row.filter(lease=None).update(due_at=now))
        jobs.wake("interactive")
        eventually(lambda: not row.filter(due_at=now).union(row.exclude(lease=None)).exists())

    def change(self, **fields):
        with self.team.scope():
            Camera.objects.filter(pk=self.id).update(**fields)

    def plant_alert(self, title):
        """An alert on a new frame, without the wait for a detector."""
        self.push()
        with self.team.scope():
            camera = Camera.objects.get(pk=self.id)
            frame = camera.frames.latest("pk")
            alerts.raise_alert(camera=camera, kind="object", title=title, time=frame.captured_at, frame=frame)
            return camera.alerts.latest("pk").pk
