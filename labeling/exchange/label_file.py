"""Reading a CSV file of labels, as programs write it and as people save it."""

import csv
import io
import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO, NamedTuple, TextIO

from labeling.exchange.tables import unescaped

HEADER_WITHIN_LINES = 50
MAX_CONCEPT_NAME = 200
# Each column's headings, in lower case and without anything but letters.
HEADINGS = {
    "concept": ["concept", "conceptname"],
    "answer": ["answer"],
    "clip_id": ["clipid", "clip"],
    "video": ["video", "videoname"],
    "start_s": ["starts", "start", "starttime", "times", "time"],
    "end_s": ["ends", "end", "endtime"],
}
COLUMNS = {heading: column for column, headings in HEADINGS.items() for heading in headings}
ANSWERS = {
    **dict.fromkeys(["yes", "y", "true", "1", "1.0"], "yes"),
    **dict.fromkeys(["no", "n", "false", "0", "0.0"], "no"),
    "skip": "skip",
}
# How spreadsheets and data frames write an empty cell.
NOTHING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
GAPS = re.compile(r"[\s'\u2019]")
WHOLE = re.compile(r"(\d{1,18}|\d{1,3}(?:[,.]\d{3}){1,5})(?:[.,]0{1,2})?")
CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
SECONDS = {
    ".": re.compile(r"\+?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d\d?)?"),
    ",": re.compile(r"\+?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:[eE][-+]?\d\d?)?"),
}


class BadFile(Exception):
    """The message is shown to users."""


class Cells(NamedTuple):
    line: int
    concept: str
    answer: str
    clip_id: str
    video: str
    start_s: str
    end_s: str


class Row(NamedTuple):
    line: int
    concept: str
    answer: str | None
    clip_id: int | None
    video: str
    start_s: float | None
    end_s: float | None


def read_rows(file: BinaryIO, *, encoding: str, max_rows: int) -> list[Row]:
    try:
        cells = list(islice(_cells(io.TextIOWrapper(file, encoding, newline="")), max_rows + 1))
    except UnicodeError:
        raise BadFile(
            f"The file is not {encoding} text. Save it as “CSV UTF-8”, or name its encoding, such as cp1252 or utf-16."
        ) from None
    if len(cells) > max_rows:
        raise BadFile(f"The file has more than {max_rows:,} rows. Split it.")
    mark = _decimal_mark(cells)
    # Popped, so that the file is never held twice.
    cells.reverse()
    return [_row(cells.pop(), mark) for _ in range(len(cells))]


def _column(heading: str) -> str | None:
    return COLUMNS.get(re.sub(r"[^a-z]", "", heading.lower()))


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, the separator and the headings. A title may stand above it."""
    for number, line in enumerate(lines, 1):
        for separator in ",;\t|":
            headings = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
            found = [column for column in map(_column, headings) if column]
            if {"concept", "answer"} <= set(found):
                if twice := [column for column in found if found.count(column) > 1]:
                    raise BadFile(f"Line {number}: two columns both give the {twice[0]}. Remove one.")
                if len(found) == 2:
                    raise BadFile(f"Line {number}: add a clip_id column, or video and start_s columns.")
                return number, separator, headings
    raise BadFile(
        "No header was found. It needs the columns concept and answer, and clip_id or video and start_s."
    )


def _cells(text: TextIO) -> Iterator[Cells]:
    opening = list(islice(text, HEADER_WITHIN_LINES))
    above, separator, headings = _header(opening)
    columns = [_column(heading) for heading in headings]
    places = [columns.index(column) if column in columns else None for column in HEADINGS]
    reader = csv.reader(chain(opening[above:], text), delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for record in reader:
            if "".join(record[len(headings) :]).strip():
                raise BadFile(
                    f"Line {line} has more cells than the header. Put quotes around text that holds “{separator}”."
                )
            record += [""] * (len(headings) - len(record))
            cells = Cells(line, *("" if at is None else sys.intern(record[at].strip()) for at in places))
            # Files that were joined repeat their header.
            if any(cells[1:]) and cells.answer.lower() != "answer":
                yield cells
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise BadFile(f"Line {line} is not valid CSV ({error}). Check its quotes.") from None


def _decimal_mark(rows: list[Cells]) -> str:
    """The mark that the file's own times show. Without any sign a point is one, and 1,234 is refused."""
    unsure = None
    for row in rows:
        for cell in (row.start_s, row.end_s):
            fits = [mark for mark, number in SECONDS.items() if number.fullmatch(GAPS.sub("", cell))]
            if len(fits) == 1:
                return fits[0]
            if fits and "," in cell:
                unsure = unsure or f"Line {row.line}: the comma in “{cell}” may mark decimals or thousands."
    if unsure:
        raise BadFile(f"{unsure} Write times as 1.234 or 1234.")
    return "."


def _row(cells: Cells, mark: str) -> Row:
    def bad(cell: str, fault: str) -> BadFile:
        return BadFile(f"Line {cells.line}: {cell[:60]!r} {fault}.")

    def seconds(cell: str) -> float | None:
        if cell.lower() in NOTHING:
            return None
        if SECONDS[mark].fullmatch(number := GAPS.sub("", cell)):
            return float(number.replace("," if mark == "." else ".", "").replace(",", "."))
        if clock := CLOCK.fullmatch(cell):
            return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
        raise bad(cell, f"is not a time. Write seconds, as in 83{mark}5, or 0:01:23{mark}5")

    concept, video = unescaped(cells.concept), unescaped(cells.video)
    if cells.answer.lower() in NOTHING:
        return Row(cells.line, concept, None, None, video, None, None)
    if (answer := ANSWERS.get(cells.answer.lower())) is None:
        raise bad(cells.answer, "is not an answer. Write yes, no or skip")
    if len(concept) > MAX_CONCEPT_NAME or "\0" in concept + video:
        raise bad(concept, f"has over {MAX_CONCEPT_NAME} characters, or its row has a null character")
    clip_id = None
    if cells.clip_id.lower() not in NOTHING:
        if not (whole := WHOLE.fullmatch(GAPS.sub("", cells.clip_id))):
            raise bad(cells.clip_id, "is not a clip's id, which is a whole number")
        clip_id = int(re.sub(r"[,.]", "", whole[1]))
    start_s, end_s = seconds(cells.start_s), seconds(cells.end_s)
    if end_s is not None and (start_s is None or end_s < start_s):
        raise bad(cells.end_s, "is an end with no start before it")
    return Row(cells.line, concept, answer, clip_id, video, start_s, end_s)
