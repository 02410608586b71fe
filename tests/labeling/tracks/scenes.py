"""A project with generated footage whose frames are numbered, and in which two patches cross."""

import io
import uuid
from functools import cache

import httpx
import numpy as np
from PIL import Image

from labeling import storage
from labeling.catalog.models import Video
from tests.people import eventually
from tests.workers.video.footage import encode, numbered, texture
from workers.video import inspect

FRAMES = 80
SIZE = (320, 192)
# Few, or the changing number would look like a cut.
NUMBER_ROWS = 8
# Uneven, so that no time is a frame's number over a rate.
STAMPS_MS = [40 * frame + 13 * (frame % 3) + 200 * (frame >= 50) for frame in range(FRAMES)]


def rightward(frame):
    return [20 + 3 * frame, 104, 32, 32]


def leftward(frame):
    return [260 - 3 * frame, 150, 32, 32]


@cache
def crossing():
    pictures, backdrop = [], texture(5, SIZE) // 4
    for frame in range(FRAMES):
        picture = backdrop.copy()
        picture[: NUMBER_ROWS // 2] = numbered(frame)[0].repeat(5, axis=0)[::3]
        for path, tint in ((rightward, (1, 0.5, 0.2)), (leftward, (0.2, 0.5, 1))):
            x, y, width, height = path(frame)
            picture[y : y + height, x : x + width] = (texture(y, (96, 96))[:height, :width] // 2 + 127) * tint
        pictures.append(picture)
    return encode(pictures, stamps=STAMPS_MS, options={"g": "25"}).getvalue()


def picture_at(url):
    return np.array(Image.open(io.BytesIO(httpx.get(url).content)))


def add_video(team, project, content, **facts):
    """A video as inspection leaves it, without the wait for its clips."""
    found = inspect(io.BytesIO(content), max_pixels=10**7, max_duration_s=10**5)
    facts = {"name": "line.mp4", "source_key": f"projects/{project}/uploads/{uuid.uuid4()}"} | facts
    facts |= {name: getattr(found, name) for name in ("width", "height", "frame_count", "duration_s")}
    with team.scope():
        video = Video.objects.create(project_id=project, size=len(content), status="ready", **facts)
        storage.put(video.source_key, content)
        storage.put(video.index_key, found.index.to_bytes())
    return video.pk


def seen(track):
    return {"key": track["key"], "revision": track["revision"]}


class Scene:
    def __init__(self, team, *, project=None, class_name="Bottle", content=None, **settings):
        self.team = team
        self.project = project or team.owner.post("projects/", name="Line", **settings)["id"]
        self.video = add_video(team, self.project, content or crossing())
        cap = {"name": "cap", "values": ["on", "off"], "per_frame": True}
        made = team.annotator.post(f"projects/{self.project}/classes/", name=class_name, attributes=[cap])
        self.object_class = made["id"]
        self.path = f"videos/{self.video}/"

    def change(self, key, boxes, revision=None, **state):
        """`boxes` gives each frame's box, or a keyframe's members."""
        keyframes = [
            {"frame": frame} | (box if isinstance(box, dict) else {"box": box})
            for frame, box in boxes.items()
        ]
        state = {"object_class": self.object_class, "follow": False, "keyframes": keyframes} | state
        return {"key": key, "revision": revision, "state": state}

    def save(self, *changes, by=None, expect=None):
        reply = (by or self.team.annotator).post(f"{self.path}tracks/", changes=changes, expect=expect)
        return reply if expect else reply["results"]

    def draw(self, key, boxes, revision=None, *, by=None, **state):
        return self.save(self.change(key, boxes, revision, **state), by=by)[0]

    def along(self, key, path, *frames, **options):
        return self.draw(key, {frame: path(frame) for frame in frames}, **options)

    def current(self, track):
        return self.team.viewer.get(f"tracks/{track['id']}/")

    def tracked(self, track):
        return eventually(lambda: not (now := self.current(track))["tracking"] and now)

    def checked(self, track):
        return eventually(lambda: (now := self.current(track))["flags"] is not None and now)

    def placed(self, track):
        found = self.team.viewer.get(f"{self.path}boxes/", start=0, stop=1000, track=track["id"])["results"]
        return {each["frame"]: each for row in found for each in row["boxes"]}

    def boxes(self, track):
        return {frame: each["box"] for frame, each in self.placed(track).items()}

    def mark(self, *frames, statement="complete", by=None):
        said = [{"frame": frame, "statement": statement} for frame in frames]
        return (by or self.team.annotator).post(f"{self.path}statements/", statements=said)["results"]

    def statements(self):
        return {row["frame"]: row for row in self.team.viewer.rows(f"{self.path}statements/")}

    def sign(self, *annotations, by=None, verdict="approved", expect=None):
        revisions = [each["revision"] for each in annotations]
        return (by or self.team.reviewer).post(
            "sign-offs/", revisions=revisions, verdict=verdict, expect=expect
        )
