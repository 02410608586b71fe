"""What can be told from the outline of an H.264 or HEVC packet, without decoding it."""

import re
from collections.abc import Iterator

import av

IDR_UNIT = 5
IDR_AFTER_START_CODE = re.compile(rb"\x00\x00\x01[\x25\x45\x65]")


def has_length_prefixes(stream: av.VideoStream) -> bool:
    """Whether packets are made of units that each start with a four-byte length."""
    at = {"h264": 4, "hevc": 21}.get(stream.codec_context.name)
    header = stream.codec_context.extradata or b""
    return at is not None and len(header) > at and header[0] == 1 and header[at] & 3 == 3


def units_fill(packet: av.Packet) -> bool:
    """Whether the lengths add up, as they seldom do in a damaged packet."""
    return 0 < max((end for _, end in _units(packet)), default=0) <= packet.size


def is_idr(packet: av.Packet, *, length_prefixed: bool) -> bool:
    """Whether nothing from this H.264 packet on depends on an earlier one."""
    if length_prefixed:
        return any(header & 31 == IDR_UNIT for header, _ in _units(packet))
    return IDR_AFTER_START_CODE.search(bytes(packet)) is not None


def _units(packet: av.Packet) -> Iterator[tuple[int, int]]:
    """Each unit's first byte, and where the unit ends. Zeros may pad the packet after the last."""
    data, at = memoryview(packet), 0
    while at + 4 < len(data) and (length := int.from_bytes(data[at : at + 4])):
        header, at = data[at + 4], at + 4 + length
        yield header, at
