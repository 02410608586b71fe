"""Results go to standard output; progress and problems go to standard error."""

import json
import re
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(value: object) -> str:
    """Users' text, unable to steer the terminal."""
    return CONTROL_CHARACTERS.sub("\ufffd", str(value))


def say(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def show(rows: Iterable[dict[str, Any]], columns: list[str], *, as_json: bool) -> None:
    """JSON is written row by row, so that a long listing needs no memory."""
    if as_json:
        opening = "["
        for row in rows:
            print(opening, json.dumps({column: row[column] for column in columns}), end="", sep="")
            opening = ",\n"
        print("[]" if opening == "[" else "]")
        return
    from rich.console import Console
    from rich.table import Table

    table = Table(*columns, box=None)
    for row in rows:
        table.add_row(*(_cell(row[column]) for column in columns))
    Console(markup=False, emoji=False, highlight=False).print(table)


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else plain(value)
