"""Checking an upload and indexing its frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from workers.video.container import Decoder, UnreadableVideo, main_video, open_container, packets
from workers.video.display import Display
from workers.video.index import FrameIndex, Integers, coarse_sizes
from workers.video.playable import browsers_decode, browsers_open
from workers.video.timeline import (
    Timeline,
    clock,
    declared_duration_s,
    is_cut_short,
    read_timeline,
    time_base,
    too_long,
)

# In these, a whole progressive packet is one frame. Others have placeholder, packed or invisible frames.
ONE_FRAME_A_PACKET = {"h264", "hevc", "vp9", "av1", "prores", "dnxhd", "mjpeg", "ffv1", "rawvideo", "dvvideo"}
# These may store an interlaced frame as two packets.
FIELD_CODED = {"h264", "hevc"}
INTERLACED_FIELD_ORDERS = range(2, 6)  # FFmpeg's AVFieldOrder
# Enough frames to meet reordering, if the stream has any.
TRIAL_FRAMES = 48
NOTHING_DECODES = "No frame of the video can be decoded: it is damaged, cut short or encrypted."


@dataclass(frozen=True)
class Inspection:
    width: int
    height: int
    frame_count: int
    duration_s: float
    codec: str
    playable: bool  # browsers show the original upright, with their clock equal to `index.seconds`
    warning: str  # empty, or how much of a truncated or damaged file could be read
    index: FrameIndex


def inspect(source: BinaryIO, *, max_pixels: int, max_duration_s: float, still: bool = False) -> Inspection:
    """Raises `UnreadableVideo` with the cause if the file is no usable video or is past a limit."""
    with open_container(source) as container:
        stream = main_video(container)
        _check_size(stream.codec_context.width, stream.codec_context.height, max_pixels)
        declared_s = declared_duration_s(container, stream)
        # An unfinished AVI's header holds a placeholder count.
        if declared_s and declared_s > max_duration_s + 1 and container.format.name != "avi":
            raise too_long(max_duration_s)
        line = read_timeline(container, stream, max_duration_s)
        if not len(line.sizes):
            raise UnreadableVideo(NOTHING_DECODES)
        cut_short = is_cut_short(source, container, stream, line)

    with open_container(source) as container:
        stream = main_video(container)
        codec = stream.codec_context.codec.canonical_name
        decoder = Decoder(stream, max_pixels)
        decoded = _decode(container, stream, decoder, line)
        first_packet, first = next(decoded, (0, None))
        if first is None:
            raise UnreadableVideo(NOTHING_DECODES)
        display = Display.of(first, float(stream.sample_aspect_ratio or 1))
        _check_size(display.width, display.height, max_pixels)
        shown = _order_by_stamps(line, stream, first)
        seen = [first_packet]
        if shown is not None and stream.codec_context.has_b_frames and (np.diff(shown) > 0).all():
            # The codec may reorder, yet the stamps never do: they may be decoding times in disguise.
            seen += [number for number, _ in islice(decoded, TRIAL_FRAMES)]
        if shown is None or shown[: len(seen)].tolist() != seen:
            shown = np.fromiter(dict.fromkeys([*seen, *(number for number, _ in decoded)]), np.int64)
        if len(shown) == 1 and not (cut_short or still):
            raise UnreadableVideo("The file is a single still picture, not a video.")

        damaged = bool(decoder.errors or line.broken[:-1].any())
        stamps = line.stamps[shown]
        # Frames hidden at the start, or times that we made up, would put a browser's clock out of step.
        regular = not (damaged or line.repaired) and shown[0] == 0 and (np.diff(stamps) > 0).all()
        whole = len(shown) == np.count_nonzero(~line.hidden[: shown.max() + 1]) == shown.max() + 1
        # Chromium fails, or shows another frame, when it seeks to a key that is not an IDR picture.
        copyable = bool(regular and whole and line.only_idr_keys and browsers_decode(stream, first, display))
        index = _index(stream, line, shown, display, max_pixels, copyable)
        playable = copyable and index.origin == 0 and not cut_short and browsers_open(container, stream)

    if index.duration_s > max_duration_s:
        raise too_long(max_duration_s)
    return Inspection(
        width=display.width,
        height=display.height,
        frame_count=index.frame_count,
        duration_s=index.duration_s,
        codec=codec,
        playable=playable,
        warning=_warning(index, declared_s, cut_short=cut_short, damaged=damaged),
        index=index,
    )


def _check_size(width: int, height: int, max_pixels: int) -> None:
    if width * height > max_pixels:
        raise UnreadableVideo(f"The video is {width} x {height}, past the limit of {max_pixels:,} pixels.")


def _decode(
    container: InputContainer, stream: av.VideoStream, decoder: Decoder, line: Timeline
) -> Iterator[tuple[int, av.VideoFrame]]:
    whole = len(line.sizes) - int(line.broken[-1])
    # A recording that starts between keyframes has nothing to predict its first frames from.
    for number, packet in islice(enumerate(packets(container, stream)), int(line.keys.argmax()), whole):
        yield from decoder.decode(number, packet)
    yield from decoder.drain()


def _order_by_stamps(line: Timeline, stream: av.VideoStream, first: av.VideoFrame) -> Integers | None:
    """Each frame's packet, or None where only decoding can tell."""
    context = stream.codec_context
    codec = context.codec.canonical_name
    interlaced = first.interlaced_frame or context.field_order in INTERLACED_FIELD_ORDERS
    if codec not in ONE_FRAME_A_PACKET or (interlaced and codec in FIELD_CODED):
        return None
    if line.repaired or line.broken[:-1].any():
        return None
    kept = np.flatnonzero(~line.hidden & ~line.broken)
    kept = kept[kept >= line.keys.argmax()]
    shown = kept[np.argsort(line.stamps[kept], kind="stable")]
    return shown if (np.diff(line.stamps[shown]) > 0).all() else None


def _index(
    stream: av.VideoStream, line: Timeline, shown: Integers, display: Display, max_pixels: int, copyable: bool
) -> FrameIndex:
    # Where a file stamps frames in stored order, the nth smallest stamp belongs to the nth frame shown.
    stamps = np.sort(line.stamps[shown])
    end = stamps[-1] + line.durations[shown[-1]]
    first_key = int(line.keys.argmax())
    later_keys = shown[1:][line.keys[shown[1:]] & (shown[1:] > first_key)]
    # Keys that are shown out of their stored order cannot be started from.
    keys = np.concatenate([[first_key], later_keys[later_keys == np.maximum.accumulate(later_keys)]])
    return FrameIndex(
        stream=stream.index,
        display=display,
        max_pixels=max_pixels,
        browsers_decode=copyable,
        time_base=time_base(stream),
        origin=int(stamps[0]),
        ticks=np.append(stamps, end) - stamps[0],
        packet_of_frame=shown,
        packet_sizes=coarse_sizes(line.sizes),
        key_packets=keys,
        key_positions=line.positions[keys],
        key_sizes=line.sizes[keys],
        key_stamps=line.seek_stamps[keys],
    )


def _warning(index: FrameIndex, declared_s: float | None, *, cut_short: bool, damaged: bool) -> str:
    if not (cut_short or damaged):
        return ""
    promised = f" of {clock(declared_s)}" if declared_s and declared_s > index.duration_s + 0.1 else ""
    fault = "cut short" if cut_short else "damaged"
    extent = f"{clock(index.duration_s)}{promised}"
    return f"The file is {fault}: {index.frame_count:,} frames could be read, over {extent}."
