"""Choosing the frames, boxes and masks of an export, one video at a time."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

from labeling.catalog.models import Video
from labeling.catalog.recording import clock_time
from labeling.catalog.selectors import live_videos
from labeling.exchange.exports import Writing
from labeling.exchange.formats import splits
from labeling.exchange.formats.dataset import Box, Classes, Footage, Track, outlined
from labeling.exchange.formats.registry import MASK_WRITERS, WRITERS
from labeling.exchange.media_finder import file_stems
from labeling.exchange.models import ExportContent
from labeling.jobs.claims import JobFailed
from labeling.masks.models import Mask
from labeling.masks.selectors import live_masks, signed_masks
from labeling.tracks import models, selectors
from labeling.tracks.boxes import Origin, Placed, boxes_of
from labeling.tracks.classes import accepted

Shown = dict[int, list[tuple[models.Track, Placed]]]
# Each frame's box, by class and by the id of a track or the key of a mask.
Objects = dict[tuple[int, int | str], dict[int, Box]]
BATCH = 500


def _placed(
    tracks: QuerySet[models.Track], frames: list[int] | None
) -> Iterator[tuple[models.Track, Placed]]:
    rows = list(selectors.in_full(tracks).order_by("pk"))
    for row, boxes in zip(rows, boxes_of([row.state for row in rows], frames), strict=True):
        yield from ((row, placed) for placed in boxes)


def _as_box(placed: Placed) -> Box:
    return Box(placed.frame, *placed.box, placed.occluded, placed.attributes, placed.origin == Origin.DRAWN)


class Selection:
    def __init__(self, writing: Writing, times_of: Callable[[Video], NDArray[np.float64]]) -> None:
        self.writing, self.times_of = writing, times_of
        self.project, self.options = writing.export.project, writing.export.options
        self.with_masks = writing.export.what == ExportContent.MASKS
        self.with_boxes = not self.with_masks or self.options["boxes"]
        self.output = (MASK_WRITERS if self.with_masks else WRITERS)[writing.export.format]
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
            labelled = Q(pk__in=self._masks().values("video"))
            for rows in (selectors.live_tracks(), selectors.live_statements()) if self.with_boxes else ():
                labelled |= Q(pk__in=rows.filter(project=self.project).values("video"))
            if not self.with_masks and live_masks().filter(project=self.project).exists():
                self.notes.append("The project also has masks, which an export of boxes leaves out.")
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
                self.counts.update({split: count, "frames": count, "tracks": len(inside)})
                for track in inside:
                    self.counts["boxes"] += sum(box.boxed for box in track.boxes)
                    self.counts["masks"] += sum(box.mask is not None for box in track.boxes)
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

    def _tracks(self) -> QuerySet[models.Track]:
        return (
            selectors.live_tracks() if self.options["all"] else selectors.signed_tracks(project=self.project)
        )

    def _masks(self) -> QuerySet[Mask]:
        rows = (
            live_masks().filter(project=self.project)
            if self.options["all"]
            else signed_masks(project=self.project)
        )
        return rows if self.with_masks else rows.none()

    def _load(self, video: Video) -> tuple[list[int], list[Track]]:
        objects: Objects = defaultdict(dict)
        with self.writing.scope():
            shown = self._shown(video) if self.with_boxes else {}
            for frame in sorted(shown):
                for row, placed in shown[frame]:
                    objects[row.object_class_id, row.pk][frame] = _as_box(placed)
            if self.with_masks:
                self._add_masks(video, objects)
        if any(object_class not in self.class_names for object_class, _ in objects):
            raise JobFailed("A class was added during the export. Start it again.")
        tracks = [
            Track(self.class_names[object_class], [boxes[frame] for frame in sorted(boxes)])
            for (object_class, _), boxes in objects.items()
        ]
        return sorted(set(shown).union(*objects.values())), tracks

    def _add_masks(self, video: Video, objects: Objects) -> None:
        """A mask and its track's box on that frame are one object."""
        masks = self._masks().filter(video=video)
        frames = sorted(set(masks.values_list("frame", flat=True)))
        tracks = self._tracks().filter(pk__in=masks.values("track"))
        boxes: dict[tuple[int, int | str, int], Box] = {
            (row.object_class_id, row.pk, placed.frame): _as_box(placed)
            for row, placed in _placed(tracks, frames)
        }
        for row in masks.select_related("revision", "object_class").order_by("frame", "pk").iterator(BATCH):
            state, kind = row.state, row.object_class_id
            owner: int | str = row.track_id or row.key
            if (before := objects[kind, owner].get(row.frame)) and before.mask:
                owner = row.key
            around = outlined(row.frame, state.rle)._replace(boxed=False)
            box = boxes.get((kind, owner, row.frame), around)
            if not self.with_boxes:
                box = around._replace(occluded=box.occluded, attributes=box.attributes)
            attributes = {**accepted(row.object_class, state.attributes), **box.attributes}
            objects[kind, owner][row.frame] = box._replace(mask=state.rle, attributes=attributes)

    def _shown(self, video: Video) -> Shown:
        if self.options["all"]:
            frames = set(selectors.live_statements().filter(video=video).values_list("frame", flat=True))
        else:
            signed = selectors.training_frames(project=self.project, video=video)
            if not self.output.whole_tracks:
                return signed
            frames = set(signed)
        shown: Shown = defaultdict(list, {frame: [] for frame in frames})
        asked = None
        if self.options["sampled"] and not self.output.whole_tracks:
            asked = sorted(frames.union(video.samples.filter(kept=True).values_list("frame", flat=True)))
        for row, placed in _placed(self._tracks().filter(video=video), asked):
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
        totals = {
            name: self.counts[name] for name in ("frames", "tracks", "boxes", "masks", "train", "val", "test")
        }
        return totals | {"notes": notes}
