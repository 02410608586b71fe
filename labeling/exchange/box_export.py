"""Choosing the frames and boxes of an export, one video at a time."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from labeling.catalog.models import Video
from labeling.catalog.recording import clock_time
from labeling.catalog.selectors import live_videos
from labeling.exchange.exports import Writing
from labeling.exchange.formats import splits
from labeling.exchange.formats.dataset import Box, Classes, Footage, Track
from labeling.exchange.formats.registry import WRITERS
from labeling.exchange.media_finder import file_stems
from labeling.jobs.claims import JobFailed
from labeling.tracks import models, selectors
from labeling.tracks.boxes import Origin, Placed, boxes_of

Shown = dict[int, list[tuple[models.Track, Placed]]]


class Selection:
    def __init__(self, writing: Writing, times_of: Callable[[Video], NDArray[np.float64]]) -> None:
        self.writing, self.times_of = writing, times_of
        self.project, self.options = writing.export.project, writing.export.options
        self.output = WRITERS[writing.export.format]
        val, test = self.options["val"], self.options["test"]
        self.shares = {
            name: s for name, s in {"train": 1 - val - test, "val": val, "test": test}.items() if s
        }
        self.counts: Counter[str] = Counter()
        self.notes: list[str] = []
        with writing.scope():
            listed = list(selectors.live_classes().filter(project=self.project).order_by("pk"))
            every = live_videos().filter(project=self.project)
            self.stems = file_stems(list(every.only("name", "sha256")))
            labelled = Q(pk__in=selectors.live_tracks().filter(project=self.project).values("video")) | Q(
                pk__in=selectors.live_statements().filter(project=self.project).values("video")
            )
            chosen = every.filter(pk=self.options["video"]) if self.options["video"] else every
            videos = sorted(chosen.filter(labelled), key=lambda each: (splits.order_of(each.name), each.pk))
        self.videos = {each.pk: each for each in videos if self.output.stills or not each.still}
        if left_out := len(videos) - len(self.videos):
            self.notes.append(f"This format has no place for still images, so {left_out:,} were left out.")
        self.class_names = {each.pk: each.name for each in listed}
        self.classes: Classes = {
            each.name: {a["name"]: a["values"] for a in each.accepted} for each in listed
        }
        self.progress = self.step = 0.0

    def footage(self) -> Iterator[Footage]:
        plan = self._plan()
        for done, video in enumerate(self.videos.values()):
            self.progress = done / len(self.videos)
            self.writing.report(self.progress)
            frames, tracks = self._load(video)
            if not frames:
                continue
            times, self.step = self.times_of(video), 1 / len(self.videos) / len(frames)
            # Stretches are found anew, so that an edit since the plan cannot put a track into two splits.
            starts, names = plan.get(video.pk) or ([0], ["train"])
            split_of: dict[int, str] = {}
            for stretch in splits.stretches(frames, times, tracks):
                split_of |= dict.fromkeys(stretch, names[max(0, bisect_right(starts, stretch[0]) - 1)])
            for split, count in Counter(split_of.values()).items():
                inside = [track for track in tracks if split_of[track.boxes[0].frame] == split]
                boxes = sum(len(track.boxes) for track in inside)
                self.counts.update({split: count, "frames": count, "tracks": len(inside), "boxes": boxes})
                yield Footage(
                    key=video.pk,
                    name=video.name,
                    stem=self.stems[video.pk],
                    width=video.width or 0,
                    height=video.height or 0,
                    times=times,
                    clock=partial(clock_time, video),
                    split=split,
                    frames=[frame for frame in frames if split_of[frame] == split],
                    tracks=inside,
                )

    def advance(self) -> None:
        """A frame's picture has been written."""
        self.progress += self.step
        self.writing.report(min(self.progress, 1))

    def _plan(self) -> dict[int, tuple[list[int], list[str]]]:
        """For each video, the first frame and the split of each stretch."""
        found = []
        for video in self.videos.values() if len(self.shares) > 1 else ():
            frames, tracks = self._load(video)
            found += [
                (video.pk, s[0], len(s)) for s in splits.stretches(frames, self.times_of(video), tracks)
            ]
            self.writing.report(0)
        plan: dict[int, tuple[list[int], list[str]]] = defaultdict(lambda: ([], []))
        assigned = splits.assign([each[0] for each in found], [each[2] for each in found], self.shares)
        for (video_id, start, _), split in zip(found, assigned, strict=True):
            plan[video_id][0].append(start)
            plan[video_id][1].append(split)
        return plan

    def _load(self, video: Video) -> tuple[list[int], list[Track]]:
        with self.writing.scope():
            shown = self._shown(video)
        tracks: dict[int, Track] = {}
        for frame in sorted(shown):
            for row, placed in shown[frame]:
                if row.object_class_id not in self.class_names:
                    raise JobFailed("A class was added during the export. Start it again.")
                track = tracks.setdefault(row.pk, Track(self.class_names[row.object_class_id], []))
                drawn = placed.origin == Origin.DRAWN
                track.boxes.append(Box(frame, *placed.box, placed.occluded, placed.attributes, drawn))
        return sorted(shown), list(tracks.values())

    def _shown(self, video: Video) -> Shown:
        if self.options["all"]:
            tracks, stated = selectors.live_tracks(), selectors.live_statements()
            frames = set(stated.filter(video=video).values_list("frame", flat=True))
        else:
            signed = selectors.training_frames(project=self.project, video=video)
            if not self.output.whole_tracks:
                return signed
            tracks, frames = selectors.signed_tracks(project=self.project), set(signed)
        shown: Shown = defaultdict(list, {frame: [] for frame in frames})
        asked = None
        if self.options["sampled"] and not self.output.whole_tracks:
            asked = sorted(frames.union(video.samples.filter(kept=True).values_list("frame", flat=True)))
        rows = list(selectors.in_full(tracks.filter(video=video)).order_by("pk"))
        for row, boxes in zip(rows, boxes_of([row.state for row in rows], asked), strict=True):
            for placed in boxes:
                shown[placed.frame].append((row, placed))
        return shown

    def summary(self) -> dict[str, Any]:
        """Once all of the footage has been given."""
        notes = list(self.notes)
        if not self.counts["frames"]:
            hint = (
                "" if self.options["all"] else " Only what is signed off is exported, unless you ask for all."
            )
            notes.append(f"There was nothing to export.{hint}")
        elif empty := [split for split in self.shares if not self.counts[split]]:
            notes.append(
                f"No frames were left for {' and '.join(empty)}: a split may not divide a track, "
                f"or frames within {splits.NEIGHBOURS_S:g} s of each other."
            )
        totals = {name: self.counts[name] for name in ("frames", "tracks", "boxes", "train", "val", "test")}
        return totals | {"notes": notes}
