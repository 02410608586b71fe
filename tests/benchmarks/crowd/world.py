"""An organization with some of everything, all of it generated. `times` multiplies what there is."""

import random
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pycocotools import mask as coco

from tests.users import User
from va_project.cli.demo import CAP, true_boxes
from workers.video.demo.line import FPS, Line
from workers.video.demo.line.labelling import frames_to_label
from workers.video.pictures import jpeg

VIDEOS, CLIPS_A_VIDEO, TOPICS = 1000, 20, 20
CONCEPTS, LABELS, TRACKS, MARKED_FRAMES, MASKS, CAMERA_FRAMES, PROJECTS = 4, 300, 300, 100, 100, 20, 5
NAME, LINE_S, HEIGHT = "Generated", 60, 180


def some(rows, size=100):
    return [rows[start : start + size] for start in range(0, len(rows), size)]


class World:
    """`ids` has one of each kind of thing, by the first word of its routes."""

    def __init__(self, stack, times):
        self.stack, self.times, self.random = stack, times, random.Random(times)
        self.owner = owner = User([stack.url], stack.new_organization(f"{times} times"))
        self.email = f"reviewer-{times}@example.com"
        self.reviewer = owner.colleague("owner", self.email)
        for number in range(PROJECTS * times):
            owner.post("projects/", name=f"Other {number}")
        self.project = owner.post("projects/", name=NAME, retrain_after=0)["id"]
        self.at, self.ids = f"projects/{self.project}/", {"projects": self.project}
        self._import_clips()
        self._label_concepts()
        self._draw()
        self._watch()
        self.ids["exports"] = owner.post(f"{self.at}exports/labels/")["id"]
        self.ids["jobs"] = owner.get(f"{self.at}jobs/")["results"][0]["id"]
        owner.settle(self.project)

    def va(self, *arguments):
        result = self.stack.va(*arguments, token=self.owner.token)
        assert result.returncode == 0, result.stderr

    def _approve(self, saved):
        self.reviewer.post("sign-offs/", revisions=[each["revision"] for each in saved], verdict="approved")

    def _import_clips(self):
        rows, normal = (
            np.arange(VIDEOS * CLIPS_A_VIDEO * self.times),
            np.random.default_rng(0).standard_normal,
        )
        vectors = normal((len(rows), 768), np.float32)
        vectors += normal((TOPICS, 768), np.float32)[rows % TOPICS] / 3
        columns = {
            "video": [f"{row // CLIPS_A_VIDEO:06}.mp4" for row in rows],
            "start_s": rows % CLIPS_A_VIDEO * 4.0,
            "end_s": rows % CLIPS_A_VIDEO * 4.0 + 4,
            "embedding": pa.FixedSizeListArray.from_arrays(vectors.ravel(), 768),
        }
        with tempfile.TemporaryDirectory() as folder:
            pq.write_table(pa.table(columns), file := f"{folder}/clips.parquet", use_dictionary=False)
            self.va("import-embeddings", "--project", NAME, file)
        first = self.owner.get(f"{self.at}videos/", name="000000.mp4")["results"][0]["id"]
        # One import gives out consecutive ids.
        self.clips = rows + self.owner.get(f"videos/{first}/clips/")["results"][0]["id"]
        self.ids["clips"] = int(self.clips[0])

    def answers(self, topic, rows):
        return [{"clip": int(self.clips[r]), "answer": "yes" if r % TOPICS == topic else "no"} for r in rows]

    def _label_concepts(self):
        """The first concept has most of the labels, and two versions."""
        owner, self.concepts = self.owner, []
        for number in range(CONCEPTS * self.times):
            concept = owner.post(f"{self.at}concepts/", name=f"Topic {number}", phrases=["a topic"])["id"]
            self.concepts.append(concept)
            for rows in some(range(60 if number else LABELS * self.times), 500):
                saved = owner.post(f"concepts/{concept}/labels/", answers=self.answers(number % TOPICS, rows))
                self._approve([row["label"] for row in saved["results"]])
        owner.post(f"{self.at}deploy/", concepts=self.concepts)
        owner.settle(self.project)
        path, rows = f"concepts/{self.concepts[0]}/", range(5000, 5000 + LABELS * self.times // 3)
        labels = [
            row["label"] for row in owner.post(f"{path}labels/", answers=self.answers(0, rows))["results"]
        ]
        self._approve(labels[:20])
        version = owner.post(f"{path}deploy/", signed_only=True)["id"]
        owner.settle(self.project)
        audit = owner.post(f"versions/{version}/audits/")["id"]
        self.ids |= {
            "concepts": self.concepts[0],
            "labels": labels[0]["id"],
            "versions": version,
            "audits": audit,
        }

    def _draw(self):
        owner, self.line = self.owner, Line(5, LINE_S + 60, missing_caps=20, script=[], height=HEIGHT)
        with tempfile.TemporaryDirectory() as folder:
            self.line.write(file := Path(folder) / "generated-line.mp4", range(LINE_S * FPS))
            video = owner.upload(self.project, file.name, file.read_bytes())
        owner.settle(self.project)
        owner.post(f"{self.at}sampling/start/")
        bottle, path = (
            owner.post(f"{self.at}classes/", name="Bottle", attributes=[CAP])["id"],
            f"videos/{video}/",
        )

        def mark(frames):
            marks = [{"frame": frame, "statement": "complete"} for frame in frames]
            return owner.post(f"{path}statements/", statements=marks)["results"]

        frames = frames_to_label(self.line, 10, stop=LINE_S * FPS)
        self._approve(owner.post(f"{path}tracks/", changes=true_boxes(self.line, frames, bottle))["results"])
        self._approve(mark(frames))
        self.ids["detector-versions"] = owner.post(f"{self.at}detector/deploy/")["id"]
        owner.settle(self.project)
        self.ids["scans"] = owner.post(f"{path}scan/")["id"]
        self.ids |= {"videos": video, "classes": bottle}

        for numbers in some(range(TRACKS * self.times)):
            tracks = owner.post(f"{path}tracks/", changes=[self.track(f"track-{n}") for n in numbers])[
                "results"
            ]
            self._approve(tracks[10:])
        others = [frame for frame in range(LINE_S * FPS) if frame not in frames]
        for chosen in some(self.random.sample(others, MARKED_FRAMES * self.times)):
            self._approve(mark(chosen)[10:])
        for numbers in some(range(MASKS * self.times), 50):
            masks = owner.post(f"{path}masks/", changes=[self.mask(f"mask-{n}") for n in numbers])["results"]
        self.ids |= {"tracks": tracks[0]["id"], "masks": masks[0]["id"]}

    def track(self, key):
        start, x = self.random.randrange(LINE_S * FPS - 11), self.random.randrange(250)
        keyframes = [{"frame": start + step, "box": [x + step, 60, 20, 50]} for step in (0, 10)]
        return {
            "key": key,
            "state": {"object_class": self.ids["classes"], "follow": False, "keyframes": keyframes},
        }

    def mask(self, key):
        pixels, x = np.zeros((HEIGHT, HEIGHT * 16 // 9), bool), self.random.randrange(250)
        pixels[60:110, x : x + 20] = True
        rle = coco.encode(np.asfortranarray(pixels, np.uint8))
        rle["counts"] = rle["counts"].decode()
        state = {"frame": self.random.randrange(LINE_S * FPS), "object_class": self.ids["classes"]}
        return {"key": key, "state": state | {"rle": rle}}

    def _watch(self):
        made = self.owner.post(f"{self.at}cameras/", name="Filler", silent_after_s=3600)
        self.owner.post(f"cameras/{made['id']}/rules/", object_class=self.ids["classes"])
        camera, self.ids["cameras"] = User([self.stack.url], made["token"]), made["id"]
        for number in range(CAMERA_FRAMES * self.times):
            picture = jpeg(self.line.picture(frame := LINE_S * FPS + 5 * number), quality=85)
            query = {"run": "crowd", "number": number, "elapsed_s": frame / FPS}
            camera.json("POST", "camera/frames/", params=query, content=picture)
        while self.owner.get(f"cameras/{made['id']}/")["waiting"]:
            time.sleep(0.5)
        self.ids["alerts"] = self.owner.get(f"cameras/{made['id']}/alerts/")["results"][0]["id"]
