"""Fitting a file's boxes and masks to the footage that they were matched with."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeling.exchange.formats.dataset import Box, Dataset, Source, Track, outlined, pixels
from labeling.exchange.formats.geometry import between, scaled, upright
from labeling.exchange.formats.outlines import Misfit, Size, painted

# Pixels by which two boxes may differ and be the same: other tools round to hundredths.
SAME = 0.02
MAX_SIDE = 1_000_000


class Target(NamedTuple):
    width: int
    height: int
    frame_count: int
    # (frames + 1,) seconds. Needed only for a source with a clock.
    times: NDArray[np.float64] | None = None


def placed(source: Source, target: Target, frame: int | None, into: Dataset) -> list[Track]:
    """The source's tracks in the target's pixels and frames. An image's boxes go to `frame`."""
    width, height = source.size or target[:2]
    if (width, height) == (target.height, target.width) != target[:2]:
        cause = (
            "The file has its width and height the other way round, so things would be in the wrong place."
        )
        into.skip(source, cause, source.weight)
        return []
    if source.fractions:
        width = height = 1
    elif min(width, height) < 1:
        into.skip(source, "The file says that the picture is smaller than a pixel.", source.weight)
        return []
    elif (width, height) != target[:2]:
        into.note(
            f"Annotations were scaled from {width:g}x{height:g} to {target.width}x{target.height} pixels."
        )
    ticks = _tick_times(source, target, into)
    tracks = []
    for track in source.tracks:
        boxes: list[Box] = []
        for given in track.boxes:
            at = given.frame if frame is None else frame
            if ticks and target.times is not None:
                shown = int(target.times.searchsorted((at + 0.5) / ticks, "right")) - 1
                at = min(shown, target.frame_count - 1) if at / ticks < target.times[-1] else shown
            box = upright(scaled(given, target.width / width, target.height / height))
            box = Box._make((at, *map(pixels, box[1:5]), *box[5:]))
            if ticks and boxes and boxes[-1].frame == at:
                into.skip(source, "Two of a track's keyframes fall on one frame of the video.")
                boxes[-1] = boxes[-1]._replace(continues=box.continues)
            elif fault := _fault(box, target):
                into.skip(source, fault)
                boxes[-1:] = [each._replace(continues=False) for each in boxes[-1:]]
            else:
                if given.rotation % 90:
                    into.skip(source, "VA cannot hold rotation. The upright boxes around them were kept.")
                box = _with_mask(box, (width, height), target, source, into)
                boxes += [box] if box.boxed or box.mask else []
        if boxes:
            tracks.append(Track(track.object_class, boxes, track.identity))
    return tracks


def _with_mask(box: Box, stated: Size, target: Target, source: Source, into: Dataset) -> Box:
    if not box.parts:
        return box
    try:
        mask = painted(box.parts, stated, target.width, target.height)
    except Misfit as cause:
        into.skip(source, str(cause))
        return box._replace(parts=())
    if mask is not box.parts[0]:
        into.hold(mask)
    return box._replace(parts=(), mask=mask)


def _tick_times(source: Source, target: Target, into: Dataset) -> float | None:
    """The ticks a second of a clock that ran over this very video. Otherwise ticks are taken to be frames."""
    if source.clock is None or target.times is None:
        return None
    (rate, duration_s), length_s = source.clock, float(target.times[-1])
    if duration_s and math.isclose(duration_s, length_s, rel_tol=0.01, abs_tol=1.5 / rate):
        return rate
    if not math.isclose(rate, target.frame_count / length_s, rel_tol=0.02):
        into.note(
            f"“{source.title}” was labelled at {rate:.4g} frames a second, which is not the video's rate. "
            "Its frame numbers were kept."
        )
    return None


def _fault(box: Box, target: Target) -> str | None:
    if not 0 <= box.frame < target.frame_count:
        return f"The box is not on one of the video's {target.frame_count:,} frames."
    if not (box.width > 0 and box.height > 0):
        return "The box has no area."
    if not max(box.width, box.height) <= MAX_SIDE:
        return "The box is far larger than the picture."
    if box.x >= target.width or box.y >= target.height or box.x + box.width <= 0 or box.y + box.height <= 0:
        return "The box is outside the picture."
    return None


def joined(tracks: list[Track]) -> Iterator[Track]:
    """One track for each identity, in order of frames. A second box on a frame stands alone."""
    by_identity: dict[tuple[str, str], dict[int, Box]] = {}
    for track in tracks:
        if track.identity is None:
            yield track
            continue
        held = by_identity.setdefault((track.object_class, track.identity), {})
        for box in track.boxes:
            if held.setdefault(box.frame, box) is not box:
                yield Track(track.object_class, [box._replace(continues=False)])
    for (object_class, identity), held in by_identity.items():
        yield Track(object_class, [held[frame] for frame in sorted(held)], identity)


def keyframes(boxes: list[Box], frame_count: int) -> Iterator[tuple[Box, bool]]:
    """The boxes that VA must store to show these, each with whether it only says that the object has left."""
    if boxes[-1].continues and boxes[-1].frame < frame_count - 1:
        boxes = [*boxes, boxes[-1]._replace(frame=frame_count - 1, drawn=False)]
    anchor = boxes[0]
    passed: list[Box] = []
    for before, box, after in zip([None, *boxes[:-1]], boxes, [*boxes[1:], None], strict=True):
        stays = after is not None and (box.continues or after.frame == box.frame + 1)
        arrives = before is None or not (before.continues or box.frame == before.frame + 1)
        if not (box.drawn or arrives) and stays and box[5:7] == anchor[5:7]:
            passed.append(box)
            continue
        # Boxes that only lie on the line between two others need no keyframe, and so follow a correction.
        if not all(same_place(each, between(anchor, box, each.frame)) for each in passed):
            yield from ((each, False) for each in passed)
        anchor, passed = box, []
        yield box, False
        if after is not None and not stays:
            yield box._replace(frame=box.frame + 1), True


def same_place(first: Box, second: Box) -> bool:
    return all(abs(a - b) <= SAME for a, b in zip(first[1:5], second[1:5], strict=True))


def only_surrounds_its_mask(box: Box) -> bool:
    return box.mask is not None and same_place(box, outlined(0, box.mask))
