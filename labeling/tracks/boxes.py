"""A track's box on any frame. The editor, the API, the models and the exports all ask here."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import TextChoices
from numpy.typing import ArrayLike, NDArray

from labeling.tracks.models import Run
from labeling.tracks.state import ABSENT, Box, Part, State

ROW = np.dtype(("<f4", 5))


class Origin(TextChoices):
    DRAWN = "drawn"
    TRACKED = "tracked"
    INTERPOLATED = "interpolated"


@dataclass(frozen=True, slots=True)
class Placed:
    frame: int
    box: Box
    origin: str
    keyframe: bool
    confidence: float | None  # the tracker's
    occluded: bool
    attributes: Mapping[str, str]  # the track's, and over them the frame's


@dataclass(frozen=True)
class Boxes:
    """Those of the frames asked for on which the track has a box."""

    state: State
    frames: NDArray[np.int64]  # (n,)
    boxes: NDArray[np.float64]  # (n, 4)
    confidences: NDArray[np.float64]  # (n,) NaN where the box is not the tracker's
    keyframes: NDArray[np.intp]  # (n,) the place of the keyframe that is in force

    def __len__(self) -> int:
        return len(self.frames)

    def __iter__(self) -> Iterator[Placed]:
        columns = (self.frames, self.boxes, self.confidences, self.keyframes)
        for frame, box, confidence, place in zip(*(each.tolist() for each in columns), strict=True):
            key, tracked = self.state.keyframes[place], confidence == confidence
            exact = key.frame == frame
            guessed = Origin.TRACKED if tracked or exact else Origin.INTERPOLATED
            yield Placed(
                frame=frame,
                box=tuple(box),
                origin=Origin.DRAWN if exact and key.drawn else guessed,
                keyframe=exact,
                confidence=confidence if tracked else None,
                occluded=key.occluded,
                attributes={**self.state.attributes, **key.attributes},
            )


def boxes_of(states: Sequence[State], frames: ArrayLike | None = None) -> list[Boxes]:
    """Each track's boxes on these ascending frames, or on all of its own, in at most one query."""
    asked = None if frames is None else np.asarray(frames, np.int64)
    visible = [_visible(state, asked) for state in states]
    parts = [_near(state.parts, shown) for state, shown in zip(states, visible, strict=True)]
    runs = Run.objects.in_bulk({part.run for each in parts for part in each})
    return [_boxes(*each, runs) for each in zip(states, visible, parts, strict=True)]


def _visible(state: State, asked: NDArray[np.int64] | None) -> NDArray[np.int64]:
    if asked is None:
        return np.concatenate([np.arange(*span) for span in state.spans])
    return np.concatenate([asked[slice(*asked.searchsorted(span))] for span in state.spans])


def _near(parts: Iterable[Part], frames: NDArray[np.int64]) -> list[Part]:
    """The parts among these frames, and one on each side to interpolate from."""
    if not len(frames):
        return []
    filled = [part for part in parts if part.run != ABSENT]
    first = bisect_right(filled, frames[0], key=lambda part: part.stop)
    return filled[max(0, first - 1) : bisect_left(filled, frames[-1] + 1, key=lambda part: part.start) + 1]


def _boxes(state: State, frames: NDArray[np.int64], parts: list[Part], runs: Mapping[int, Run]) -> Boxes:
    key_frames = np.array([key.frame for key in state.keyframes])
    at: list[NDArray[np.int64]] = [key_frames]
    rows: list[NDArray[np.floating]] = [np.array([(*key.box, np.nan) for key in state.keyframes])]
    for part in parts:
        run = runs[part.run]
        at.append(np.arange(part.start, part.stop))
        found = np.frombuffer(run.rows, ROW)[part.start - run.start : part.stop - run.start]
        # Float32 would show its noise in every export.
        rows.append(found.astype(np.float64).round(3))
    order = np.concatenate(at).argsort()
    known, values = np.concatenate(at)[order], np.concatenate(rows)[order]
    boxes = np.stack([np.interp(frames, known, column) for column in values.T[:4]], axis=1)
    nearest = known.searchsorted(frames).clip(max=len(known) - 1)
    confidences = np.where(known[nearest] == frames, values[nearest, 4], np.nan)
    return Boxes(state, frames, boxes, confidences, (key_frames.searchsorted(frames, "right") - 1).clip(0))
