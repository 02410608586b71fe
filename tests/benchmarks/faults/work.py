"""What people do during the drill. Each remembers what was acknowledged, and then looks for it."""

import io
import itertools
import random
from collections import Counter, defaultdict

from tests.workers.video.footage import clips_of, encode, shot


def generated(seed, size=(160, 96)):
    """Two shots. Every third file needs a playable copy."""
    pictures = shot(2 * seed, 20, size=size) + shot(2 * seed + 1, 20, size=size)
    return encode(pictures, *(("avi", "mpeg4") if seed % 3 == 2 else ())).getvalue()


def compare(sent, stored):
    """Counts of one thing's writes."""
    sent, stored = Counter(sent), Counter(stored)
    return Counter(acknowledged=sent.total(), lost=(sent - stored).total(), twice=(stored - sent).total())


class Uploading:
    pause_s = 4

    def __init__(self, user, project):
        self.user, self.project, self.files, self.seeds = user, project, {}, itertools.count()

    def step(self):
        seed = next(self.seeds)
        content = generated(seed)
        self.user.upload(self.project, name := f"generated-{seed}", content)
        self.files[name] = content

    def check(self):
        """A video counts only with the clips that its file gives when nothing goes wrong, and a playable copy."""
        sent = [
            (name, clip.start_frame)
            for name, file in self.files.items()
            for clip in clips_of(io.BytesIO(file))
        ]
        stored = [
            (video["name"], clip["start_frame"])
            for video in self.user.rows(f"projects/{self.project}/videos/", status="ready")
            if video["play_url"] and not video["warning"]
            for clip in self.user.rows(f"videos/{video['id']}/clips/")
            if self.user.send("GET", clip["thumbnail_url"]).is_success
        ]
        return Counter({**compare(sent, stored), "acknowledged": len(self.files)})


class Labelling:
    """Answers what the feed asks, and changes earlier answers. `share` keeps two people off each other's clips."""

    pause_s = 0.7

    def __init__(self, user, concept, share):
        self.user, self.path, self.share = user, f"concepts/{concept}/", share
        self.random, self.labels, self.said = random.Random(share), {}, defaultdict(list)

    def step(self):
        feed = self.user.post(f"{self.path}feed/", limit=5)["results"]
        new = [row["clip"]["id"] for row in feed if row["clip"]["id"] % 2 == self.share and not row["label"]]
        if not (clips := new[:1] or list(self.labels)):
            return
        label = self.labels.get(
            clip := self.random.choice(clips), {"answer": self.random.choice(["yes", "no"])}
        )
        answer = "no" if label["answer"] == "yes" else "yes"
        sent = [{"clip": clip, "answer": answer, "revision": label.get("revision")}]
        self.labels[clip] = self.user.post(f"{self.path}labels/", answers=sent)["results"][0]["label"]
        self.said[self.labels[clip]["id"]].append(answer)

    def check(self):
        sent = [(label, n, answer) for label, said in self.said.items() for n, answer in enumerate(said, 1)]
        stored = [
            (label, row["number"], row["content"]["answer"])
            for label in self.said
            for row in self.user.rows(f"labels/{label}/revisions/")
        ]
        return compare(sent, stored)


class Drawing:
    pause_s = 0.7

    def __init__(self, user, project, video):
        self.user, self.video, self.tracks, self.drawn = user, video, {}, []
        self.object_class = user.post(f"projects/{project}/classes/", name="Patch")["id"]

    def step(self):
        key, x = f"track-{len(self.drawn) // 20}", len(self.drawn) % 20
        keyframes = [{"frame": frame, "box": [x, 10, 30, 30]} for frame in (0, 15)]
        state = {"object_class": self.object_class, "follow": False, "keyframes": keyframes}
        change = {"key": key, "revision": self.tracks.get(key, {}).get("revision"), "state": state}
        [self.tracks[key]] = self.user.post(f"videos/{self.video}/tracks/", changes=[change])["results"]
        self.drawn.append((key, x))

    def check(self):
        stored = [
            (key, row["content"]["keyframes"][0]["box"][0])
            for key, track in self.tracks.items()
            for row in self.user.rows(f"tracks/{track['id']}/revisions/")
        ]
        return compare(self.drawn, stored)


class Reviewing:
    """Signs off, and deploys after every tenth look."""

    pause_s = 1.5

    def __init__(self, user, concept):
        self.user, self.path, self.looks = user, f"concepts/{concept}/", itertools.count(1)
        self.signed, self.versions = {}, set()

    def step(self):
        for row in self.user.get(f"{self.path}labels/", status="unsigned", order="newest", limit=2)[
            "results"
        ]:
            revision = row["label"]["revision"]
            reply = self.user.send(
                "POST", "sign-offs/", json={"revisions": [revision], "verdict": "approved"}
            )
            # Its author may have changed it meanwhile.
            if reply.status_code != 409:
                reply.raise_for_status()
                self.signed[revision] = row["label"]["id"]
        if next(self.looks) % 10 == 0:
            reply = self.user.send("POST", f"{self.path}deploy/", json={"signed_only": True})
            if reply.json().get("code") != "no_positives":
                self.versions.add(reply.raise_for_status().json()["id"])

    def check(self):
        revisions = [
            row for label in set(self.signed.values()) for row in self.user.rows(f"labels/{label}/revisions/")
        ]
        signed = [row["id"] for row in revisions if row["sign_off"] and row["id"] in self.signed]
        ready = [each for each in self.versions if self.user.get(f"versions/{each}/")["status"] == "ready"]
        return compare(list(self.signed), signed) + compare(self.versions, ready)


class Reading:
    pause_s = 1

    def __init__(self, user, concept):
        self.user, self.path, self.counts = user, f"concepts/{concept}/scores/", Counter()

    def step(self):
        rows = self.user.rows(self.path, limit=40)
        whole = len({row["version"] for row in rows}) == 1 and len({row["clip_id"] for row in rows}) == len(
            rows
        )
        self.counts += Counter(listings=1, bad_listings=not whole)

    def check(self):
        return self.counts
