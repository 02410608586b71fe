"""Reading a CSV file, as programs write it and as people save it."""

import codecs
import csv
import io
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

from rest_framework import serializers

HEADER_WITHIN_LINES = 50
LONGEST_LINE = 2**20
# How spreadsheets and data frames write an empty cell.
NOTHING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
GAPS = re.compile(r"[\s'\u2019]")
CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
SECONDS = {
    ".": re.compile(r"\+?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d\d?)?"),
    ",": re.compile(r"\+?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:[eE][-+]?\d\d?)?"),
}


class BadFile(Exception):
    """The message is shown to users."""


class EncodingField(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(default="utf-8", max_length=40, help_text="Such as cp1252 or utf-16.")

    def to_internal_value(self, data: Any) -> str:
        name = super().to_internal_value(data)
        try:
            "a".encode(name)
        except (LookupError, ValueError):
            raise serializers.ValidationError(f"There is no text encoding named “{name}”.") from None
        return codecs.lookup(name).name


@dataclass(frozen=True)
class Layout:
    # Each column's headings, in lower case and without anything but letters.
    headings: Mapping[str, Sequence[str]]
    # Given a line's number and the columns that it names. It may raise BadFile.
    is_header: Callable[[int, set[str]], bool]
    needs: str

    def columns(self, cells: Iterable[str]) -> list[str | None]:
        names = [re.sub(r"[^a-z]", "", cell.lower()) for cell in cells]
        return [
            next((each for each, known in self.headings.items() if name in known), None) for name in names
        ]


def read_table(file: BinaryIO, layout: Layout, *, encoding: str, max_rows: int) -> list[tuple[Any, ...]]:
    """Each row's line number, and then its cell for each of the layout's columns."""
    try:
        rows = list(islice(_rows(_lines(io.TextIOWrapper(file, encoding, newline="")), layout), max_rows + 1))
    except UnicodeError:
        raise BadFile(
            f"The file is not {encoding} text. Save it as “CSV UTF-8”, or name its encoding, such as cp1252 or utf-16."
        ) from None
    if len(rows) > max_rows:
        raise BadFile(f"The file has more than {max_rows:,} rows. Split it.")
    return rows


def _header(lines: list[str], layout: Layout) -> tuple[int, str, list[str]]:
    """The header's line number, the separator and the headings. A title may stand above it."""
    for number, line in enumerate(lines, 1):
        splits = {
            separator: next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            for separator in ",;\t|"
        }
        separator = max(
            splits, key=lambda each: (sum(map(bool, layout.columns(splits[each]))), len(splits[each]))
        )
        found = [column for column in layout.columns(splits[separator]) if column]
        if layout.is_header(number, set(found)):
            if twice := [column for column in found if found.count(column) > 1]:
                raise BadFile(f"Line {number}: two columns both give the {twice[0]}. Remove one.")
            return number, separator, splits[separator]
    raise BadFile(f"No header was found. It needs {layout.needs}.")


def _lines(text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            raise BadFile(f"Line {number} is longer than {LONGEST_LINE:,} characters.")
        yield line


def _rows(text: Iterator[str], layout: Layout) -> Iterator[tuple[Any, ...]]:
    opening = list(islice(text, HEADER_WITHIN_LINES))
    above, separator, headings = _header(opening, layout)
    columns = layout.columns(headings)
    places = [columns.index(column) if column in columns else None for column in layout.headings]
    # Files that were joined repeat their header. One cell of it is enough to rule most rows out.
    last = max(at for at in places if at is not None)
    header = headings[last].strip('\ufeff" ').lower()
    reader = csv.reader(chain(opening[above:], text), delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for record in reader:
            if "".join(record[len(headings) :]).strip():
                raise BadFile(
                    f"Line {line} has more cells than the header. Put quotes around text that holds “{separator}”."
                )
            record += [""] * (len(headings) - len(record))
            cells = ["" if at is None else sys.intern(record[at].strip()) for at in places]
            if any(cells) and not (header in record[last].lower() and layout.columns(record) == columns):
                yield line, *cells
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise BadFile(f"Line {line} is not valid CSV ({error}). Check its quotes.") from None


def decimal_mark(cells: Iterable[tuple[int, str]]) -> str:
    """The mark that these lines' times show. Without any sign a point is one, and 1,234 is refused."""
    unsure = None
    for line, cell in cells:
        fits = [mark for mark, number in SECONDS.items() if number.fullmatch(GAPS.sub("", cell))]
        if len(fits) == 1:
            return fits[0]
        if fits and "," in cell:
            unsure = unsure or f"Line {line}: the comma in “{cell}” may mark decimals or thousands."
    if unsure:
        raise BadFile(f"{unsure} Write times as 1.234 or 1234.")
    return "."


def seconds_in(cell: str, mark: str) -> float | None:
    """A number, or minutes and seconds with or without hours."""
    if SECONDS[mark].fullmatch(number := GAPS.sub("", cell)):
        return float(number.replace("," if mark == "." else ".", "").replace(",", "."))
    if clock := CLOCK.fullmatch(cell):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    return None


def comparable(name: str) -> str:
    """The same for names that look alike: accents as macOS spells them, wide letters, other kinds of space."""
    return " ".join(unicodedata.normalize("NFKC", name).split())
