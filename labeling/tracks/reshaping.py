"""New states from old ones. The tracker's boxes stay wherever the keyframes around them are the same."""

from collections.abc import Sequence
from dataclasses import replace

from labeling.errors import Refusal
from labeling.tracks.boxes import boxes_of
from labeling.tracks.state import ABSENT, Keyframe, Part, Span, State, clipped


def refitted(new: State, olds: Sequence[State], frame_count: int) -> State:
    """`new` with what is known of its stretches. The others wait for the tracker, and show the old boxes meanwhile."""
    known = {each: old for old in olds if old.follow for each in old.stretches(frame_count)}
    parts: list[Part] = []
    waiting: list[Span] = []
    first_stop = last_stop = ""
    for stretch in new.stretches(frame_count) if new.follow else ():
        start, stop = stretch.start, stretch.stop
        if same := known.get(stretch):
            parts += clipped(same.parts, start, stop)
            waiting += clipped(same.waiting, start, stop)
            first_stop = first_stop if stretch.before else same.stops[0]
            last_stop = last_stop if stretch.after else same.stops[1]
            continue
        waiting.append(Span(start, stop))
        for old in olds:
            parts += (found := [part for part in clipped(old.parts, start, stop) if part.run != ABSENT])
            start = found[-1].stop if found else start
    return replace(new, parts=tuple(parts), waiting=tuple(waiting), stops=(first_stop, last_stop))


def _pin(state: State, frame: int) -> Keyframe:
    """A keyframe that holds the track's box on this frame where it is."""
    [boxes] = boxes_of([state], [frame])
    held = state.keyframes[boxes.keyframes[0]]
    return held if held.frame == frame else replace(held, frame=frame, box=next(iter(boxes)).box, drawn=False)


def _gone(beside: Keyframe, frame: int) -> Keyframe:
    return Keyframe(frame, beside.box, outside=True, drawn=False)


def spliced(head: State | None, tail: State | None, frame: int, frame_count: int) -> State:
    """One track's boxes before a frame and another's from it on, all exactly where they were."""
    before = clipped(head.spans, 0, frame) if head else []
    after = clipped(tail.spans, frame, frame_count) if tail else []
    identity = head or tail
    if not identity or not (before or after):
        raise Refusal("nothing_left", f"That would leave a track without boxes on one side of frame {frame}.")
    keyframes: list[Keyframe] = []
    parts: list[Part] = []
    waiting: list[Span] = []
    if head and before:
        end = before[-1].stop
        keyframes += [*(key for key in head.keyframes if key.frame < end - 1), _pin(head, end - 1)]
        if end < (after[0].start if after else frame_count):
            keyframes.append(_gone(keyframes[-1], end))
        parts += clipped(head.parts, 0, end - 1)
        waiting += clipped(head.waiting, 0, end - 1)
    if tail and after:
        pin = _pin(tail, after[0].start)
        if pin.frame and not before:
            keyframes.append(_gone(pin, pin.frame - 1))
        keyframes += [pin, *(key for key in tail.keyframes if key.frame > pin.frame)]
        parts += clipped(tail.parts, pin.frame + 1, frame_count)
        waiting += clipped(tail.waiting, pin.frame + 1, frame_count)
    return replace(
        identity,
        keyframes=tuple(keyframes),
        follow=identity.follow or bool(parts or waiting),
        parts=tuple(parts),
        waiting=tuple(waiting),
        stops=(head.stops[0] if head and before else "", tail.stops[1] if tail and after else ""),
    )


def merged(kept: State, added: State, frame_count: int) -> State:
    """One track through the keyframes of both. A gap stays only where a keyframe says outside."""
    keyframes: dict[int, Keyframe] = {}
    for own, other in ((kept, added), (added, kept)):
        start = own.spans[0].start
        earlier = [key for key in other.keyframes if key.frame < start]
        # The other's gap would otherwise hide what was tracked back from this one's first keyframe.
        pins = [_pin(own, start)] if earlier and earlier[-1].outside else []
        for key in [*pins, *own.keyframes]:
            if key.outside and (
                clipped(other.spans, key.frame, key.frame + 1) or (earlier and key.frame < start)
            ):
                continue
            rival = keyframes.setdefault(key.frame, key)
            if not (key.outside or rival.outside) and key.drawn and rival.drawn and key.box != rival.box:
                raise Refusal(
                    "overlap", f"Both tracks have a drawn box on frame {key.frame}. Delete one of them."
                )
            keyframes[key.frame] = max(rival, key, key=lambda each: (not each.outside, each.drawn))
    whole = replace(
        kept,
        keyframes=tuple(keyframes[frame] for frame in sorted(keyframes)),
        attributes={**added.attributes, **kept.attributes},
        follow=kept.follow or added.follow,
    )
    return refitted(whole, sorted((kept, added), key=lambda state: state.spans[0]), frame_count)
