"""A project with a small generated line, labelled from the generator's truth."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from tests.labeling.tracks.scenes import add_video
from tests.people import eventually
from va_project.cli.demo import CAP, true_boxes
from workers.boxes import overlap
from workers.video.demo.line import FPS, Line, LineEvent
from workers.video.demo.line.labelling import sides

LINE = Line(
    3,
    16,
    script=[LineEvent("empty", 12.2, 16), *(LineEvent("missing_cap", s, s) for s in (1, 4, 7, 10))],
    height=180,
)
# More than a second apart, so that some can be held out. The last shows no bottle.
TAUGHT = [20, 55, 100, 145, 190, 235, 280, 325, 370, 470]


@cache
def film(seconds=range(16)):
    with tempfile.TemporaryDirectory() as folder:
        LINE.write(path := Path(folder) / "line.mp4", range(seconds.start * FPS, seconds.stop * FPS))
        return path.read_bytes()


def whole_bottles(frame):
    return [bottle for bottle in LINE.bottles(frame) if bottle.visible == 1]


def on(bottle, found):
    """Those whose box is on the bottle."""
    return [each for each in found if overlap(np.array(each["box"]), np.array(sides(bottle.box))) >= 0.5]


class Plant:
    def __init__(self, team):
        self.team = team
        self.project = team.owner.post("projects/", name="Line")["id"]
        self.path = f"projects/{self.project}/"
        self.video = add_video(team, self.project, film())
        self.bottle = team.owner.post(f"{self.path}classes/", name="Bottle", attributes=[CAP])["id"]

    def label(self, frames, *, boxes=True):
        """Gives the revisions."""
        annotator, video, saved = self.team.annotator, f"videos/{self.video}/", []
        if changes := boxes and true_boxes(LINE, frames, self.bottle):
            saved += annotator.post(f"{video}tracks/", changes=changes)["results"]
        marks = [{"frame": frame, "statement": "complete"} for frame in frames]
        saved += annotator.post(f"{video}statements/", statements=marks)["results"]
        return [each["revision"] for each in saved]

    def sign(self, revisions):
        self.team.reviewer.post("sign-offs/", revisions=revisions, verdict="approved")
        return revisions

    def detector(self):
        return self.team.viewer.get(f"{self.path}detector/")

    def trained(self, number):
        def ended():
            rows = self.team.viewer.rows(f"{self.path}detector/versions/")
            return next((each for each in rows if each["number"] == number and not each["job"]), None)

        version = self.team.viewer.get(f"detector-versions/{eventually(ended, 300)['id']}/")
        assert version["status"] == "ready", version["error"]
        return version

    def suggestions(self, frame, **query):
        return self.team.annotator.get(f"videos/{self.video}/suggestions/", frame=frame, **query)
