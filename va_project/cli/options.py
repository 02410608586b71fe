"""Options that several commands take."""

from typing import Annotated

import typer

Project = Annotated[str, typer.Option(help="The project's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
