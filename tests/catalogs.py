"""A project of generated embeddings with known truth, for tests that need no footage."""

import numpy as np

from labeling.catalog import ingest
from labeling.catalog.models import Clip, Project
from workers.tasks.memory import encoder_of

CLIPS_A_VIDEO = 4
TOPICS = 8


class Catalog:
    """Each clip is near one of TOPICS directions; `topic` gives it by clip id."""

    def __init__(self, team, clips=240, **project):
        self.team, self.topic = team, {}
        self.id = team.owner.post("projects/", **{"name": "Generated", **project})["id"]
        self.random = np.random.default_rng(0)
        self.directions = self.random.normal(size=(TOPICS, 768))
        self.add(np.arange(clips) % TOPICS)

    def add(self, topics, vectors=None):
        """Add clips, and give their ids."""
        if vectors is None:
            vectors = self.directions[topics] + self.random.normal(size=(len(topics), 768))
        rows = range(len(topics))
        with self.team.scope():
            space = Project.objects.get(pk=self.id).space
            encoder_of(space)
            ingest.add_imported(
                project_id=self.id,
                space_id=space.pk,
                names=[f"{len(self.topic)}-{row // CLIPS_A_VIDEO}.mp4" for row in rows],
                spans=[(row % CLIPS_A_VIDEO * 100, row % CLIPS_A_VIDEO * 100 + 2) for row in rows],
                clip_vectors=vectors / np.linalg.norm(vectors, axis=1, keepdims=True),
            )
            ids = list(Clip.objects.filter(project=self.id).order_by("ordinal").values_list("pk", flat=True))
        new = ids[len(self.topic) :]
        self.topic |= dict(zip(new, map(int, topics), strict=True))
        return new

    def of(self, *topics):
        return [clip for clip, topic in self.topic.items() if topic in topics]

    def other_than(self, *topics):
        return [clip for clip, topic in self.topic.items() if topic not in topics]

    def concept(self, name="Topic", **fields):
        return self.team.annotator.post(f"projects/{self.id}/concepts/", name=name, **fields)["id"]

    def answer(self, concept, yes=(), no=(), *, by=None, source="api"):
        """Label clips, whatever they were before, and give the labels."""
        by = by or self.team.annotator
        known = by.rows(f"concepts/{concept}/labels/", order="newest", limit=1000)
        revisions = {row["clip"]["id"]: row["label"]["revision"] for row in known}
        answers = [
            {"clip": clip, "answer": answer, "revision": revisions.get(clip)}
            for answer, clips in (("yes", yes), ("no", no))
            for clip in clips
        ]
        return [
            row["label"]
            for row in by.post(f"concepts/{concept}/labels/", answers=answers, source=source)["results"]
        ]

    def approve(self, labels):
        self.team.reviewer.post(
            "sign-offs/", revisions=[label["revision"] for label in labels], verdict="approved"
        )

    def deploy(self, concept, **options):
        version = self.team.annotator.post(f"concepts/{concept}/deploy/", **options)
        self.team.settle(self.id)
        version = self.team.viewer.get(f"versions/{version['id']}/")
        assert version["live"], version
        return version

    def deployed(self, *topics, name="Topic"):
        """A concept that means these topics, with a live version."""
        concept = self.concept(name)
        self.approve(self.answer(concept, self.of(*topics)[: 8 * len(topics)], self.other_than(*topics)[:21]))
        self.deploy(concept)
        return concept
