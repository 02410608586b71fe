"""What one revision of a track holds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeVar

Box = tuple[float, float, float, float]  # x, y, width, height in display pixels
# In place of a run: the tracker found that the object is not there.
ABSENT = 0


@dataclass(frozen=True, slots=True)
class Keyframe:
    """Outside, occluded and the attributes hold until the next keyframe."""

    frame: int
    box: Box
    outside: bool = False
    occluded: bool = False
    drawn: bool = True
    attributes: Mapping[str, str] = field(default_factory=dict)


KEYFRAME_DEFAULTS = {"outside": False, "occluded": False, "drawn": True, "attributes": {}}


class Span(NamedTuple):
    start: int
    stop: int


class Part(NamedTuple):
    """The frames on which a run of the tracker gives the track's boxes."""

    start: int
    stop: int
    run: int


S = TypeVar("S", Span, Part)


def clipped(spans: Sequence[S], start: int, stop: int) -> list[S]:
    """What lies between start and stop of these ascending spans."""
    first = bisect_right(spans, start, key=lambda each: each.stop)
    among = spans[first : bisect_left(spans, stop, key=lambda each: each.start)]
    cut = (each._replace(start=max(each.start, start), stop=min(each.stop, stop)) for each in among)
    return [each for each in cut if each.start < each.stop]


class Stretch(NamedTuple):
    """The frames between two keyframes, or beyond the first or the last, with the boxes at its ends."""

    start: int
    stop: int
    before: Box | None
    after: Box | None
    # The keyframe after it says that the object has gone.
    closed: bool


@dataclass(frozen=True)
class State:
    object_class: int
    keyframes: tuple[Keyframe, ...]  # by frame; at least one is not outside
    attributes: Mapping[str, str] = field(default_factory=dict)
    # Whether edits are handed to the tracker. A single-frame box has one keyframe and does not follow.
    follow: bool = False
    parts: tuple[Part, ...] = ()  # by frame, apart from each other and from the keyframes
    waiting: tuple[Span, ...] = ()
    # Why the tracker stopped before the first keyframe, and after the last.
    stops: tuple[str, str] = ("", "")
    deleted: bool = False

    @classmethod
    def from_content(cls, content: dict[str, Any]) -> Self:
        parsed: dict[str, Any] = {
            "keyframes": tuple(Keyframe(**k | {"box": tuple(k["box"])}) for k in content["keyframes"]),
            "parts": tuple(Part(*each) for each in content["parts"]),
            "waiting": tuple(Span(*each) for each in content["waiting"]),
            "stops": tuple(content["stops"]),
        }
        return cls(**content | parsed)

    def to_content(self) -> dict[str, Any]:
        keyframes = [
            {"frame": each.frame, "box": each.box}
            | {
                name: held
                for name, usual in KEYFRAME_DEFAULTS.items()
                if (held := getattr(each, name)) != usual
            }
            for each in self.keyframes
        ]
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"keyframes": keyframes}

    @property
    def authored(self) -> tuple[Any, ...]:
        """What a person decides; the rest is the tracker's."""
        return self.object_class, self.keyframes, self.attributes, self.follow, self.deleted

    @cached_property
    def spans(self) -> list[Span]:
        """The frames on which the track has a box."""
        first, last = self.keyframes[0], self.keyframes[-1]
        found = [Span(a.frame, b.frame) for a, b in pairwise(self.keyframes) if not a.outside]
        if self.parts and self.parts[0].start < first.frame:
            found.insert(0, Span(self.parts[0].start, first.frame))
        if not last.outside:
            found.append(Span(last.frame, max(last.frame + 1, self.parts[-1].stop if self.parts else 0)))
        # An absence always runs up to the keyframe that closes its stretch.
        gone = {part.stop: part.start for part in self.parts if part.run == ABSENT}
        joined: list[Span] = []
        for start, stop in found:
            start = joined.pop().start if joined and joined[-1].stop == start else start
            joined.append(Span(start, gone.get(stop, stop)))
        return joined

    def stretches(self, frame_count: int) -> Iterator[Stretch]:
        """Those in which the object may be."""
        for a, b in pairwise([None, *self.keyframes, None]):
            start, stop = a.frame + 1 if a else 0, b.frame if b else frame_count
            if start < stop and (anchor := a or b) and not anchor.outside:
                yield Stretch(start, stop, a.box if a else None, b.box if b else None, bool(b and b.outside))
