"""The people and the camera of a plant, who reach the installation through its API and `va`."""

import json
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil
import psycopg

from tests.stack import VA
from tests.users import User
from tests.workers.detection.line import as_attribute, example
from workers.video.demo.line import FPS


@dataclass(frozen=True)
class Reading:
    """The camera's page at one moment."""

    frame: int  # of the line: the last that has been watched
    version: int
    count: int
    page: dict
    cpu_s: dict
    time_s: float


class Plant:
    def __init__(self, stack, shift):
        self._stack, self._shift = stack, shift
        self.owner = User([stack.url], stack.token, patience_s=1800)
        self._annotator, self._reviewer = self.owner.colleague("annotator"), self.owner.colleague("reviewer")
        self._project = self.owner.post("projects/", name="Line")["id"]
        self._path = f"projects/{self._project}/"
        cap = {"name": "cap", "values": ["on", "missing"], "per_frame": False}
        self._class = self.owner.post(f"{self._path}classes/", name="Bottle", attributes=[cap])["id"]
        self._camera = self.owner.post(f"{self._path}cameras/", name="Filler")
        self._camera_path = f"cameras/{self._camera['id']}/"
        self.owner.post(
            f"{self._camera_path}rules/", object_class=self._class, attribute="cap", value="missing"
        )
        # Only to learn which of the line's frames a picture shows, for the truth.
        self._database = psycopg.connect(stack.services["DATABASE_MAINTENANCE_URL"], autocommit=True)

    def label_a_sample(self, recording, budget):
        """Labels the frames that sampling keeps, and gives them."""
        video = self.owner.upload(self._project, recording.name, recording.read_bytes())
        self.owner.settle(self._project)
        self.owner.json("PATCH", f"{self._path}sampling/", json={"budget": budget})
        self.owner.post(f"{self._path}sampling/start/")
        while self.owner.get(f"{self._path}sampling/")["progress"] is not None:
            time.sleep(1)
        frames = [row["frame"] for row in self.owner.rows(f"{self._path}samples/", kept=True)]
        assert 0 < len(frames) <= budget
        for frame in frames:
            self._label(video, frame, frame)
        return frames

    def label_the_queue(self):
        """Gives the line's frame and the reason for each item that it labelled."""
        done = []
        for item in self.owner.rows(f"{self._path}camera-queue/"):
            if item["ready"]:
                done.append((frame := self._frame_where("captured_at", item["captured_at"]), item["reason"]))
                self._label(item["video"], 0, frame)
        return done

    def _label(self, video, frame, shown):
        changes = [
            {
                "key": f"{frame}-{number}",
                "state": {
                    "object_class": self._class,
                    "follow": False,
                    "attributes": label.attributes,
                    "keyframes": [{"frame": frame, "box": label.box}],
                },
            }
            for number, label in enumerate(example(self._shift.line, shown, as_attribute).labels)
        ]
        if changes:
            self._sign(self._annotator.post(f"videos/{video}/tracks/", changes=changes))
        statement = {"frame": frame, "statement": "complete" if changes else "empty"}
        self._sign(self._annotator.post(f"videos/{video}/statements/", statements=[statement]))

    def _sign(self, saved):
        revisions = [each["revision"] for each in saved["results"]]
        self._reviewer.post("sign-offs/", revisions=revisions, verdict="approved")

    def deploy(self):
        version = self.owner.post(f"{self._path}detector/deploy/")
        while not self.detector()["live"]:
            found = self.owner.get(f"detector-versions/{version['id']}/")
            assert found["status"] != "failed", found
            time.sleep(1)

    def detector(self):
        return self.owner.get(f"{self._path}detector/")

    @contextmanager
    def camera_running(self, source):
        """Afterwards `sent` holds the command's closing counts."""
        env = self._stack.env | {"VA_URL": self._stack.url, "VA_CAMERA_TOKEN": self._camera["token"]}
        self.process = psutil.Popen([VA, "camera", "run", "--json", source], env=env, stdout=subprocess.PIPE)
        try:
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                self.process.terminate()
            self.sent = json.loads(self.process.communicate()[0] or "null")

    def page(self):
        return self.owner.get(self._camera_path)

    def reading(self):
        page, start = self.page(), self._shift.start_s * FPS
        latest = page["latest"]
        server = psutil.Process(self._stack.process.pid)
        return Reading(
            frame=self._frame_where("id", latest["id"]) if latest else start,
            version=latest["version"] if latest else 1,
            count=sum(page["totals"].values()),
            page=page,
            cpu_s={
                "camera": _cpu_s([self.process]),
                "server": _cpu_s([server, *server.children(recursive=True)]),
            },
            time_s=time.monotonic(),
        )

    def alerts(self):
        """For each: the line's frame, and the bottle that its box is on."""
        found = []
        for alert in self.owner.rows(f"{self._camera_path}alerts/"):
            if alert["kind"] == "object":
                frame = self._frame_where("id", alert["frame"]["id"])
                found.append((frame, self._shift.bottle_at(frame, alert["box"])))
        return found

    def _frame_where(self, column, value):
        query = f"SELECT time_s FROM cameras_frame WHERE {column} = %s"
        return round((self._shift.start_s + self._database.execute(query, [value]).fetchone()[0]) * FPS)


def _cpu_s(processes):
    """With that of their children that have ended."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total
