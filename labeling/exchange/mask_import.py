"""Saving the masks of a file, each with the track that holds its box."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from labeling.catalog.models import Video
from labeling.exchange.formats.dataset import Box, Dataset
from labeling.exchange.imports import SOURCE, Destination, Outcome
from labeling.masks import services
from labeling.masks.selectors import live_masks
from labeling.masks.state import MaskState

BATCH = 500


def _key(object_class: int, frame: int, counts: str) -> str:
    """What makes an imported mask the same one next time, even after it has been corrected."""
    return "import-" + hashlib.sha256(f"{object_class} {frame} {counts}".encode()).hexdigest()[:32]


@dataclass
class MaskImport:
    video: Video
    held: set[str] = field(
        default_factory=set
    )  # by their pixels now, so that an export that comes back adds nothing
    states: dict[str, MaskState] = field(default_factory=dict)
    repeats: int = 0

    def look_up(self, boxes: Iterable[Box]) -> None:
        if frames := {box.frame for box in boxes if box.mask}:
            rows = live_masks().filter(video=self.video, frame__in=frames)
            looks = rows.values_list("object_class", "frame", "revision__content__rle")
            self.held = {_key(kind, frame, rle["counts"]) for kind, frame, rle in looks.iterator(BATCH)}

    def has(self, object_class: int, box: Box) -> bool:
        return box.mask is not None and _key(object_class, box.frame, box.mask.counts) in self.held

    def add(self, object_class: int, box: Box, track: int | None) -> None:
        if box.mask:
            state = MaskState(box.frame, object_class, box.mask, track, box.attributes)
            key = _key(object_class, box.frame, box.mask.counts)
            self.repeats += self.states.setdefault(key, state) is not state

    def save(self, dataset: Dataset, into: Destination, outcome: Outcome) -> None:
        new = [(key, state) for key, state in self.states.items() if key not in self.held]
        outcome.masks += len(self.states)
        outcome.masks_present += len(self.states)
        for start in range(0, len(new), BATCH):
            states = dict(new[start : start + BATCH])
            added = services.add_masks(video=self.video, author=into.author, source=SOURCE, states=states)
            outcome.masks_present -= len(added)
        if self.repeats:
            dataset.skips[self.video.name, "The mask repeats another in the file."] += self.repeats
