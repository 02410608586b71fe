"""One pass over a file's packets, without decoding: their times, sizes and signs of damage."""

import io
from array import array
from dataclasses import dataclass
from fractions import Fraction
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from workers.video.bitstream import has_length_prefixes, is_idr, units_fill
from workers.video.container import UnreadableVideo, packets
from workers.video.index import Integers

MP4, MATROSKA = "mov,mp4,m4a,3gp,3g2,mj2", "matroska,webm"
# In broadcast formats the clock may restart anywhere; a longer step than this is a restart, not a pause.
RESTARTING_FORMATS = ("mpegts", "mpeg")
MAX_STEP_S = 10
# Bounds memory when a file packs frames more densely than any camera, averaged over the longest video.
MAX_FRAME_RATE = 240
MIN_FRAME_LIMIT = 100_000
# Formats whose duration is written in the header, not estimated from what is there.
DECLARING_FORMATS = (MATROSKA, "flv", "asf", "mxf")
MIN_LOST_S, MIN_LOST_BYTES = 0.25, 1024
KEY, HIDDEN, BROKEN = 1, 2, 4
TS_PACKET_SIZES = (188, 192, 204)


@dataclass(frozen=True)
class Timeline:
    """Arrays have one entry for each packet of the video stream, in stored order."""

    stamps: Integers  # presentation times in ticks, with gaps filled and clock restarts removed
    seek_stamps: Integers  # decoding times as the file has them
    durations: Integers
    positions: Integers
    sizes: Integers
    keys: NDArray[np.bool_]
    hidden: NDArray[np.bool_]  # cut away by an edit list
    broken: NDArray[np.bool_]
    repaired: bool  # some stamps are not the file's own
    only_idr_keys: bool  # H.264 with no open groups and no gradual refresh
    end_s: float  # where the last of all streams ends


def clock_restarted(format_name: str, step_s: float) -> bool:
    return step_s < -1 or (step_s > MAX_STEP_S and format_name in RESTARTING_FORMATS)


def clock(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def too_long(max_duration_s: float) -> UnreadableVideo:
    return UnreadableVideo(f"The video is longer than the limit of {clock(max_duration_s)}. Split it.")


def time_base(stream: av.VideoStream) -> Fraction:
    return (
        Fraction(stream.time_base.numerator, stream.time_base.denominator)
        if stream.time_base
        else Fraction(1)
    )


def read_timeline(container: InputContainer, stream: av.VideoStream, max_duration_s: float) -> Timeline:
    tick_s, format_name = float(time_base(stream)), container.format.name
    usual = max(1, round(1 / (float(stream.guessed_rate or 25) * tick_s)))
    max_frames = max(MIN_FRAME_LIMIT, max_duration_s * MAX_FRAME_RATE)
    length_prefixed = has_length_prefixes(stream)
    rows, ends = array("q"), {}
    count = offset = duration = bytes_read = most_unread = decoded_at = 0
    first = previous = None
    repaired = False
    only_idr_keys = stream.codec_context.name == "h264"
    subtitles = {each.index for each in container.streams.subtitles}
    restarts = []
    for packet in packets(container):
        pts, dts = packet.pts, packet.dts
        bytes_read += packet.size
        if pts is not None and packet.stream_index not in subtitles:
            ends[packet.stream_index] = (pts + (packet.duration or 0), packet.time_base)
        if packet.stream_index != stream.index:
            continue
        stamp = dts if pts is None else pts
        expected = 0 if previous is None else previous + (duration or usual)
        if stamp is None:
            stamp, repaired = expected - offset, True
        elif previous is not None and format_name != MP4:
            step_s = (stamp + offset - previous) * tick_s
            # At a low frame rate, reordering alone steps back by seconds. It never does so at a keyframe.
            if (packet.is_keyframe or abs(step_s) > MAX_STEP_S) and clock_restarted(format_name, step_s):
                offset, repaired = expected - stamp, True
                restarts.append(count)
        paused = previous is not None and (stamp + offset - expected) * tick_s > MIN_LOST_S
        if format_name == "mpegts" and count and dts is not None:
            # Its framing adds enough bytes to pass for a hole, so reordering must not pass for a pause.
            paused = MIN_LOST_S < (dts - decoded_at - duration) * tick_s <= MAX_STEP_S
        decoded_at = stamp if dts is None else dts
        duration = packet.duration or 0
        previous = stamp + offset if previous is None else max(previous, stamp + offset)
        broken = packet.is_corrupt or (length_prefixed and not units_fill(packet))
        if format_name in (MATROSKA, "mpegts") and packet.pos is not None:
            # These demuxers can step over damage without a word, leaving a hole in both bytes and time.
            unread = packet.pos + packet.size - bytes_read
            broken |= paused and unread - most_unread > MIN_LOST_BYTES
            most_unread = max(most_unread, unread)
        if packet.is_keyframe and only_idr_keys:
            only_idr_keys = is_idr(packet, length_prefixed=length_prefixed)
        flags = KEY * packet.is_keyframe | HIDDEN * packet.is_discard | BROKEN * broken
        position = -1 if packet.pos is None else packet.pos
        rows.extend((stamp + offset, decoded_at, duration, position, packet.size, flags))
        if not packet.is_discard:
            first = previous if first is None else first
            if (previous - first) * tick_s > max_duration_s:
                raise too_long(max_duration_s)
        if (count := count + 1) > max_frames:
            raise UnreadableVideo(f"The video has more than the limit of {max_frames:,.0f} frames. Split it.")
    stamps, seek_stamps, durations, positions, sizes, bits = np.frombuffer(rows, np.int64).reshape(-1, 6).T
    keys, hidden, damaged = (bits & KEY > 0), (bits & HIDDEN > 0), (bits & BROKEN > 0)
    for restart in restarts:
        # Joining two recordings upsets the transport's counter, which flags the good packets before it.
        damaged[max(0, restart - 2) : restart] = False
    end_s = max((end * float(base) for end, base in ends.values()), default=0.0)
    end_s = max(end_s, ((previous or 0) + (duration or usual)) * tick_s)
    durations = np.where(durations > 0, durations, usual)
    return Timeline(
        stamps,
        seek_stamps,
        durations,
        positions,
        sizes,
        keys,
        hidden,
        damaged,
        repaired,
        only_idr_keys,
        end_s,
    )


def declared_duration_s(container: InputContainer, stream: av.VideoStream) -> float | None:
    """The length that the file's header promises, where it has one."""
    if container.format.name == "avi":
        return float(stream.frames * time_base(stream))
    if container.format.name == MP4 and stream.duration:
        return float(stream.duration * time_base(stream))
    if container.format.name in DECLARING_FORMATS and container.duration:
        return container.duration / av.time_base
    return None


def is_cut_short(source: BinaryIO, container: InputContainer, stream: av.VideoStream, line: Timeline) -> bool:
    if line.broken[-1]:
        return True
    if container.format.name == MP4:
        return len(stream.index_entries) > len(line.sizes) and stream.index_entries[len(line.sizes)].size > 0
    if container.format.name == "mpegts":
        size = source.seek(0, io.SEEK_END)
        return all(size % packet_size for packet_size in TS_PACKET_SIZES)
    declared_s = declared_duration_s(container, stream)
    frame_s = float(int(line.durations[-1]) * time_base(stream))
    return declared_s is not None and declared_s - line.end_s > max(0.25, 3 * frame_s)
