"""Text files with a row of numbers on each line."""

import math
import re
from collections.abc import Iterator

from labeling.exchange.formats.archive import Archive
from labeling.exchange.formats.dataset import LARGEST
from labeling.table_file import BadFile


def cells(line: str) -> list[str]:
    """Where something else separates the cells, a comma is a decimal mark."""
    line = line.partition("#")[0].replace('"', "").strip()
    if line[:-1] == "sep=":
        return []
    if ";" in line or "|" in line:
        found = re.split("[;|]", line.replace(",", "."))
    elif len(words := line.split()) >= 5 and not any(word[0] == "," or word[-1] == "," for word in words):
        found = [word.replace(",", ".") for word in words]
    else:
        found = line.split(",") if "," in line else words
    while found and not found[-1].strip():
        found.pop()
    return found


def numbers(line: str) -> list[float] | None:
    try:
        row = [float(cell) for cell in cells(line)]
    except ValueError:
        return None
    return row if math.isfinite(sum(row)) and max(map(abs, row), default=0) <= LARGEST else None


def first_row(archive: Archive, path: str) -> list[float]:
    """Empty if the file does not start with numbers, below a header if it has one."""
    lines = [line for line in archive.opening(path).splitlines() if cells(line)]
    return next(filter(None, map(numbers, lines[:2])), [])


def rows(
    archive: Archive, path: str, *, header: re.Pattern[str] | None = None
) -> Iterator[tuple[str, list[float]]]:
    """Each row, with its place for messages."""
    for number, line in enumerate(archive.lines(path), 1):
        if not line.strip():
            continue
        archive.rows_read += 1
        if archive.rows_read > archive.limits.rows:
            raise BadFile(f"There are more than {archive.limits.rows:,} rows of boxes. Split the file.")
        row = numbers(line)
        if row:
            yield f"{path}, line {number}", row
        elif row is None and not (header and header.match(" ".join(cells(line)).strip())):
            raise BadFile(f"{path}, line {number}: {line.strip()[:60]!r} is not a row of numbers.")


def whole(value: float, what: str, place: str, *, least: int) -> int:
    if value < least or not value.is_integer():
        raise BadFile(f"{place}: the {what} is {value:g}, but must be a whole number from {least}.")
    return int(value)


def class_names(archive: Archive, path: str) -> list[str]:
    """One a line."""
    return [line.strip() for line in archive.lines(path) if line.strip()]
