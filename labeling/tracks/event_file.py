"""Reading a CSV file of events, whose times are offsets into a video or times on a clock."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Any, BinaryIO, NamedTuple

from dateutil import parser
from django.db.models import TextChoices

from labeling.table_file import NOTHING, BadFile, Layout, comparable, decimal_mark, read_table, seconds_in

MAX_ROWS = 20_000
MAX_NAME = 200
MAX_CELL = 100
# No video is this long, so a larger number counts from 1970: seconds, and from the second on milliseconds.
EPOCH_S, EPOCH_MS = 1e8, 1e11
# A spreadsheet may save a date as its count of days. These are the years 2000 to 2099.
SPREADSHEET_EPOCH, SPREADSHEET_DAYS = datetime(1899, 12, 30), range(36_526, 73_051)  # noqa: DTZ001
UNIT = re.compile(r"(?<=\d) ?(?:s|secs?|seconds)$")
HEADINGS = {
    "video": ["video", "videoname", "file", "filename"],
    "name": ["name", "event", "eventname", "label"],
    "date": ["date", "day"],
    "offset": ["offset", "offsets", "starts", "times", "seconds", "startseconds"],
    "clock": ["clock", "clocktime", "timeofday"],
    "time": ["time", "start", "starttime", "timestamp", "datetime", "from", "when"],
    "end": ["end", "ends", "endtime", "endseconds", "to"],
}
LAYOUT = Layout(
    HEADINGS,
    lambda line, columns: bool(columns & {"offset", "clock", "time", "date"}),
    "a column named time, start or offset",
)
YEAR_LAST = re.compile(r"(?<![\d:.\-/])(\d\d?)([./-])(\d\d?)\2\d\d(?:\d\d)?(?![\d:])")
# dateutil reads the sign after these the way that POSIX does, which is not what people mean.
NAMED_OFFSET = re.compile(r"(?:UTC|GMT)\s*(?=[+-])")
UNKNOWN_DAYS = datetime(1, 1, 1), datetime(2, 2, 2, 1)  # noqa: DTZ001


class DateOrder(TextChoices):
    DAY_FIRST = "day_first"
    MONTH_FIRST = "month_first"


class Times(TextChoices):
    OFFSETS = "offsets"
    CLOCK = "clock"


class Reading(NamedTuple):
    """A cell can mean both: 0:12:30 is 750 seconds, and half past midnight."""

    offset_s: float | None
    clock: datetime | time | None


class Row(NamedTuple):
    line: int
    video: str
    name: str
    start: Reading
    end: Reading | None


def read_events(file: BinaryIO, *, encoding: str, date_order: str | None) -> list[Row]:
    table: list[tuple[Any, ...]] = [
        (line, video, name, *map(_plain, times))
        for line, video, name, *times in read_table(file, LAYOUT, encoding=encoding, max_rows=MAX_ROWS)
    ]
    cells = [(line, cell) for line, _, _, *times in table for cell in times]
    if long := next((line for line, cell in cells if len(cell) > MAX_CELL), None):
        raise BadFile(f"Line {long} has over {MAX_CELL} characters where a time should be.")
    mark, day_first = decimal_mark(cells), _day_first(cells, date_order)
    return [_row(*each, mark=mark, day_first=day_first) for each in table]


def _plain(cell: str) -> str:
    return "" if cell.lower() in NOTHING else UNIT.sub("", comparable(cell))


def _row(line: int, video: str, name: str, *times: str, mark: str, day_first: bool) -> Row:
    day, offset, clock, either, end = times
    start, day = (offset or clock or either, day) if offset or clock or either else (day, "")
    if not start:
        raise BadFile(f"Line {line} has no time. Add one, or remove the line.")
    if len(name) > MAX_NAME or "\0" in name + video:
        raise BadFile(f"Line {line}: the name has over {MAX_NAME} characters, or a null character.")

    def reading(cell: str) -> Reading:
        number = seconds_in(cell, mark)
        if number is not None and ":" not in cell:
            found = _number(number, is_offset=bool(offset))
        elif offset and number is not None:
            found = Reading(number, None)
        else:
            found = Reading(None if day or clock else number, _clock(cell, day, day_first))
        if found == (None, None):
            raise BadFile(
                f"Line {line}: {cell!r} is not a time. Write seconds, 0:01:23 or 2025-03-30 14:05:00."
            )
        return found

    return Row(line, video, name, reading(start), reading(end) if end else None)


def _number(number: float, *, is_offset: bool) -> Reading:
    if EPOCH_S < number < 100 * EPOCH_MS:
        return Reading(None, datetime.fromtimestamp(number / 1000 ** (number > EPOCH_MS), UTC))
    if int(number) in SPREADSHEET_DAYS and not is_offset:
        return Reading(number, SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400, 3)))
    return Reading(number, None)


def _day_first(cells: Iterable[tuple[int, str]], order: str | None) -> bool:
    """Of dates that end in the year. Points between their parts are used only where the day comes first."""
    if order:
        return order == DateOrder.DAY_FIRST
    unsure = None
    for line, cell in cells:
        if parts := YEAR_LAST.search(cell):
            first, second = int(parts[1]), int(parts[3])
            if max(first, second) > 12 or parts[2] == ".":
                return second <= 12
            unsure = unsure or (
                first != second and f"Line {line}: “{parts[0]}” may start with the day or the month."
            )
    if unsure:
        raise BadFile(f"{unsure} Choose the date order, or write dates as 2025-03-30.")
    return False


def _zone(name: str | None, offset_s: int | None) -> tzinfo | None:
    if offset_s is None and name:
        raise ValueError("An abbreviation stands for several zones.")
    return None if offset_s is None else timezone(timedelta(seconds=offset_s))


def _clock(cell: str, day: str, day_first: bool) -> datetime | time | None:
    """None unless the cell has a time of day, with a whole date or none."""
    with suppress(ValueError, ArithmeticError):
        one, two = (
            _parse(cell, _parse(day, each, day_first) if day else each, day_first) for each in UNKNOWN_DAYS
        )
        if ":" in cell and one == two:
            return one
        if ":" in cell and (one.date(), two.date()) == (date(1, 1, 1), date(2, 2, 2)):
            return one.timetz()
    return None


def _parse(text: str, default: datetime, day_first: bool) -> datetime:
    day_first = day_first and bool(YEAR_LAST.search(text))
    default = default.replace(minute=0, second=0, microsecond=0)
    return parser.parse(NAMED_OFFSET.sub("", text), default=default, dayfirst=day_first, tzinfos=_zone)
