"""Reading a CSV file of labels."""

import re
from typing import BinaryIO, NamedTuple

from labeling.exchange.tables import unescaped
from labeling.table_file import GAPS, NOTHING, BadFile, Layout, decimal_mark, read_table, seconds_in

MAX_CONCEPT_NAME = 200
HEADINGS = {
    "concept": ["concept", "conceptname"],
    "answer": ["answer"],
    "clip_id": ["clipid", "clip"],
    "video": ["video", "videoname"],
    "start_s": ["starts", "start", "starttime", "times", "time"],
    "end_s": ["ends", "end", "endtime"],
}
ANSWERS = {
    **dict.fromkeys(["yes", "y", "true", "1", "1.0"], "yes"),
    **dict.fromkeys(["no", "n", "false", "0", "0.0"], "no"),
    "skip": "skip",
}
WHOLE = re.compile(r"(\d{1,18}|\d{1,3}(?:[,.]\d{3}){1,5})(?:[.,]0{1,2})?")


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


def _is_header(line: int, columns: set[str]) -> bool:
    if columns == {"concept", "answer"}:
        raise BadFile(f"Line {line}: add a clip_id column, or video and start_s columns.")
    return {"concept", "answer"} <= columns


LAYOUT = Layout(HEADINGS, _is_header, "the columns concept and answer, and clip_id or video and start_s")


def read_rows(file: BinaryIO, *, encoding: str, max_rows: int) -> list[Row]:
    table = read_table(file, LAYOUT, encoding=encoding, max_rows=max_rows)
    mark = decimal_mark((line, cell) for line, *_, start, end in table for cell in (start, end))
    # Popped, so that the file is never held twice.
    table.reverse()
    return [_row(Cells(*table.pop()), mark) for _ in range(len(table))]


def _row(cells: Cells, mark: str) -> Row:
    def bad(cell: str, fault: str) -> BadFile:
        return BadFile(f"Line {cells.line}: {cell[:60]!r} {fault}.")

    def seconds(cell: str) -> float | None:
        if cell.lower() in NOTHING:
            return None
        if (found := seconds_in(cell, mark)) is not None:
            return found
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
