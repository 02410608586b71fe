"""Options that several commands take."""

from typing import Annotated

import typer

Project = Annotated[str, typer.Option(help="The project's name.")]
